package cuts

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
)

// noise bounds the variance of a truncated draw's squared error, which sets
// the margin of the truncation study.
//
// Below a threshold ε the error is m + C, where m is the mean that was dropped,
// if any, and C is a compensated Poisson integral with covariance Σ. Then
//
//	Var ‖m + C‖² = ∫ (‖s‖² + 2 m·s)² dν + 2 ‖Σ‖²_F
//	             ≤ (√∫‖s‖⁴dν + 2 ‖m‖ √λ)² + 2 λ tr Σ,
//
// where λ bounds the eigenvalues of Σ: a part adds at most the trace of one group.
//
// A random mass multiplies ν, m and Σ by its factor, whose moments then enter the bound.
type noise struct {
	dropped *series.Representation // at the mean mass
	factor  series.Factor
}

func newNoise(model crv.Model) noise {
	return noise{series.New(model.AtMeanMass(), true), series.FactorOf(model)}
}

// variance returns the bound for a cut, in units of the square of its mean squared error.
// It is +Inf if the exact mean comes from thresholds too rare for the average to see.
func (n noise) variance(c *Cut) float64 {
	// Such thresholds have a chance far below the square of smallError. A larger error that the
	// average does not confirm is a wrong formula, which the test must be able to fail.
	const leastShareSeen, smallError = 0.99, 1e-3
	seen := c.ranked().average(n.dropped.Sizes, n.factor, c.Level, func(logSize float64, factor series.Factor) float64 {
		mean, _ := n.moments(logSize, factor, c)
		return mean
	})
	if c.Exact < smallError && !(seen >= leastShareSeen) {
		return math.Inf(1)
	}
	return c.ranked().average(n.dropped.Sizes, n.factor, c.Level, func(logSize float64, factor series.Factor) float64 {
		mean, variance := n.moments(logSize, factor, c)
		return variance + (mean-1)*(mean-1)
	})
}

// boundOverLastArrival bounds the mean of a function of the time at which the last of so many
// jumps arrives. That is a Gamma(count) time over the factor, count·eᵘ.
func boundOverLastArrival(count float64, factor series.Factor, of func(time float64) float64) float64 {
	spread := math.Hypot(1/math.Sqrt(count), factor.LogDeviation())
	integrand := func(u float64) float64 {
		return math.Exp(factor.LogArrivalDensity(count, u)) * of(count*math.Exp(u))
	}
	left, right := -60/count-40*spread, math.Log1p(10*spread+60/count)
	low, high := factor.LogRange()
	left, right = left-high, right-low
	breaks := []float64{left, -16 * spread, -6 * spread, -2 * spread, min(2*spread, right/2), right}
	if factor.Random() { // the right tail is long
		breaks = slices.Insert(breaks, len(breaks)-1, min(10*spread, 0.75*right))
	}
	value, absErr := quad.Adaptive(integrand, breaks, 1e-3, 0)
	if !(integrand(left) <= 1e-6*value) { // a stable measure's heavy tail, or an event too rare to simulate
		return math.Inf(1)
	}
	return 1.01*value + absErr
}

// moments returns the mean of Z/mse and a bound on its variance, where Z is the squared
// error below a threshold and mse is the cut's mean squared error.
func (n noise) moments(logThreshold float64, factor series.Factor, c *Cut) (mean, variance float64) {
	unit := c.meanSquared
	var trace, eigenvalue, fourth, shift float64
	for _, p := range n.dropped.Parts {
		groups, inGroup := float64(len(p.Groups)), math.Exp(p.LogNormMomentBelow(2, logThreshold))/unit
		trace, eigenvalue = trace+groups*inGroup, eigenvalue+inGroup
		fourth += groups * math.Exp(p.LogNormMomentBelow(4, logThreshold)-2*math.Log(unit))
	}
	if c.Drop {
		shift = max(n.dropped.ThresholdError(logThreshold)/unit-trace, 0)
	}
	var f [5]float64 // the moments of the factor
	for k := range f {
		f[k] = math.Exp(factor.LogMoment(k))
	}
	linear := math.Sqrt(f[1]*fourth) + 2*math.Sqrt(f[3]*shift*eigenvalue)
	mean, variance = f[1]*trace+f[2]*shift, linear*linear+2*f[2]*eigenvalue*trace
	if factor.Random() { // the mean given the factor varies too
		variance += max(f[2]*trace*trace+2*f[3]*trace*shift+f[4]*shift*shift-mean*mean, 0)
	}
	return mean, variance
}
