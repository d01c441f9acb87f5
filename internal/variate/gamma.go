package variate

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/cumul"
)

// NewGamma returns the quantile function for a shape > 0.
func NewGamma(shape float64) *Inverse {
	// y is log(x/shape), stretched so that its spread is at least about 1.
	stretch := math.Sqrt(max(shape, 1))
	density := cumul.Density{Noise: 1e-15 * stretch, Log: func(y float64) float64 {
		return shape * (y/stretch - math.Expm1(y/stretch))
	}}
	return NewInverse(density, func(y float64) float64 { return math.Log(shape) + y/stretch }, shape)
}

// Gamma draws a gamma variate of a shape ≥ 0 and rate 1, by the method of Marsaglia
// and Tsang (2000). A shape below 1 also takes the uniform number.
func Gamma(shape, uniform float64, random *rand.Rand) float64 {
	d, shrink := shape-1.0/3, 1.0
	if shape < 1 {
		d, shrink = d+1, math.Exp(math.Log(uniform)/shape)
	}
	c := 1 / math.Sqrt(9*d)
	for {
		x := random.NormFloat64()
		v := (1 + c*x) * (1 + c*x) * (1 + c*x)
		u := random.Float64()
		if v > 0 && (u < 1-0.0331*x*x*x*x || math.Log(u) < x*x/2+d*(1-v+math.Log(v))) {
			return d * v * shrink
		}
	}
}

// LogGamma draws the logarithm of a gamma variate of a shape ≥ 0, also where the variate underflows.
func LogGamma(shape float64, random *rand.Rand) float64 {
	if shape >= 1 {
		return math.Log(Gamma(shape, 0, random))
	}
	return math.Log(Gamma(shape+1, 0, random)) - random.ExpFloat64()/shape
}
