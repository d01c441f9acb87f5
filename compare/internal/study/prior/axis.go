package prior

import "math"

// An axis maps a quantity to its position on the real line: a proportion to its log
// odds, and a scale to its logarithm.
type axis struct{ proportion bool }

func (a axis) position(value float64) float64 {
	if a.proportion {
		return math.Log(value / (1 - value))
	}
	return math.Log(value)
}

func (a axis) value(position float64) float64 {
	if a.proportion {
		return 1 / (1 + math.Exp(-position))
	}
	return math.Exp(position)
}
