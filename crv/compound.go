package crv

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/dirichlet"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

var compoundParameter = parameter{"phi", 1e-4, 1e4, ""}

var compoundFamily = vectorFamily{
	name: "compound", parameters: []parameter{compoundParameter}, least: leastPhi, build: oneParameter(Compound),
}

// Compound returns the compound vector of Griffin and Leisen (2017) with the
// given marginal: a jump is u times dim independent Gamma(φ) scores, with u from
// the directing density
//
//	Γ(φ) / (Γ(σ+φ) Γ(1−σ)) · u^(−1−σ) (1−u)^(σ+φ−1).
//
// The marginal must be a gamma or generalized gamma measure with a rate above 0
// and σ > −φ, or a sum of these, however it was made. Most other measures are
// the marginal of no such vector; Scored takes any directing measure instead.
// The correlation is φ/(1+φ).
func Compound(marginal Measure, dim int, phi float64) (Model, error) {
	if err := compoundParameter.check(phi); err != nil {
		return Model{}, err
	}
	tempered, err := levy.MapShapes(marginal, asTempered)
	if err != nil {
		return Model{}, err
	}
	if least := leastPhi(tempered); phi < least {
		return Model{}, fmt.Errorf("phi = %g is out of range: with sigma = %.12g it must be at least %g",
			phi, compoundParameter.low-least, least)
	}
	return fromMarginal("compound", marginal, dim, []syntax.Setting{compoundParameter.setting(phi)}, func() []vector.Part {
		return []vector.Part{vector.NewPart(newCompound(dim, phi), tempered)}
	})
}

// asTempered returns a shape as a generalized gamma measure. A density of the
// user's is fitted at its first three moments, and must then agree in its tail.
func asTempered(s *levy.Shape) (Measure, error) {
	own := levy.New(s, 1, 1)
	if s.Tempered {
		return own, nil
	}
	refusal := errors.New("a compound vector needs a gamma or gengamma marginal with a rate above 0; " +
		"with any other measure, use scored, which takes the directing measure")
	if s.Bounded {
		return Measure{}, refusal
	}
	// Successive moments have the ratio (k − σ)/rate.
	low, high := own.Moment(2)/own.Moment(1), own.Moment(3)/own.Moment(2)
	rate := 1 / (high - low)
	fit, err := GenGamma(math.Round((1-low*rate)*1e11)/1e11, rate)
	if err != nil || rate == 0 {
		return Measure{}, refusal
	}
	fit = fit.Times(own.Moment(1) / fit.Moment(1))
	for x := 1e-6 * low; x < 20*high; x *= 1.5 {
		if !(math.Abs(fit.Tail(x)/own.Tail(x)-1) < 1e-9) {
			return Measure{}, refusal
		}
	}
	return fit, nil
}

func leastPhi(marginal Measure) float64 {
	least := compoundParameter.low
	for _, t := range levy.Terms(marginal) {
		least = max(least, compoundParameter.low-t.Sigma)
	}
	return least
}

// compound is the kernel of independent gamma scores. Its source is the marginal, from which
// the directing measure follows. Its series goes by the sum of a jump's coordinates: a jump
// is that sum times Dirichlet(φ, …, φ) proportions, which are independent of it.
type compound struct {
	dim    int
	phi    float64
	scores *scoring
	// sums and directing are the measures of the sum and of the latent size, for each σ.
	sums, directing *bySigma
	proportions     func() *dirichlet.Shares
	splitter        func() func(sizes, uniforms []float64, source rand.Source, scores []float64)
	// proportionExponent is −log E exp(−rate·B), for one proportion B.
	proportionExponent func() func(rate float64) float64
}

func newCompound(dim int, phi float64) *compound {
	c := &compound{dim: dim, phi: phi, scores: newScoring(gammaScores(phi), dim)}
	c.sums = &bySigma{image: c.sumMeasure}
	c.directing = &bySigma{image: func(sigma float64) Measure { return unitMeanBeta(sigma, sigma+phi).Times(1 / phi) }}
	c.proportions = sync.OnceValue(func() *dirichlet.Shares { return dirichlet.NewShares(phi) })
	c.splitter = sync.OnceValue(func() func([]float64, []float64, rand.Source, []float64) {
		return c.proportions().ManySplitter(dim)
	})
	c.proportionExponent = sync.OnceValue(func() func(float64) float64 {
		first := newBetaLaw(phi, float64(dim-1)*phi)
		return tabulatedExponent(first.Density.Log, first.LogSize, first.logMean)
	})
	return c
}

// bySigma extends a measure that is given for the generalized gamma marginal of rate 1 to
// any sum of such marginals. It keeps the measure of each σ, and so its tables.
type bySigma struct {
	image func(sigma float64) Measure
	known sync.Map // from σ to a func() Measure
}

func (b *bySigma) of(marginal Measure) Measure {
	sum, _ := levy.MapShapes(marginal, func(s *levy.Shape) (Measure, error) {
		build, _ := b.known.LoadOrStore(s.Sigma, sync.OnceValue(func() Measure { return b.image(s.Sigma) }))
		return build.(func() Measure)().Times(math.Gamma(1 - s.Sigma)), nil
	})
	return sum
}

func (c *compound) Key() kernel.Key {
	return kernel.Key{Family: "compound", Parameters: syntax.Number(c.phi)}
}
func (c *compound) Dim() int { return c.dim }

// proportionMoment is the k-th moment of one proportion.
func (c *compound) proportionMoment(k int) float64 {
	moment := 1.0
	for i := range k {
		moment *= (c.phi + float64(i)) / (float64(c.dim)*c.phi + float64(i))
	}
	return moment
}

func (c *compound) sumMeasure(sigma float64) Measure {
	logDensity, accuracy := dirichlet.SumDensity(float64(c.dim), c.phi, sigma)
	s := &levy.Shape{
		Key:     fmt.Sprint("compound ", c.dim, c.phi, sigma),
		Density: cumul.Density{Log: logDensity, Floor: 1e-60, Noise: accuracy},
		WholeMoment: func(order int) float64 {
			return math.Gamma(float64(order)-sigma) / math.Gamma(1-sigma) / c.proportionMoment(order)
		},
	}
	return levy.New(s.Tabulated(), 1, 1)
}

func (c *compound) Sum(marginal Measure, k int) (Measure, error) {
	if k == 1 {
		return marginal, nil
	}
	return c.sums.of(marginal), nil
}

func (c *compound) WeightedSum(marginal Measure, factors []float64) (Measure, error) {
	return c.scores.WeightedSum(c.directing.of(marginal), factors)
}

func (c *compound) LaplaceExponent(marginal Measure, lambda []float64) float64 {
	return c.scores.LaplaceExponent(c.directing.of(marginal), lambda)
}

func (c *compound) Covariance(marginal Measure) float64 {
	return marginal.Moment(2) * c.phi / (1 + c.phi)
}

func (c *compound) Scatter(marginal Measure) float64 {
	return float64(c.dim-1) * marginal.Moment(2) / (1 + c.phi)
}

// ScatterVariance is exact. The scores' sum of squared deviations is d − 1 times
// a sample variance, whose second moment follows from the Gamma(φ) cumulants φ and 6φ.
func (c *compound) ScatterVariance(marginal Measure) float64 {
	d, phi := float64(c.dim), c.phi
	scores := (d-1)*(d-1)*6*phi/d + (d*d-1)*phi*phi
	return marginal.Moment(4) * scores / (phi * (phi + 1) * (phi + 2) * (phi + 3))
}

func (*compound) IsRankedBySum()                   {}
func (c *compound) Sizes(marginal Measure) Measure { return c.sums.of(marginal) }
func (c *compound) Uniforms() int                  { return c.dim }

func (c *compound) Fill(_, size float64, uniforms, jump []float64) {
	c.proportions().Split(size, uniforms, jump)
}

func (c *compound) FillLog(_, logSize float64, uniforms, logJump []float64) {
	c.proportions().SplitLog(logSize, uniforms, logJump)
}

func (c *compound) FillScores(sizes, uniforms []float64, source rand.Source, scores []float64) {
	c.splitter()(sizes, uniforms, source, scores)
}

func (c *compound) PartialMoment(sizes Measure, k int) func(logSize float64) float64 {
	return kernel.ProportionalMoment(sizes, k, c.proportionMoment(k))
}

func (c *compound) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	return kernel.ProportionalLaplace(c.proportionExponent(), logLambda)
}

// Exchanged implements kernel.Exchanger: each score has its own uniform.
func (*compound) Exchanged(i int) []int { return []int{i - 1, i} }
