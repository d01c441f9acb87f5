package clayton

import "math"

// An axis is a coordinate on the real line for sizes: log(s/scale), or
// logit(s/scale) if they are bounded by the scale.
type axis struct {
	scale   float64
	bounded bool
}

func (a axis) size(y float64) float64 {
	if a.bounded {
		return a.scale / (1 + math.Exp(-y))
	}
	return a.scale * math.Exp(y)
}

func (a axis) coordinate(s float64) float64 {
	if a.bounded {
		return math.Log(s / max(a.scale-s, 0))
	}
	return math.Log(s / a.scale)
}

// rounding is how far the rounding of a size moves its coordinate.
func (a axis) rounding(y float64) float64 {
	if a.bounded {
		return 1e-15 * (1 + math.Exp(y))
	}
	return 1e-15
}
