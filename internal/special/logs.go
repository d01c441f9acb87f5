package special

import "math"

// Log is math.Log, which on some machines is wrong for subnormal numbers.
func Log(x float64) float64 {
	if x < 1e-300 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

// Softplus returns log(1 + eʸ).
func Softplus(y float64) float64 { return max(y, 0) + math.Log1p(math.Exp(-math.Abs(y))) }

// LogAdd returns log(eᵃ + eᵇ).
func LogAdd(a, b float64) float64 {
	const lost = 40 // a term this far below the other is lost in rounding
	high, low := max(a, b), min(a, b)
	if low <= high-lost { // as it is if either is infinite
		return high
	}
	return high + math.Log1p(math.Exp(low-high))
}
