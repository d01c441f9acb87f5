package clayton

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/poly"
)

// A Marginal is a one-dimensional Lévy measure, as crv.Measure documents it.
type Marginal interface {
	Tail(x float64) float64
	TailAtLog(logX float64) float64
	InverseTail(tail float64) float64
	LogInverseTail(tail float64) float64
	Activity() float64
	Upper() float64
	Kinks() []float64
	Moment(order float64) float64
	LogMomentBelow(k int, logX float64) float64
	LaplaceExponent(lambda float64) float64
	// LogDensity is the logarithm of the density of log x.
	LogDensity(logX float64) float64
}

// A Copula joins equal marginals. It is safe for concurrent use, and builds
// its tables when they are first needed.
type Copula struct {
	marginal Marginal
	dim      int
	theta, a float64 // a = 1/θ
	logGamma float64 // log Γ(1+a)
	kinks    []float64
	// The marginal's largest size and number of jumps.
	upper, total float64

	size, levels *lookup.Table // Q and log U
	lastSizes    *lookup.Table // Q(total − t)

	// The law of the largest exponential M, from each end.
	below, above func() *cumul.Table
	gapFactor    func() *poly.Piecewise
}

// New returns the copula of dim ≥ 2 coordinates, for θ from 0.01 to 1000.
func New(marginal Marginal, dim int, theta float64) *Copula {
	c := &Copula{marginal: marginal, dim: dim, theta: theta, a: 1 / theta}
	c.kinks, c.upper, c.total = marginal.Kinks(), marginal.Upper(), marginal.Activity()
	c.logGamma, _ = math.Lgamma(1 + c.a)
	c.size, c.levels = lookup.New(marginal.InverseTail), lookup.NewLog(c.exactLevel)
	c.lastSizes = lookup.Within(func(left float64) float64 { return marginal.InverseTail(c.total - left) }, 1e-9, 0)

	largest := cumul.Density{Floor: 1e-60, Noise: 4e-16 * (1 + c.logGamma), Log: func(logM float64) float64 {
		return c.logKernel(logM, 1+c.a, 1, dim-1)
	}}
	c.below, c.above = sync.OnceValue(largest.Below), sync.OnceValue(largest.Above)
	c.gapFactor = sync.OnceValue(c.fitGapFactor)
	return c
}

// ExtremalCoefficient returns κ, between 1 and d: the Lévy measure of a jump's largest
// coordinate is κ times the marginal.
func (c *Copula) ExtremalCoefficient() float64 { return float64(c.dim) * c.below().Total() }

// logKernel is log(m^power · e^(−rate·m) · (1 − e^(−m))^count / Γ(1+a)).
func (c *Copula) logKernel(logM, power, rate float64, count int) float64 {
	m := math.Exp(logM)
	value := power*logM - rate*m - c.logGamma
	if count > 0 {
		value += float64(count) * logOneMinusExp(m)
	}
	return value
}

// logOneMinusExp is log(1 − e^(−x)), for x ≥ 0.
func logOneMinusExp(x float64) float64 {
	if x < math.Ln2 {
		return math.Log(-math.Expm1(-x))
	}
	return math.Log1p(-math.Exp(-x))
}

// quantile inverts a cumulative integral at a fraction of its total.
func quantile(t *cumul.Table, fraction float64) float64 {
	return t.Invert(max(fraction, 1e-40) * t.Total())
}

// largestE is an E beyond which Eᵃ e^(−E) has no mass left.
func (c *Copula) largestE() float64 { return c.a + 12*math.Sqrt(c.a) + 50 }

func (c *Copula) exactLevel(x float64) float64 { return math.Log(c.marginal.Tail(x)) }

// level is log U(x), from the table.
func (c *Copula) level(x float64) float64 {
	if x >= c.upper {
		return math.Inf(-1)
	}
	return c.levels.At(x)
}

// typicalSize is a size in the midst of the jumps that make up the variance.
func (c *Copula) typicalSize() float64 {
	if second := c.marginal.Moment(2); !math.IsInf(second, 1) {
		return second / c.marginal.Moment(1)
	}
	return c.marginal.InverseTail(min(1, c.marginal.Activity()/2))
}

// between returns from, the points that lie between from and to in order, and
// to. It reuses the storage of points.
func between(from, to float64, points []float64) []float64 {
	points = slices.DeleteFunc(points, func(p float64) bool { return !(p > from && p < to) })
	points = append(points, from, max(from, to))
	slices.Sort(points)
	return slices.Compact(points)
}

// inParallel calls job with 0 to n − 1, on all cores, until the context ends.
func inParallel(ctx context.Context, n int, job func(i int)) error {
	return blocks.Run(ctx, n, 0, func() blocks.Worker {
		return func(i int) func() error {
			job(i)
			return func() error { return nil }
		}
	})
}
