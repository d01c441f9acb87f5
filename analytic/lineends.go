package analytic

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

// baseline is the stretch of log t over which the powers at an edge are measured.
const baseline = 64

// beyond returns the integral past an edge, where slow tails leave a share that
// matters: 0.6% at order 1 and σ = 0.99. The inverse tails are continued as
// powers of t, and the change of the exponents gives the error.
func (l *lineIntegral) beyond(edge knot) (Estimate, error) {
	if !(l.logUnit-l.logEnvelope(edge) < 2*negligible) {
		return Estimate{}, nil
	}
	step := math.Copysign(baseline, edge.v)
	near, far := l.at(edge.v-step), l.at(edge.v-2*step)
	rest, length := l.powerLaw(edge, near)
	other, otherLength := l.powerLaw(edge, far)
	if math.IsInf(length+otherLength, 0) {
		return Estimate{}, fmt.Errorf("the Lévy measure's moment of order %g is infinite, or converges too slowly to compute", l.order)
	}
	rest.Error += (10 + 4*length/baseline) * math.Abs(rest.Value-other.Value)
	return rest, nil
}

// powerLaw integrates past the edge along the straight lines through two knots.
// length is the distance in log t over which the envelope falls by a factor e.
func (l *lineIntegral) powerLaw(edge, inner knot) (rest Estimate, length float64) {
	outward := math.Copysign(1, edge.v)
	var slope [2]float64
	for side, logSize := range edge.logSize {
		if math.IsInf(logSize, -1) {
			continue
		}
		slope[side] = (logSize - inner.logSize[side]) / math.Abs(edge.v-inner.v)
		decay := -outward - l.order*slope[side]
		if !(decay > 1e-9) {
			return Estimate{}, math.Inf(1)
		}
		length = max(length, 1/decay)
	}
	breaks := []float64{0}
	for w := min(1, length); w < 2*negligible*length; w *= 2 {
		breaks = append(breaks, w)
	}
	if w := edge.logRatio() / (slope[1] - slope[0]); 0 < w && w < breaks[len(breaks)-1] {
		breaks = append(breaks, w)
		slices.Sort(breaks)
	}
	// The logarithms at the edge are large, and their rounding tilts the lines.
	const logRounding = rounding * logEdge
	tailError := logRounding * l.order * length * (1 + length/baseline) * math.Exp(l.logEnvelope(edge)-l.logUnit+(l.order-1)*math.Log(max(edge.relativeGap(), inner.relativeGap())+logRounding))
	rest.Value, rest.Error = quad.Adaptive(func(w float64) float64 {
		return l.integrand(knot{edge.v + outward*w, [2]float64{edge.logSize[0] + slope[0]*w, edge.logSize[1] + slope[1]*w}})
	}, breaks, quadTolerance, tailError/8)
	rest.Error += tailError
	return rest, length
}
