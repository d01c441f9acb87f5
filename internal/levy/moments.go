package levy

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/special"
)

// Moment returns ∫ x^order dν, or +Inf if it diverges. Orders 1 and 2 are the
// mean and the variance of the sum of the jumps.
func (m Measure) Moment(order float64) float64 {
	return m.sum(func(t Term) float64 { return math.Pow(t.Scale, order) * t.Moment(order) })
}

// MomentAbove returns ∫ sᵏ dν(s) over s > x. It panics unless k is at least 1.
func (m Measure) MomentAbove(k int, x float64) float64 {
	order := wholeOrder(k)
	return m.sum(func(t Term) float64 {
		return math.Pow(t.Scale, order) * t.table(partialMoment{order, true}).At(t.Coordinate(x, t.Scale))
	})
}

func wholeOrder(k int) float64 {
	if k < 1 {
		panic(fmt.Sprintf("crv: the order k of a partial moment is %d; it must be at least 1", k))
	}
	return float64(k)
}

// MomentBelow returns ∫ sᵏ dν(s) over s ≤ x. It panics unless k is at least 1.
func (m Measure) MomentBelow(k int, x float64) float64 {
	return math.Exp(m.LogMomentBelow(k, special.Log(max(x, 0))))
}

// LogMomentBelow returns the logarithm of MomentBelow(k, exp(logX)), also where
// either underflows.
func (m Measure) LogMomentBelow(k int, logX float64) float64 {
	return LogMomentBelow(m, wholeOrder(k), logX)
}

// LogMomentBelow is the method of that name, for any order at which the moment exists.
func LogMomentBelow(m Measure, order, logX float64) float64 {
	total := math.Inf(-1)
	for _, t := range m.terms {
		total = special.LogAdd(total, math.Log(t.Weight)+order*math.Log(t.Scale)+t.logMomentBelow(order, t.atLog(logX)))
	}
	return total
}

// Integrate returns ∫ f dν and an estimate of its error. Near zero, and near
// infinity for a stable measure, f must behave like a power of x.
func (m Measure) Integrate(f func(x float64) float64) (value, absErr float64) {
	for _, t := range m.terms {
		v, e := t.integrate(func(x float64) float64 { return f(t.Scale * x) })
		value += t.Weight * v
		absErr += t.Weight * e
	}
	return value, absErr
}

// LaplaceExponent returns ψ(λ) = ∫ (1 − e^(−λx)) dν for λ ≥ 0, so that the sum
// X of the jumps has E e^(−λX) = e^(−ψ(λ)). It panics if λ is negative.
func (m Measure) LaplaceExponent(lambda float64) float64 {
	if lambda < 0 {
		panic(fmt.Sprintf("crv: lambda is %g; it must not be negative", lambda))
	}
	return m.sum(func(t Term) float64 { return t.laplaceExponent(lambda * t.Scale) })
}
