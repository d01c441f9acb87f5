package sim

import "math/rand/v2"

// freshSeeds bounds a fresh seed, so that a float64 holds it exactly, as in R and JSON.
const freshSeeds = 1 << 53

// chooseSeed returns the seed that was given, or else a fresh one above 0.
func chooseSeed(seed uint64, fixed bool) uint64 {
	if seed != 0 || fixed {
		return seed
	}
	return 1 + rand.Uint64N(freshSeeds-1)
}

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (s *Sampler) Seed() uint64 { return s.schedule.Seed }

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (s *AtomSampler) Seed() uint64 { return s.schedule.Seed }

// Seed returns the seed that repeats the draws. Every call of Sample or Stream starts from it.
func (c *Coupled) Seed() uint64 { return c.schedule.Seed }
