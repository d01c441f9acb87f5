package transport

import "github.com/crvsim/crvsim/internal/vec"

// A metric gives the cost of a move from its squared length.
type metric struct {
	power
	order    float64
	rounding float64 // a generous bound on the relative error of a cost
}

func newMetric(order float64, dim int) *metric {
	m := &metric{power: newPower(order / 2), order: order}
	m.rounding = (float64(dim) + 8) * (order + 2) * 0x1p-52
	return m
}

func (m *metric) cost(x, y []float64) float64 { return m.of(vec.SquaredDistance(x, y)) }

// costs sets out[j] to the costs from a pack of points to row j of points.
func (m *metric) costs(out, pack []vec.Pack, points []float64) {
	vec.SquaredDistances(out, pack, points)
	m.raise(out)
}

// pack copies pack k of the points into x, and repeats the last to fill it.
func (m *measure) pack(x []vec.Pack, k int) {
	from, to := block(m.len(), packShift, k)
	for lane := range vec.PackSize {
		for axis, c := range m.point(min(from+lane, to-1)) {
			x[axis][lane] = c
		}
	}
}

// withSlope returns the cost of a move t of squared length s, and the factor by
// which t is multiplied to give the gradient of the cost.
func (m *metric) withSlope(s float64) (cost, factor float64) {
	if s < 0x1p-1000 {
		return 0, 0
	}
	cost = m.of(s)
	return cost, m.order * cost / s
}
