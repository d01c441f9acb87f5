package transport

import "math"

// A regression is the least-squares line of y on x over some points of a side, where x is
// one coordinate of a point and y the same coordinate of where the plan sends it on average.
// It is a local linear approximation to the transport map.
type regression struct {
	count        float64
	meanX, meanY float64
	sumXX, sumXY float64 // the sums of squares and of products about the means
}

// regress fits the line along an axis, over the points from to to.
func (s *side) regress(axis, from, to int) regression {
	// The sums are taken about the first point, so that a far offset cancels no digits.
	first := from*s.dim + axis
	x0, y0 := s.points[first], s.barycentres[first]
	var sumX, sumY, sumXX, sumXY float64
	for at := first; at < to*s.dim; at += s.dim {
		dx, dy := s.points[at]-x0, s.barycentres[at]-y0
		sumX += dx
		sumY += dy
		sumXX += dx * dx
		sumXY += dy * dx
	}
	count := float64(to - from)
	return regression{
		count: count,
		meanX: x0 + sumX/count,
		meanY: y0 + sumY/count,
		sumXX: sumXX - sumX*sumX/count,
		sumXY: sumXY - sumY*sumX/count,
	}
}

// merged returns the regression over the points of both.
func (r regression) merged(other regression) regression {
	count := r.count + other.count
	fraction := other.count / count
	dx, dy := other.meanX-r.meanX, other.meanY-r.meanY
	return regression{
		count: count,
		meanX: r.meanX + fraction*dx,
		meanY: r.meanY + fraction*dy,
		sumXX: r.sumXX + other.sumXX + r.count*fraction*dx*dx,
		sumXY: r.sumXY + other.sumXY + r.count*fraction*dx*dy,
	}
}

// slope is kept positive and finite, because an optimal map is monotone. It is 1 if x is constant.
func (r regression) slope() float64 {
	const flattest, steepest = 1e-9, 1e9
	slope := r.sumXY / r.sumXX
	if math.IsNaN(slope) {
		return 1
	}
	return min(max(slope, flattest), steepest)
}
