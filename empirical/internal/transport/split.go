package transport

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/vec"
)

// sparse reports whether m has too few points for a k-d tree to cut each axis a few
// times, so that the points of a cell are not near each other.
func (m *measure) sparse() bool { return m.dim >= 5 && bits.Len(uint(m.len())) < 3*m.dim }

// A splitter chooses the keys by which a set of points is halved.
type splitter struct {
	*measure
	sum, other, direction []float64 // room, a number for each axis
	radii                 []float64 // of a sparse measure's points, from its middle
}

// splitSample is about the most points from which a splitter judges a set.
const splitSample = 128

func newSplitter(m *measure) *splitter {
	s := &splitter{measure: m, sum: make([]float64, m.dim), other: make([]float64, m.dim), direction: make([]float64, m.dim)}
	if m.sparse() {
		middle := s.sum
		for k := range middle {
			middle[k] = roughMedian(m.len(), func(i int) float64 { return m.points[i*m.dim+k] })
		}
		for i := range m.len() {
			s.radii = append(s.radii, math.Sqrt(vec.SquaredDistance(m.point(i), middle)))
		}
	}
	return s
}

// setKeys uses an axis, as the boxes of the index need, unless the measure is sparse.
// There no axis says much, so it uses the direction of greatest spread, or the radius
// if that spreads more: points of one scale are matched among themselves.
func (s *splitter) setKeys(part []keyed) {
	var key func(row int) float64
	switch {
	case s.radii == nil:
		axis := s.widestAxis(part)
		for t := range part {
			part[t].key = s.points[int(part[t].row)*s.dim+axis]
		}
		return
	case s.radialSpread(part) > s.findDirection(part):
		key = func(row int) float64 { return s.radii[row] }
	default:
		key = func(row int) float64 { return floats.Dot(s.direction, s.point(row)) }
	}
	for t := range part {
		part[t].key = key(int(part[t].row))
	}
}

// sample shows visit a few of the rows, evenly spaced, and returns their number.
func sample(part []keyed, visit func(row int)) (count float64) {
	for t := 0; t < len(part); t += 1 + len(part)/splitSample {
		visit(int(part[t].row))
		count++
	}
	return count
}

// widestAxis returns the axis of greatest variance.
func (s *splitter) widestAxis(part []keyed) int {
	sum, squares, first := s.sum, s.other, s.point(int(part[0].row))
	clear(sum)
	clear(squares)
	count := sample(part, func(row int) {
		for k, x := range s.point(row) {
			d := x - first[k]
			sum[k] += d
			squares[k] += d * d
		}
	})
	for k := range squares {
		squares[k] -= sum[k] * sum[k] / count
	}
	return floats.MaxIdx(squares)
}

// radialSpread returns the sum of the absolute deviations of the radii.
func (s *splitter) radialSpread(part []keyed) (spread float64) {
	var sum float64
	count := sample(part, func(row int) { sum += s.radii[row] })
	sample(part, func(row int) { spread += math.Abs(s.radii[row] - sum/count) })
	return spread
}

// findDirection sets the direction by a few steps of 2-means, and returns the sum of the absolute
// deviations along it.
func (s *splitter) findDirection(part []keyed) (spread float64) {
	const steps = 2
	mean, apart := s.sum, s.other
	clear(mean)
	floats.Scale(1/sample(part, func(row int) { floats.Add(mean, s.point(row)) }), mean)
	floats.SubTo(s.direction, s.point(int(part[0].row)), s.point(int(part[len(part)-1].row)))
	for range steps {
		clear(apart)
		middle, signs := floats.Dot(s.direction, mean), 0.0
		sample(part, func(row int) {
			sign := math.Copysign(1, floats.Dot(s.direction, s.point(row))-middle)
			floats.AddScaled(apart, sign, s.point(row))
			signs += sign
		})
		floats.AddScaled(apart, -signs, mean)
		spread = math.Sqrt(floats.Dot(apart, apart))
		floats.ScaleTo(s.direction, 1/max(spread, 0x1p-500), apart)
	}
	return spread
}
