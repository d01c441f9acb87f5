package variate

import (
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
)

// An Inverse is the quantile function of a law on the positive numbers. It is safe
// for concurrent use.
type Inverse struct {
	// The tables are by signed distance from the nearer end of (0, 1).
	value, log *lookup.Table
}

// NewInverse returns the quantile function of exp(logValue(y)), where y has the
// given density up to a factor, and logValue increases. Near 0, the law's
// distribution function must not rise more slowly than x^power.
func NewInverse(density cumul.Density, logValue func(y float64) float64, power float64) *Inverse {
	density.Floor = 1e-40
	below, above := density.Below(), density.Above()
	logQuantile := func(end float64) float64 {
		table := below
		if end < 0 {
			table = above
		}
		return logValue(table.Invert(math.Abs(end) * table.Total()))
	}
	return &Inverse{
		value: lookup.New(func(end float64) float64 { return math.Exp(logQuantile(end)) }),
		log:   lookup.Within(logQuantile, 2e-15, 1e-13+2e-15/power), // a small power magnifies the rounding in u
	}
}

// fromEnd is u below 1/2 and u − 1 above, by arithmetic: a branch would be a coin toss.
func fromEnd(u float64) float64 { return u - float64(int(2*u)) }

// Quantile returns the quantile at u in (0, 1).
func (q *Inverse) Quantile(u float64) float64 { return q.value.At(fromEnd(u)) }

// Quantiles sets values to the quantiles at the uniforms.
func (q *Inverse) Quantiles(values, uniforms []float64) { mapFromEnd(q.value, values, uniforms) }

// LogQuantiles gives the logarithms of Quantiles, also where those underflow.
func (q *Inverse) LogQuantiles(logs, uniforms []float64) { mapFromEnd(q.log, logs, uniforms) }

func mapFromEnd(table *lookup.Table, values, uniforms []float64) {
	for i, u := range uniforms {
		values[i] = fromEnd(u)
	}
	table.Map(values, values)
}
