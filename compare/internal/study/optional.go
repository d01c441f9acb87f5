package study

import "math"

// Optional returns a value that a point may lack: nil stands for NaN and the infinities.
func Optional(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
