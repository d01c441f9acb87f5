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

// Compound returns the compound vector of Griffin and Leisen (2017): a jump is
// u times dim independent Gamma(φ) scores, with u from the directing density
//
//	Γ(φ) / (Γ(σ+φ) Γ(1−σ)) · u^(−1−σ) (1−u)^(σ+φ−1).
//
// The marginal must be Gamma, or GenGamma with rate > 0 and σ > −φ. The
// correlation is φ/(1+φ).
func Compound(marginal Measure, dim int, phi float64) (Model, error) {
	if err := compoundParameter.check(phi); err != nil {
		return Model{}, err
	}
	t := marginal.tempered
	if t == nil || t.rate == 0 {
		return Model{}, errors.New("a compound vector needs a gamma or gengamma marginal with a rate above 0")
	}
	if phi < leastPhi(marginal) {
		return Model{}, fmt.Errorf("phi = %g is out of range: with sigma = %g it must be at least %g", phi, t.sigma, leastPhi(marginal))
	}
	return newModel(fmt.Sprintf("compound:d=%d,%s", dim, compoundParameter.setting(phi)), marginal, dim, func() dependence {
		c := &compound{temperedStable: *t, marginal: marginal, dim: float64(dim), phi: phi}
		c.directing = unitMeanBeta(t.sigma, t.sigma+phi).Times(math.Pow(t.rate, t.sigma) / phi).Stretched(1 / t.rate)
		c.sum, c.part = sync.OnceValue(c.sumMeasure), sync.OnceValue(c.newPart)
		return c
	})
}

func leastPhi(marginal Measure) float64 {
	if marginal.tempered == nil {
		return compoundParameter.low
	}
	return compoundParameter.low + max(0, -marginal.tempered.sigma)
}

// In a compound vector a jump is its sum times Dirichlet(φ, …, φ) shares,
// which are independent of the sum.
type compound struct {
	temperedStable
	dim, phi            float64
	marginal, directing Measure
	sum                 func() Measure
	part                func() Part
}

// shareMoment is the k-th moment of one share.
func (c *compound) shareMoment(k int) float64 {
	moment := 1.0
	for i := range k {
		moment *= (c.phi + float64(i)) / (c.dim*c.phi + float64(i))
	}
	return moment
}

func (c *compound) sumMeasure() Measure {
	logDensity, accuracy := dirichlet.SumDensity(c.dim, c.phi, c.sigma)
	s := &shape{
		density: cumul.Density{Log: logDensity, Floor: 1e-60, Noise: accuracy},
		moment: func(order int) float64 {
			return math.Gamma(float64(order)-c.sigma) / math.Gamma(1-c.sigma) / c.shareMoment(order)
		},
	}
	return newMeasure(s.tabulated(), math.Pow(c.rate, c.sigma), 1/c.rate)
}

func (c *compound) newPart() Part {
	shares, sum := dirichlet.NewShares(c.phi), c.sum()
	part := splitPart(sum, int(c.dim), 1, &splitter{
		uniforms: int(c.dim),
		fill:     func(_, size float64, uniforms, jump []float64) { shares.Split(size, uniforms, jump) },
		fillLog:  func(_, logSize float64, uniforms, logJump []float64) { shares.SplitLog(logSize, uniforms, logJump) },
		logMomentBelow: func(k int, logSize float64) float64 {
			return sum.LogMomentBelow(k, logSize) + math.Log(c.shareMoment(k))
		},
	})
	part.ExactReach = true
	return part
}

func (c *compound) parts() []Part           { return []Part{c.part()} }
func (c *compound) total() (Measure, error) { return c.sum(), nil }

// laplaceExponent integrates 1 − Π(1 + λᵢu)^(−φ) against the directing measure.
func (c *compound) laplaceExponent(lambda []float64) float64 {
	rates, counts := distinct(lambda)
	value, _ := c.directing.Integrate(func(u float64) float64 {
		exponent := 0.0
		for i, rate := range rates {
			exponent += counts[i] * math.Log1p(rate*u)
		}
		return -math.Expm1(-c.phi * exponent)
	})
	return value
}

// distinct returns the positive values in order of appearance, and how often each occurs.
func distinct(all []float64) (values, counts []float64) {
	place := map[float64]int{}
	for _, v := range all {
		if v == 0 {
			continue
		}
		if _, seen := place[v]; !seen {
			place[v] = len(values)
			values, counts = append(values, v), append(counts, 0)
		}
		counts[place[v]]++
	}
	return values, counts
}

func (c *compound) covariance(_, _ int) float64 { return c.marginal.Moment(2) * c.phi / (1 + c.phi) }

func (c *compound) scatter() float64 { return (c.dim - 1) * c.marginal.Moment(2) / (1 + c.phi) }

// scatterVariance is exact. The scores' sum of squared deviations is d − 1 times
// a sample variance, whose second moment follows from the Gamma(φ) cumulants φ and 6φ.
func (c *compound) scatterVariance() float64 {
	d, phi := c.dim, c.phi
	scores := (d-1)*(d-1)*6*phi/d + (d*d-1)*phi*phi
	return c.marginal.Moment(4) * scores / (phi * (phi + 1) * (phi + 2) * (phi + 3))
}
