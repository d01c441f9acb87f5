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

// Gammas fills values with gamma variates of a shape ≥ 0 and rate 1, by the method
// of Marsaglia and Tsang (2000). A shape below 1 takes a uniform number for each.
func Gammas(shape float64, uniforms []float64, random *rand.Rand, values []float64) {
	d := shape - 1.0/3
	if shape < 1 {
		d++
	}
	c := 1 / math.Sqrt(9*d)
	for i := 0; i < len(values); {
		x := random.NormFloat64()
		v := (1 + c*x) * (1 + c*x) * (1 + c*x)
		if u := random.Float64(); v > 0 && (u < 1-0.0331*x*x*x*x || math.Log(u) < x*x/2+d*(1-v+math.Log(v))) {
			if values[i] = d * v; shape < 1 {
				values[i] *= math.Exp(math.Log(uniforms[i]) / shape)
			}
			i++
		}
	}
}
