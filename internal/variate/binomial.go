package variate

import "math"

// Binomial returns the number of successes in n trials of the given chance,
// from the uniforms that next gives. It inverts the distribution from the nearer
// end, in pieces small enough that no probability underflows. The time grows with
// the count, which suits counts of things that each take more work.
//
// From either end it is the same quantile function, so a chance that rounds
// differently on another processor does not change the count.
func Binomial(n int, chance float64, next func() float64) int {
	switch {
	case !(chance > 0):
		return 0
	case chance >= 1:
		return n
	}
	rarer := min(chance, 1-chance)
	count, odds, logMiss := 0, rarer/(1-rarer), math.Log1p(-rarer)
	for left := n; left > 0; {
		trials := left
		if float64(left)*logMiss < -500 {
			trials = int(-500 / logMiss)
		}
		k, u := 0, next()
		if chance > 0.5 {
			u = 1 - u
		}
		for mass := math.Exp(float64(trials) * logMiss); u > mass && k < trials && mass > 1e-300; k++ {
			u -= mass
			mass *= odds * float64(trials-k) / float64(k+1)
		}
		count, left = count+k, left-trials
	}
	if chance > 0.5 {
		return n - count
	}
	return count
}
