package vec

import (
	"math/bits"
	"math/rand/v2"
)

// Lanes is the number of generators in a Random.
const Lanes = 8

// Random is eight xoshiro256++ generators (Blackman and Vigna, 2021) that step
// together. Seed it before use.
type Random struct{ state [4][Lanes]uint64 }

// Seed takes the generators' whole state from a source.
func (r *Random) Seed(source rand.Source) {
	for lane := range Lanes {
		// One set bit rules out the zero state, which a generator never leaves.
		r.store(lane, source.Uint64()|1, source.Uint64(), source.Uint64(), source.Uint64())
	}
}

// Uniforms fills values with odd multiples of 2⁻⁵³ in (0, 1), from each lane in
// turn. What is left of the last round of lanes is discarded.
func (r *Random) Uniforms(values []float64) {
	whole := len(values) &^ (Lanes - 1)
	if whole > 0 {
		uniforms(r, values[:whole])
	}
	if whole < len(values) {
		var round [Lanes]float64
		uniforms(r, round[:])
		copy(values[whole:], round[:])
	}
}

func uniformsPlain(r *Random, values []float64) {
	for lane := range Lanes {
		a, b, c, d := r.load(lane)
		for i := uint(lane); i < uint(len(values)); i += Lanes {
			values[i] = Unit(output(a, d))
			a, b, c, d = step(a, b, c, d)
		}
		r.store(lane, a, b, c, d)
	}
}

func (r *Random) load(lane int) (a, b, c, d uint64) {
	return r.state[0][lane], r.state[1][lane], r.state[2][lane], r.state[3][lane]
}

func (r *Random) store(lane int, a, b, c, d uint64) {
	r.state[0][lane], r.state[1][lane], r.state[2][lane], r.state[3][lane] = a, b, c, d
}

// output is the random word of a state, of which it needs two words.
func output(a, d uint64) uint64 { return bits.RotateLeft64(a+d, 23) + a }

func step(a, b, c, d uint64) (_, _, _, _ uint64) {
	c ^= a
	d ^= b
	return a ^ d, b ^ c, c ^ b<<17, bits.RotateLeft64(d, 45)
}

const ulp = 0x1p-53

// Unit maps a random word to an odd multiple of 2⁻⁵³ in (0, 1).
func Unit(word uint64) float64 { return ulp * odd(word) }

func odd(word uint64) float64 { return float64(int64(word>>11 | 1)) }
