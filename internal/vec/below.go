package vec

import "math"

// Below sets each flags[i] to 1 if xs[i] < limit, and otherwise to 0. All the
// numbers must be positive.
func Below(flags, xs []float64, limit float64) {
	whole := len(xs) &^ (Lanes - 1)
	if whole > 0 {
		below(flags[:whole], xs[:whole], limit)
	}
	belowPlain(flags[whole:], xs[whole:], limit)
}

func belowPlain(flags, xs []float64, limit float64) {
	flags = flags[:len(xs)]
	for i, x := range xs {
		// By the sign of a difference of bits: a branch may be a coin toss.
		mask := uint64(int64(math.Float64bits(x)-math.Float64bits(limit)) >> 63)
		flags[i] = math.Float64frombits(math.Float64bits(1) & mask)
	}
}
