// Package variate turns one uniform number into one gamma or Poisson variate,
// by tables that are set up once for a fixed parameter. That takes a few
// nanoseconds, where gonum's samplers repeat their set-up on every call.
package variate

import (
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
)

// Gamma is the quantile function of a gamma law of rate 1. It is safe for
// concurrent use.
type Gamma struct {
	// Each half of the law has its own table, by distance from its end.
	value, log [2]*lookup.Table
}

// NewGamma returns the quantile function for a shape > 0.
func NewGamma(shape float64) *Gamma {
	// y is log(x/shape), stretched so that its spread is at least about 1.
	stretch := math.Sqrt(max(shape, 1))
	density := cumul.Density{Floor: 1e-40, Noise: 1e-15 * stretch, Log: func(y float64) float64 {
		return shape * (y/stretch - math.Expm1(y/stretch))
	}}
	g := &Gamma{}
	for half, table := range [2]*cumul.Table{density.Below(), density.Above()} {
		total := table.Total()
		logQuantile := func(u float64) float64 { return math.Log(shape) + table.Invert(u*total)/stretch }
		// A small shape magnifies the rounding in u.
		g.log[half] = lookup.Within(logQuantile, 2e-15, 1e-13+2e-15/shape)
		g.value[half] = lookup.New(func(u float64) float64 { return math.Exp(logQuantile(u)) })
	}
	return g
}

// Quantile returns the quantile at u in (0, 1). It picks the table by
// arithmetic, since a branch would be a coin toss.
func (g *Gamma) Quantile(u float64) float64 { return g.value[int(2*u)&1].At(min(u, 1-u)) }

// LogQuantile returns the logarithm of Quantile, also where that underflows.
func (g *Gamma) LogQuantile(u float64) float64 { return g.log[int(2*u)&1].At(min(u, 1-u)) }
