package analytic

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
)

const (
	// logEdge bounds |log t| where inverse tails are evaluated. Beyond it they
	// are continued as powers of t.
	logEdge = 500
	// negligible is how far below the integrand's peak, in logarithm, its envelope
	// must fall to be left out. What is left out goes into the error.
	negligible = 36
	// quadTolerance is the relative error asked of each quadrature.
	quadTolerance = 3e-12
	// rounding is the relative error allowed for a few floating-point operations.
	rounding = 1e-15
	// maxLogCost bounds the logarithm of a cost that floating point can hold.
	maxLogCost = 700
)

var errNotANumber = errors.New("a Lévy measure's tail is not a number over part of its range")

// A lineIntegral is the integral ∫|Q₁(t) − Q₂(t)|^order dt between two inverse tails
// (Proposition 2). It is taken in v = log t, on logarithms of sizes and in units
// of the integrand's peak, so that no mass or rate overflows.
type lineIntegral struct {
	measures [2]crv.Measure
	order    float64
	oneSided bool      // only the times at which Q₁ > Q₂ count
	logUnit  float64   // the logarithm of the largest integrand seen
	corners  []float64 // values of log t that must be knots and breaks
}

// A knot holds the logarithms of both inverse tails at t = e^v.
type knot struct {
	v       float64
	logSize [2]float64
}

// logLarger returns the logarithm of the larger of the two sizes.
func (k knot) logLarger() float64 { return max(k.logSize[0], k.logSize[1]) }

// logRatio returns log(Q₁/Q₂).
func (k knot) logRatio() float64 { return k.logSize[0] - k.logSize[1] }

// relativeGap returns |Q₁ − Q₂| as a share of the larger of the two.
func (k knot) relativeGap() float64 {
	if k.logSize[0] == k.logSize[1] {
		return 0
	}
	return -math.Expm1(-math.Abs(k.logRatio()))
}

// widestGap bounds |Q₁ − Q₂| between two knots, as a share of the larger at the first.
func widestGap(left, right knot) float64 {
	share := func(k knot, side int) float64 { return math.Exp(k.logSize[side] - left.logLarger()) }
	return max(share(left, 0)-share(right, 1), share(left, 1)-share(right, 0), 0)
}

// lineCost returns ∫|Q₁ − Q₂|^order dt. It may stop refining at an
// error of absTol.
func lineCost(a, b crv.Measure, order, absTol float64) (Estimate, error) {
	return (&lineIntegral{measures: [2]crv.Measure{a, b}, order: order}).cost(absTol)
}

// cost returns the integral. It places knots where the integrand matters, integrates over panels
// between them, adds what lies beyond the edges, and sums the errors of each step.
func (l *lineIntegral) cost(absTol float64) (Estimate, error) {
	l.logUnit, l.corners = math.Inf(-1), append(corners(l.measures[0]), corners(l.measures[1])...)
	slices.Sort(l.corners)
	knots := l.placeKnots()
	if math.IsNaN(l.logUnit) {
		return Estimate{}, errNotANumber
	}
	if !slices.ContainsFunc(knots, func(k knot) bool { return k.relativeGap() != 0 }) {
		return Estimate{}, nil
	}

	breaks, omitted := l.panels(knots)
	tailError, controls := l.tailError(knots)+l.stepError(), l.controls()
	ends := [2]knot{knots[len(knots)-1], knots[0]}
	inner := l.integrate(breaks, max(tailError/8, math.Exp(math.Log(absTol)-l.logUnit)), controls)
	// The quadrature's own estimate is not trusted far below what was asked of it.
	leastError := 3 * quadTolerance * inner.Value
	value, absErr := inner.Value, inner.Error+omitted+tailError+leastError+l.missed(inner, controls, ends)

	for _, end := range ends {
		rest, err := l.beyond(end)
		if err != nil {
			return Estimate{}, err
		}
		value, absErr = value+rest.Value, absErr+rest.Error
	}
	if math.IsNaN(value + absErr) {
		return Estimate{}, errNotANumber
	}
	if logCost := l.logUnit + math.Log(value+absErr); math.Abs(logCost) > maxLogCost {
		return Estimate{}, fmt.Errorf("the cost of order %g is about 1e%.0f, beyond floating point: "+
			"bring the rate or the mass nearer to 1", l.order, logCost/math.Ln10)
	}
	root := math.Exp(l.logUnit / 2) // the unit itself may overflow
	return Estimate{value * root * root, absErr * root * root}, nil
}

// at returns the knot at t = e^v.
func (l *lineIntegral) at(v float64) knot {
	t := math.Exp(v)
	return knot{v, [2]float64{l.measures[0].LogInverseTail(t), l.measures[1].LogInverseTail(t)}}
}

// logEnvelope returns the logarithm of t·max(Q₁, Q₂)^order, the integrand's envelope.
func (l *lineIntegral) logEnvelope(k knot) float64 { return k.v + l.order*k.logLarger() }

// integrand returns t·|Q₁ − Q₂|^order, in the integral's unit.
func (l *lineIntegral) integrand(k knot) float64 {
	if l.oneSided && k.logRatio() < 0 {
		return 0
	}
	if l.order == 2 { // the index's case, where neither factor can overflow
		relativeGap := k.relativeGap()
		return math.Exp(l.logEnvelope(k)-l.logUnit) * relativeGap * relativeGap
	}
	return math.Exp(l.logEnvelope(k) - l.logUnit + l.order*math.Log(k.relativeGap()))
}

// logDepth returns how far the envelope stays below the unit between two knots, in
// logarithm. It is a true bound, because inverse tails decrease.
func (l *lineIntegral) logDepth(left, right knot) float64 {
	return l.logUnit - l.logEnvelope(left) - (right.v - left.v)
}

// smooth reports whether the integrand stays smooth where the tails cross.
func (l *lineIntegral) smooth() bool { return math.Mod(l.order, 2) == 0 }
