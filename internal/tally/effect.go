package tally

import "math"

// An Effect is the smallest detectable effect of a test: the error that it catches 9 times in 10.
type Effect struct {
	// Noise falls with the square root of the number of draws, and Floor does not.
	Noise, Floor float64
}

// With returns the effect with so many times the draws.
func (e Effect) With(times float64) float64 { return e.Floor + e.Noise/math.Sqrt(times) }

// Worse returns an effect that is no better than either.
func (e Effect) Worse(other Effect) Effect {
	return Effect{Noise: max(e.Noise, other.Noise), Floor: max(e.Floor, other.Floor)}
}
