package crv

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/clayton"
	"github.com/crvsim/crvsim/internal/cumul"
)

var (
	claytonParameter = parameter{"theta", 0.01, 1000, ""}
	claytonDim       = parameter{"d", 1, 1000, ""}
)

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
	return fromMarginal("clayton", marginal, dim, []setting{claytonParameter.setting(theta)}, func() []summand {
		return []summand{whole(marginal, dim, rule{
			kind: "clayton", values: digits(theta), nonlinear: true,
			bind: func(marginal Measure) law { return newClaytonLaw(marginal, dim, theta) },
		})}
	})
}

type claytonLaw struct {
	copula *clayton.Copula
	common Measure // the marginal
	dim    int
	theta  float64

	covariance, spread, spreadVariance func() float64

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

func newClaytonLaw(marginal Measure, dim int, theta float64) *claytonLaw {
	copula := clayton.New(claytonMarginal{marginal, dim}, dim, theta)
	c := &claytonLaw{copula: copula, common: marginal, dim: dim, theta: theta, turn: make(chan struct{}, 1), exponents: map[string]float64{}}
	c.covariance, c.spread, c.spreadVariance = sync.OnceValue(copula.Covariance), sync.OnceValue(copula.Scatter), sync.OnceValue(copula.ScatterVariance)
	return c
}

func (c *claytonLaw) prepare(ctx context.Context) error {
	_, err := c.sumOnce(ctx)
	return err
}

// sumOnce computes the total, unless that has been done. A cancelled attempt leaves no trace.
func (c *claytonLaw) sumOnce(ctx context.Context) (Measure, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return Measure{}, ctx.Err()
	}
	if c.total == nil {
		sum, err := c.copula.Sum(ctx)
		if err != nil {
			return Measure{}, err
		}
		measure, err := c.sumMeasure(sum)
		c.total = &claytonTotal{measure, err}
	}
	return c.total.Measure, c.total.err
}

func (c *claytonLaw) marginal() (Measure, error) { return c.common, nil }
func (c *claytonLaw) product() float64           { return c.covariance() }
func (c *claytonLaw) scatter() float64           { return c.spread() }

// scatterVariance is exact, but for an allowance for the error of quadrature.
func (c *claytonLaw) scatterVariance() float64 { return c.spreadVariance() * (1 + 1e-4) }

func (c *claytonLaw) sum(factors []float64) (Measure, error) {
	if factors != nil {
		return Measure{}, ErrNoTotal
	}
	return c.sumOnce(context.Background())
}

func (c *claytonLaw) laplaceExponent(lambda []float64) float64 {
	const remembered = 1000
	rates, counts := distinct(lambda)
	if len(rates) > 2 {
		return c.copula.LaplaceExponent(rates, counts)
	}
	key := fmt.Sprint(rates, counts)
	c.mutex.Lock()
	exponent, known := c.exponents[key]
	c.mutex.Unlock()
	if known {
		return exponent
	}
	exponent = c.copula.LaplaceExponent(rates, counts)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.exponents) < remembered {
		c.exponents[key] = exponent
	}
	return exponent
}

// A LevelGap is the law of one place of a jump under a Lévy copula. If the jump
// arrives at the time t, the place is Size.InverseTail(t·exp(G)), before its factor,
// where the gap G ≥ 0 is independent of t.
type LevelGap struct {
	// Atom is the chance that G is 0, and Density gives the rest of its law.
	Atom    float64
	Density func(gap float64) float64
	// Rate is that of the density's exponential tail.
	Rate float64
}

// LevelGap describes the places of a part that has no Laplace. It is nil for the others.
func (p *Part) LevelGap() *LevelGap { return p.series.gap }

// series ranks the jumps by their largest coordinate.
func (c *claytonLaw) series() series {
	crowding, spreader := c.copula.Crowding(), c.copula.Spreader()
	return series{
		sizes: c.common.Times(crowding), reach: float64(c.dim),
		uniforms: spreader.Uniforms(),
		fill:     func(tail, size float64, uniforms, jump []float64) { spreader.Fill(tail/crowding, size, uniforms, jump) },
		fillLog: func(tail, size float64, uniforms, jump []float64) {
			spreader.FillLog(tail/crowding, size, uniforms, jump)
		},
		logMomentBelow: c.copula.LogMomentBelow,
		gap:            &LevelGap{Atom: 1 / float64(c.dim), Density: c.copula.GapDensity, Rate: c.theta},
	}
}

// sumMeasure tabulates the fitted density of the sum. Its second moment is known
// by another route, and a miss that the fit did not foresee lowers the accuracy.
func (c *claytonLaw) sumMeasure(sum *clayton.Sum) (Measure, error) {
	var kinks []float64
	for _, kink := range sum.Kinks {
		kinks = append(kinks, kink/sum.Scale)
	}
	tabulate := func(doubt float64) Measure {
		density := cumul.Density{Log: sum.LogDensity, Floor: 1e-60, Noise: 1e-14, Doubt: doubt, Irregular: sum.Bounded, Breaks: sum.Breaks()}
		return newMeasure((&shape{density: density, bounded: sum.Bounded, features: features{kinks: kinks}}).tabulated(), sum.Weight, sum.Scale)
	}
	total := tabulate(0)
	accuracy := sum.Error(total.Tail) + c.common.Accuracy()
	if d, second := float64(c.dim), c.common.Moment(2); !math.IsInf(second, 1) {
		accuracy = max(accuracy, 2*math.Abs(total.Moment(2)/(d*second+d*(d-1)*c.product())-1))
	}
	if !(accuracy < 0.05) {
		return Measure{}, fmt.Errorf("the sum of this Clayton vector's coordinates cannot be computed: its tail would be good to %.1g only", accuracy)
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
	return m.kinks(func(t term) bool { return !t.typed })
}

// LogDensity is the logarithm of the density of log x.
func (m claytonMarginal) LogDensity(logX float64) float64 { return m.logDensity(logX) }
