package crv

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/clayton"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

var (
	claytonParameter = parameter{"theta", 0.01, 1000, ""}
	claytonDim       = parameter{"d", 1, 1000, ""}
)

var claytonFamily = vectorFamily{name: "clayton", parameters: []parameter{claytonParameter}, build: oneParameter(Clayton)}

// Clayton returns the vector with the Clayton Lévy copula: the expected number
// of jumps that exceed sᵢ in every coordinate is (Σ U(sᵢ)^(−θ))^(−1/θ), where U is
// the marginal's tail. It nears independence as θ falls and complete dependence
// as θ grows. θ runs from 0.01 to 1000, and dim up to 1000.
//
// The Accuracy of its Total is a mean over the sizes that make up the variance
// and the index. It is near 1e-12 up to d = 3. Above that the Total comes from
// quasi-Monte Carlo with a fixed seed, and its far tail is rougher than the mean.
func Clayton(marginal Measure, dim int, theta float64) (Model, error) {
	if err := cmp.Or(claytonParameter.check(theta), claytonDim.check(float64(dim))); err != nil {
		return Model{}, err
	}
	return fromMarginal("clayton", marginal, dim, []syntax.Setting{claytonParameter.setting(theta)}, func() []vector.Part {
		return []vector.Part{vector.NewPart(newClaytonKernel(marginal, dim, theta), marginal)}
	})
}

// claytonKernel is made for one marginal, and so ignores the source that it is given.
// Its series ranks the jumps by their largest coordinate.
type claytonKernel struct {
	common Measure // the marginal
	dim    int
	theta  float64

	copula   func() *clayton.Copula
	spreader func() *clayton.JumpSampler
	tilted   func() (Measure, kernel.Tilted)
	// extremal is the extremal coefficient: the tail of the largest coordinate over that of the marginal.
	extremal                             func() float64
	covariance, scatter, scatterVariance func() float64

	// Whoever fills the turn may use the total, which is nil until it is known.
	turn  chan struct{}
	total *claytonTotal

	// A Laplace exponent takes milliseconds, and each test of the law asks for the same ones.
	mutex     sync.Mutex
	exponents map[string]float64
}

type claytonTotal struct {
	Measure
	err error
}

func newClaytonKernel(marginal Measure, dim int, theta float64) *claytonKernel {
	c := &claytonKernel{common: marginal, dim: dim, theta: theta, turn: make(chan struct{}, 1), exponents: map[string]float64{}}
	c.copula = sync.OnceValue(func() *clayton.Copula { return clayton.New(claytonMarginal{marginal, dim}, dim, theta) })
	c.spreader = sync.OnceValue(func() *clayton.JumpSampler { return c.copula().JumpSampler() })
	c.tilted = sync.OnceValues(func() (Measure, kernel.Tilted) { return newClaytonTilt(marginal, theta) })
	c.extremal = sync.OnceValue(func() float64 { return c.copula().ExtremalCoefficient() })
	c.covariance = sync.OnceValue(func() float64 { return c.copula().Covariance() })
	c.scatter = sync.OnceValue(func() float64 { return c.copula().Scatter() })
	c.scatterVariance = sync.OnceValue(func() float64 { return c.copula().ScatterVariance() })
	return c
}

func (c *claytonKernel) Key() kernel.Key {
	return kernel.Key{Family: "clayton", Parameters: syntax.Number(c.theta)}
}
func (c *claytonKernel) Dim() int { return c.dim }

func (c *claytonKernel) Prepare(ctx context.Context) error {
	_, err := c.sumOnce(ctx)
	return err
}

// sumOnce computes the total, unless that has been done. A cancelled attempt leaves no trace.
func (c *claytonKernel) sumOnce(ctx context.Context) (Measure, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return Measure{}, ctx.Err()
	}
	if c.total == nil {
		sum, err := c.copula().Sum(ctx)
		if err != nil {
			return Measure{}, err
		}
		measure, err := c.sumMeasure(sum)
		c.total = &claytonTotal{measure, err}
	}
	return c.total.Measure, c.total.err
}

func (c *claytonKernel) Sum(_ Measure, k int) (Measure, error) {
	if k == 1 {
		return c.common, nil
	}
	return c.sumOnce(context.Background())
}

func (c *claytonKernel) Covariance(Measure) float64 { return c.covariance() }
func (c *claytonKernel) Scatter(Measure) float64    { return c.scatter() }

// ScatterVariance is exact, but for an allowance for the error of quadrature.
func (c *claytonKernel) ScatterVariance(Measure) float64 { return c.scatterVariance() * (1 + 1e-4) }

func (c *claytonKernel) LaplaceExponent(_ Measure, lambda []float64) float64 {
	const remembered = 1000
	rates, counts := slice.Tally(lambda)
	if len(rates) > 2 {
		return c.copula().LaplaceExponent(rates, counts)
	}
	key := fmt.Sprint(rates, counts)
	c.mutex.Lock()
	exponent, known := c.exponents[key]
	c.mutex.Unlock()
	if known {
		return exponent
	}
	exponent = c.copula().LaplaceExponent(rates, counts)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.exponents) < remembered {
		c.exponents[key] = exponent
	}
	return exponent
}

func (*claytonKernel) IsRankedByMax()          {}
func (c *claytonKernel) Sizes(Measure) Measure { return c.common.Times(c.extremal()) }
func (c *claytonKernel) Uniforms() int         { return c.spreader().Uniforms() }

func (c *claytonKernel) Fill(tail, size float64, uniforms, jump []float64) {
	c.spreader().Fill(tail/c.extremal(), size, uniforms, jump)
}

func (c *claytonKernel) FillLog(tail, logSize float64, uniforms, logJump []float64) {
	c.spreader().FillLog(tail/c.extremal(), logSize, uniforms, logJump)
}

func (c *claytonKernel) PartialMoment(_ Measure, k int) func(logSize float64) float64 {
	return func(logSize float64) float64 { return c.copula().LogMomentBelow(k, logSize) }
}

func (c *claytonKernel) LevelGap() kernel.LevelGap {
	return kernel.LevelGap{Atom: 1 / float64(c.dim), Density: c.copula().GapDensity, Rate: c.theta}
}

// sumMeasure tabulates the fitted density of the sum. Its second moment is known
// by another route, and a miss that the fit did not foresee lowers the accuracy.
func (c *claytonKernel) sumMeasure(sum *clayton.Sum) (Measure, error) {
	var kinks []float64
	for _, kink := range sum.Kinks {
		kinks = append(kinks, kink/sum.Scale)
	}
	tabulate := func(errorBound float64) Measure {
		density := cumul.Density{
			Log: sum.LogDensity, Floor: 1e-60, Noise: 1e-14, SmoothError: errorBound,
			Irregular: sum.Bounded, Breaks: sum.Breaks(),
		}
		shape := &levy.Shape{Density: density, Bounded: sum.Bounded, Features: levy.Features{Kinks: kinks}}
		return levy.New(shape.Tabulated(), sum.Weight, sum.Scale)
	}
	total := tabulate(0)
	accuracy := sum.Error(total.Tail) + c.common.Accuracy()
	if d, second := float64(c.dim), c.common.Moment(2); !math.IsInf(second, 1) {
		accuracy = max(accuracy, 2*math.Abs(total.Moment(2)/(d*second+d*(d-1)*c.covariance())-1))
	}
	if !(accuracy < 0.05) {
		return Measure{}, fmt.Errorf("the sum of this Clayton vector's coordinates cannot be computed: "+
			"its tail would be good to %.1g only", accuracy)
	}
	return tabulate(1.1 * accuracy), nil
}

// claytonMarginal adds to a Measure what the copula needs.
type claytonMarginal struct {
	Measure
	dim int
}

// Kinks leaves out those of typed densities if there are many, since the copula works on
// every sum of two or three. Its fit then has to find them, and states a larger error.
func (m claytonMarginal) Kinks() []float64 {
	const mostInPairs, mostInTriples = 16, 4
	kinks := m.Measure.Kinks()
	if len(kinks) <= mostInTriples || m.dim == 2 && len(kinks) <= mostInPairs {
		return kinks
	}
	return levy.KinksOf(m.Measure, func(t levy.Term) bool { return !t.Typed })
}

// LogDensity is the logarithm of the density of log x.
func (m claytonMarginal) LogDensity(logX float64) float64 { return levy.LogDensity(m.Measure, logX) }

// Exchanged implements kernel.Exchanger. From the third on, the uniforms are those of the
// coordinates but the largest. The one that the largest displaces goes to the last place.
func (c *claytonKernel) Exchanged(i int) []int {
	const first, manyCoordinates = 2, 24
	switch {
	case i <= first:
		return nil
	case c.dim > manyCoordinates: // it is seldom one of these two
		return []int{i - first - 1, i - first}
	}
	return []int{i - first - 1, i - first, c.dim - 1}
}
