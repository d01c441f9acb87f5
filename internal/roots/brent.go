package roots

import "math"

// Brent returns a root of f between a and b, to within tol plus rounding. fa
// and fb are f(a) and f(b), of opposite signs; they may be infinite. It is
// Brent's (1973) mix of bisection and inverse quadratic interpolation. If f
// returns NaN, so does Brent.
func Brent(f func(float64) float64, a, b, fa, fb, tol float64) float64 {
	// b is the best point so far, a the one before, and c brackets the root with b.
	c, fc := a, fa
	step, before := b-a, b-a
	for {
		if math.IsNaN(fa) || math.IsNaN(fb) {
			return math.NaN()
		}
		if fa == 0 {
			return a
		}
		if (fb > 0) == (fc > 0) {
			c, fc = a, fa
			step, before = b-a, b-a
		}
		if math.Abs(fc) < math.Abs(fb) {
			a, b, c = b, c, b
			fa, fb, fc = fb, fc, fb
		}
		least := 0x1p-52*math.Abs(b) + tol/2 + math.SmallestNonzeroFloat64
		half := (c - b) / 2
		if fb == 0 || !(math.Abs(half) > least) {
			return b
		}
		guess := interpolate(a, b, c, fa, fb, fc)
		fraction := guess / half
		if fraction > 0 && fraction < 1.5 && math.Abs(guess) < math.Abs(before)/2 && math.Abs(before) >= least {
			before, step = step, guess
		} else {
			before, step = half, half
		}
		a, fa = b, fb
		b += math.Copysign(max(math.Abs(step), least), half)
		fb = f(b)
	}
}

// interpolate returns the step from b to the root of the inverse interpolant.
func interpolate(a, b, c, fa, fb, fc float64) float64 {
	if a == c {
		return (a - b) * (fb / (fb - fa))
	}
	return (a-b)*(fb/(fa-fb))*(fc/(fa-fc)) + (c-b)*(fb/(fc-fb))*(fa/(fc-fa))
}
