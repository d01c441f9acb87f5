package special

import "math"

// Log is math.Log, which on some machines is wrong for subnormal numbers.
func Log(x float64) float64 {
	if x < 1e-300 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}
