package stream

import "math/rand/v2"

// freshSeeds bounds a fresh seed, so that a float64 holds it exactly, as in R and JSON.
const freshSeeds = 1 << 53

// ChooseSeed returns the seed that was given, or else a fresh one above 0.
func ChooseSeed(seed uint64, fixed bool) uint64 {
	if seed != 0 || fixed {
		return seed
	}
	return 1 + rand.Uint64N(freshSeeds-1)
}
