package variate

import (
	"math"
	"sync"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/vec"
)

// An Inverse is the quantile function of a law on the positive numbers. It is safe
// for concurrent use.
type Inverse struct {
	// The tables are by signed distance from the nearer end of (0, 1).
	value, log    *lookup.Table
	flat, flatLog func() *vec.Table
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
	q := &Inverse{
		value: lookup.New(func(end float64) float64 { return math.Exp(logQuantile(end)) }),
		log:   lookup.Within(logQuantile, 2e-15, 1e-13+2e-15/power), // a small power magnifies the rounding in u
	}
	q.flat, q.flatLog = sync.OnceValue(q.value.FlatQuantiles), sync.OnceValue(q.log.FlatQuantiles)
	return q
}

// Quantile returns the quantile at u in (0, 1).
func (q *Inverse) Quantile(u float64) float64 { return q.value.At(lookup.FromEnd(u)) }

// Quantiles sets values to the quantiles at the uniforms.
func (q *Inverse) Quantiles(values, uniforms []float64) { mapFromEnd(q.value, values, uniforms) }

// ManyQuantiles is Quantiles by vector instructions, after a millisecond of set-up.
// The values must not overlap the uniforms.
func (q *Inverse) ManyQuantiles(values, uniforms []float64) { q.flat().Map(values, uniforms) }

// LogQuantiles gives the logarithms of Quantiles, also where those underflow.
func (q *Inverse) LogQuantiles(logs, uniforms []float64) { mapFromEnd(q.log, logs, uniforms) }

// ManyLogQuantiles is to LogQuantiles as ManyQuantiles is to Quantiles.
func (q *Inverse) ManyLogQuantiles(logs, uniforms []float64) { q.flatLog().Map(logs, uniforms) }

func mapFromEnd(table *lookup.Table, values, uniforms []float64) {
	for i, u := range uniforms {
		values[i] = lookup.FromEnd(u)
	}
	table.Map(values, values)
}
