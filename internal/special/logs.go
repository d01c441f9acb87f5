package special

import "math"

// Softplus returns log(1 + eʸ).
func Softplus(y float64) float64 { return max(y, 0) + math.Log1p(math.Exp(-math.Abs(y))) }

// LogAdd returns log(eᵃ + eᵇ).
func LogAdd(a, b float64) float64 {
	if math.IsInf(a, 0) || math.IsInf(b, 0) {
		return max(a, b)
	}
	return max(a, b) + Softplus(-math.Abs(a-b))
}
