package posterior

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/posterior/internal/counts"
)

// A massLaw is a fixed mass or, if it has a shape, a gamma variable. Its methods take the number
// of species that were seen, and the Laplace exponent at mass 1.
type massLaw struct{ fixed, shape, rate float64 }

func massOf(model crv.Model) (massLaw, error) {
	if shape, rate, ok := model.RandomMass(); ok {
		return massLaw{shape: shape, rate: rate}, nil
	}
	return massLaw{fixed: model.Mass()}, model.Validate()
}

// logFactor returns log E[massᵏ · e^(−mass·ψ)].
func (m massLaw) logFactor(seen, exponent float64) float64 {
	if m.shape == 0 {
		return seen*math.Log(m.fixed) - m.fixed*exponent
	}
	return special.LogGammaRatio(m.shape, seen) - seen*math.Log(m.rate) - (m.shape+seen)*math.Log1p(exponent/m.rate)
}

// mean returns the posterior mean of the mass.
func (m massLaw) mean(seen, exponent float64) float64 {
	if m.shape == 0 {
		return m.fixed
	}
	return (m.shape + seen) / (m.rate + exponent)
}

// hugeExponent is a Laplace exponent beside which the rate of a mass is nothing. A mass of a small
// shape gives weight to rates far beyond it, where the exponent overflows and the mass underflows.
const hugeExponent = 1e250

// isTinyAt reports whether the mass is random, and the exponent at the rates is huge.
func (m massLaw) isTinyAt(r *counts.Rates) bool { return m.shape > 0 && r.Exponent > hugeExponent }

// logFactorAt is logFactor at rates whose exponent may overflow.
func (m massLaw) logFactorAt(seen float64, r *counts.Rates) float64 {
	if m.isTinyAt(r) {
		return m.logFactor(seen, 0) - (m.shape+seen)*(r.LogExponent()-math.Log(m.rate))
	}
	return m.logFactor(seen, r.Exponent)
}

// meanOf returns the posterior mean of the mass times an integral at mass 1, which may overflow.
func (m massLaw) meanOf(logIntegral, seen float64, r *counts.Rates) float64 {
	if m.isTinyAt(r) {
		return (m.shape + seen) * math.Exp(logIntegral-r.LogExponent())
	}
	return m.mean(seen, r.Exponent) * math.Exp(logIntegral)
}

func (m massLaw) draw(seen, exponent float64, random *rand.Rand) float64 {
	if m.shape == 0 {
		return m.fixed
	}
	const least = 1e-300 // so that the series can be scaled by it
	return max(math.Exp(variate.LogGamma(m.shape+seen, random))/(m.rate+exponent), least)
}
