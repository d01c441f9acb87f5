package crv

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/dirichlet"
	"github.com/crvsim/crvsim/internal/cumul"
)

var compoundParameter = parameter{"phi", 1e-4, 1e4, ""}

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
	tempered, err := marginal.byShape(asTempered)
	if err != nil {
		return Model{}, err
	}
	if least := leastPhi(tempered); phi < least {
		return Model{}, fmt.Errorf("phi = %g is out of range: with sigma = %.12g it must be at least %g", phi, compoundParameter.low-least, least)
	}
	return fromMarginal("compound", marginal, dim, []setting{compoundParameter.setting(phi)}, func() []summand {
		return []summand{whole(tempered, dim, rule{kind: "compound", values: digits(phi), bind: func(marginal Measure) law {
			c := &compound{common: marginal, dim: float64(dim), phi: phi}
			c.total, c.directing = sync.OnceValue(c.sumMeasure), sync.OnceValue(c.directingMeasure)
			return c
		}})}
	})
}

// asTempered returns a shape as a generalized gamma measure. A density of the
// user's is fitted at its first three moments, and must then agree in its tail.
func asTempered(s *shape) (Measure, error) {
	own := newMeasure(s, 1, 1)
	if s.tempered {
		return own, nil
	}
	refusal := errors.New("a compound vector needs a gamma or gengamma marginal with a rate above 0; with any other measure, use scored, which takes the directing measure")
	if s.bounded {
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
	for _, t := range marginal.terms {
		least = max(least, compoundParameter.low-t.sigma)
	}
	return least
}

// In a compound vector a jump is its sum times Dirichlet(φ, …, φ) shares,
// which are independent of the sum.
type compound struct {
	dim, phi         float64
	common           Measure // the marginal
	total, directing func() Measure
}

// shareMoment is the k-th moment of one share.
func (c *compound) shareMoment(k int) float64 {
	moment := 1.0
	for i := range k {
		moment *= (c.phi + float64(i)) / (c.dim*c.phi + float64(i))
	}
	return moment
}

// forEachSigma adds up a measure that is given for the generalized gamma marginal of rate 1.
func (c *compound) forEachSigma(image func(sigma float64) Measure) Measure {
	sum, _ := c.common.byShape(func(s *shape) (Measure, error) {
		return image(s.sigma).Times(math.Gamma(1 - s.sigma)), nil
	})
	return sum
}

func (c *compound) directingMeasure() Measure {
	return c.forEachSigma(func(sigma float64) Measure { return unitMeanBeta(sigma, sigma+c.phi).Times(1 / c.phi) })
}

func (c *compound) sumMeasure() Measure {
	return c.forEachSigma(func(sigma float64) Measure {
		logDensity, accuracy := dirichlet.SumDensity(c.dim, c.phi, sigma)
		s := &shape{
			key:     fmt.Sprint("compound ", c.dim, c.phi, sigma),
			density: cumul.Density{Log: logDensity, Floor: 1e-60, Noise: accuracy},
			moment: func(order int) float64 {
				return math.Gamma(float64(order)-sigma) / math.Gamma(1-sigma) / c.shareMoment(order)
			},
		}
		return newMeasure(s.tabulated(), 1, 1)
	})
}

func (c *compound) series() series {
	shares, sum := dirichlet.NewShares(c.phi), c.total()
	return series{
		sizes: sum, reach: 1, exactReach: true, laplace: c.shareLaplace(),
		uniforms: int(c.dim), fillScores: shares.ManySplitter(int(c.dim)),
		fill:    func(_, size float64, uniforms, jump []float64) { shares.Split(size, uniforms, jump) },
		fillLog: func(_, logSize float64, uniforms, logJump []float64) { shares.SplitLog(logSize, uniforms, logJump) },
		logMomentBelow: func(k int, logSize float64) float64 {
			return sum.LogMomentBelow(k, logSize) + math.Log(c.shareMoment(k))
		},
	}
}

func (c *compound) marginal() (Measure, error) { return c.common, nil }

func (c *compound) sum(factors []float64) (Measure, error) {
	if factors == nil {
		return c.total(), nil
	}
	return gammaScores(c.phi).sum(c.directing(), factors)
}

// laplaceExponent integrates 1 − Π(1 + λᵢu)^(−φ) against the directing measure.
func (c *compound) laplaceExponent(lambda []float64) float64 {
	value, _ := c.directing().Integrate(independentLaplace(lambda, gammaScores(c.phi).exponent))
	return value
}

func (c *compound) product() float64 { return c.common.Moment(2) * c.phi / (1 + c.phi) }

func (c *compound) scatter() float64 { return (c.dim - 1) * c.common.Moment(2) / (1 + c.phi) }

// scatterVariance is exact. The scores' sum of squared deviations is d − 1 times
// a sample variance, whose second moment follows from the Gamma(φ) cumulants φ and 6φ.
func (c *compound) scatterVariance() float64 {
	d, phi := c.dim, c.phi
	scores := (d-1)*(d-1)*6*phi/d + (d*d-1)*phi*phi
	return c.common.Moment(4) * scores / (phi * (phi + 1) * (phi + 2) * (phi + 3))
}
