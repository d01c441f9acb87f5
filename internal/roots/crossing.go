package roots

import "math"

// Crossing returns where the increasing function f is zero, searching outwards
// from start, or the limit that it reaches first.
func Crossing(f func(float64) float64, start, low, high float64) float64 {
	a, fa := start, f(start)
	for step := math.Copysign(0.25, -fa); ; step *= 2 {
		b := min(max(a+step, low), high)
		fb := f(b)
		if !(fa*fb > 0) {
			return Brent(f, a, b, fa, fb, 1e-12)
		}
		if b == low || b == high {
			return b
		}
		a, fa = b, fb
	}
}
