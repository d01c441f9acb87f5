package transport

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

func squaredDistance(x, y []float64) float64 {
	var sum float64
	y = y[:len(x)]
	for k, c := range x {
		d := c - y[k]
		sum += float64(d * d) // the conversion forbids fusing, so every caller rounds alike
	}
	return sum
}

func (m *metric) cost(x, y []float64) float64 { return m.of(squaredDistance(x, y)) }

// withSlope returns the cost of a move t of squared length s, and the factor by
// which t is multiplied to give the gradient of the cost.
func (m *metric) withSlope(s float64) (cost, factor float64) {
	if s < 0x1p-1000 {
		return 0, 0
	}
	cost = m.of(s)
	return cost, m.order * cost / s
}
