package variate

import (
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
)

// Gamma is the quantile function of a gamma law of rate 1. It is safe for
// concurrent use.
type Gamma struct {
	// The tables are by signed distance from the nearer end of (0, 1).
	value, log *lookup.Table
}

// NewGamma returns the quantile function for a shape > 0.
func NewGamma(shape float64) *Gamma {
	// y is log(x/shape), stretched so that its spread is at least about 1.
	stretch := math.Sqrt(max(shape, 1))
	density := cumul.Density{Floor: 1e-40, Noise: 1e-15 * stretch, Log: func(y float64) float64 {
		return shape * (y/stretch - math.Expm1(y/stretch))
	}}
	below, above := density.Below(), density.Above()
	logQuantile := func(end float64) float64 {
		table := below
		if end < 0 {
			table = above
		}
		return math.Log(shape) + table.Invert(math.Abs(end)*table.Total())/stretch
	}
	return &Gamma{
		value: lookup.New(func(end float64) float64 { return math.Exp(logQuantile(end)) }),
		log:   lookup.Within(logQuantile, 2e-15, 1e-13+2e-15/shape), // a small shape magnifies the rounding in u
	}
}

// fromEnd is u below 1/2 and u − 1 above, by arithmetic: a branch would be a coin toss.
func fromEnd(u float64) float64 { return u - float64(int(2*u)) }

// Quantile returns the quantile at u in (0, 1).
func (g *Gamma) Quantile(u float64) float64 { return g.value.At(fromEnd(u)) }

// Quantiles sets values to the quantiles at the uniforms.
func (g *Gamma) Quantiles(values, uniforms []float64) { mapFromEnd(g.value, values, uniforms) }

// LogQuantiles gives the logarithms of Quantiles, also where those underflow.
func (g *Gamma) LogQuantiles(logs, uniforms []float64) { mapFromEnd(g.log, logs, uniforms) }

func mapFromEnd(table *lookup.Table, values, uniforms []float64) {
	for i, u := range uniforms {
		values[i] = fromEnd(u)
	}
	table.Map(values, values)
}
