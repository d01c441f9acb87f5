// Package tally tests counts: of rounded values in intervals, against what
// theory or a second sample leads one to expect.
//
// A count less its expectation is a martingale with small steps. So one bound,
// [Margin], serves binomial, hypergeometric and Poisson counts of any size.
package tally

import "math"

// Margin is Freedman's form of Bernstein's inequality. Take a martingale whose
// steps are at most step, and whose conditional variances add up to variance.
// Whenever it is stopped, it exceeds the margin with chance at most sideLevel.
//
// planned is a guess at the variance, above 0, that must not depend on the
// martingale's path. A good guess gives step·L/3 + √(2L·variance), where
// L = −log(sideLevel), and a bad one a wider margin.
func Margin(variance, planned, step, sideLevel float64) float64 {
	exponent, deviation := -math.Log(sideLevel), math.Sqrt(planned)
	return step*exponent/3 + math.Sqrt(exponent/2)*(deviation+variance/deviation)
}

// CountMargin is Margin for a count whose variance is known beforehand.
func CountMargin(variance, sideLevel float64) float64 {
	return Margin(variance, max(variance, 1e-300), 1, sideLevel)
}
