package tally

import "math"

// MeanMargin bounds how far the mean of n independent values exceeds their expectation μ, except
// with chance sideLevel. None may be more than bound below μ, and meanSquare is the mean of
// their own (x − μ)². This empirical Bernstein inequality needs no variance from theory.
//
// For y ≥ −1 and 0 ≤ λ < 1, exp(λy + (λ + log(1 − λ))·y²) ≤ 1 + λy (Fan, Grama and Liu 2015), so at
// y = (x − μ)/bound its product over the values has a mean of at most 1. A grid of λ shares the level.
func MeanMargin(meanSquare, bound, n, sideLevel float64) float64 {
	const grid, largest = 24, 0.8
	exponent, margin := math.Log(grid/sideLevel), math.Inf(1)
	for k := range grid {
		lambda := math.Ldexp(largest, -k)
		penalty := -lambda - math.Log1p(-lambda)
		margin = min(margin, (bound*exponent/n+penalty*meanSquare/bound)/lambda)
	}
	return margin
}
