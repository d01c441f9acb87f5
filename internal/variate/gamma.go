package variate

import (
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
)

// Gamma is the quantile function of a gamma law of rate 1.
type Gamma = Inverse

// NewGamma returns the quantile function for a shape > 0.
func NewGamma(shape float64) *Inverse {
	// y is log(x/shape), stretched so that its spread is at least about 1.
	stretch := math.Sqrt(max(shape, 1))
	density := cumul.Density{Noise: 1e-15 * stretch, Log: func(y float64) float64 {
		return shape * (y/stretch - math.Expm1(y/stretch))
	}}
	return NewInverse(density, func(y float64) float64 { return math.Log(shape) + y/stretch }, shape)
}
