package variate

import "math"

// Binomial returns the number of successes in n trials of the given chance,
// from the uniforms that next gives. It inverts the distribution from zero up,
// in pieces small enough that no probability underflows. The time grows with
// the count, which suits counts of things that each take more work.
func Binomial(n int, chance float64, next func() float64) int {
	switch {
	case !(chance > 0):
		return 0
	case chance >= 1:
		return n
	case chance > 0.5:
		return n - Binomial(n, 1-chance, next)
	}
	successes, odds, logMiss := 0, chance/(1-chance), math.Log1p(-chance)
	for n > 0 {
		trials := n
		if float64(n)*logMiss < -500 {
			trials = int(-500 / logMiss)
		}
		k, u := 0, next()
		for mass := math.Exp(float64(trials) * logMiss); u > mass && k < trials && mass > 1e-300; k++ {
			u -= mass
			mass *= odds * float64(trials-k) / float64(k+1)
		}
		successes, n = successes+k, n-trials
	}
	return successes
}
