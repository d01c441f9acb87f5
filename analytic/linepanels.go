package analytic

import (
	"math"
	"slices"
)

// placeKnots places knots from edge to edge, by bisection: densely where the
// envelope is high, and not at all where it is negligible. It sets the unit.
func (l *lineIntegral) placeKnots() []knot {
	spacing := 0.125 // fine enough to see each crossing
	if l.smooth() {
		spacing = 1
	}
	visit := func(v float64) knot {
		k := l.at(v)
		l.logUnit = max(l.logUnit, l.logEnvelope(k)+l.order*math.Log(k.relativeGap()+rounding))
		return k
	}
	knots := append(make([]knot, 0, 64), visit(-logEdge))
	for _, v := range l.corners {
		if last := knots[len(knots)-1].v; last < v && v < logEdge {
			if v-last < spacing { // between two cliffs, the integrand can far exceed that at either
				visit((last + v) / 2)
			}
			knots = append(knots, visit(v))
		}
	}
	knots = append(knots, visit(logEdge))
	next := make([]knot, 0, 64)
	for {
		next = append(next[:0], knots[0])
		for i, right := range knots[1:] {
			left := knots[i]
			logDepth := l.logDepth(left, right)
			if logDepth < negligible && right.v-left.v > spacing*(1+max(logDepth, 0)) {
				next = append(next, visit((left.v+right.v)/2))
			}
			next = append(next, right)
		}
		if len(next) == len(knots) {
			return knots
		}
		knots, next = next, knots
	}
}

// panels returns the breaks of the quadrature, and a bound on the integral
// outside them. A panel is wider the lower the envelope and the slower the sizes
// fall; the constants make it rare that one must be halved.
func (l *lineIntegral) panels(knots []knot) (breaks []float64, omitted float64) {
	const (
		peakWidth     = 6.5 // in log t, of a panel at the integrand's peak
		widthPerDepth = 1.5 // is added for each factor e by which the envelope lies lower
		widthPerFall  = 0.4 // is used up by each factor e by which the sizes' power falls
	)
	var open knot // where the last panel starts
	end, room := math.Inf(-1), 0.0
	for i, right := range knots[1:] {
		left := knots[i]
		logDepth := l.logDepth(left, right)
		if !(logDepth < negligible) {
			omitted += math.Exp(-logDepth)
			continue
		}
		allowed := peakWidth + widthPerDepth*max(logDepth, 0)
		room = min(room, allowed)
		fall := min(l.order*(open.logLarger()-right.logLarger()), negligible)
		afterGap := end < left.v
		if afterGap || right.v-open.v+widthPerFall*fall > room {
			if len(breaks) > 0 && afterGap {
				breaks = append(breaks, end)
			}
			breaks, open, room = append(breaks, left.v), left, allowed
		}
		end = right.v
	}
	start := breaks[0]
	breaks = append(breaks, end)
	for _, v := range append(l.crossings(knots), l.corners...) {
		if start < v && v < end {
			breaks = append(breaks, v)
		}
	}
	slices.Sort(breaks)
	return breaks, omitted
}
