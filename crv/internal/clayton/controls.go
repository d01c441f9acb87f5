package clayton

import (
	"context"
	"math"
)

// controls are the control variates of the sampled tail: the integrals
// ∫ (1 − e^(−λΣsᵢ))² dν = 2ψ(λ) − ψ(2λ), for λ doubling from a first rate. The Laplace
// exponent ψ gives them exactly, and together they nearly fix the tail of the sum.
type controls struct {
	firstRate float64
	exact     []float64
	// The rule for one shape is centred at this logit of U(largest)/total.
	centre float64
}

func (c *Copula) newControls(ctx context.Context) (controls, error) {
	d, typical := float64(c.dim), c.typicalSize()
	correlation := 1.0
	if second := c.marginal.Moment(2); !math.IsInf(second, 1) {
		correlation = c.Covariance() / second
	}
	typicalSum := typical * (1 + (d-1)*correlation)
	v := controls{firstRate: 1 / (8 * typicalSum)}
	v.centre = -math.Log(1/c.marginal.Tail(typical) - 1/c.total)
	exponents := make([]float64, int(math.Log2(128*typicalSum/typical))+2)
	err := inParallel(ctx, len(exponents), func(k int) {
		exponents[k] = c.LaplaceExponent([]float64{math.Ldexp(v.firstRate, k)}, []float64{d})
	})
	for k, next := range exponents[1:] {
		v.exact = append(v.exact, 2*exponents[k]-next)
	}
	return v, err
}

// measure fills relative with the controls' values on the jumps of one shape, over
// their exact values. Its trapezoid rule has a uniform offset, so it has no bias.
func (v *controls) measure(c *Copula, ratios []float64, offset float64, relative []float64) {
	const step, nodes = 0.1, 66
	for i := range nodes {
		stretch := math.Exp(step * (float64(i-nodes/2) + offset))
		tail := 1 / (1/c.total + math.Exp(1/stretch-stretch-v.centre))
		weight := step * (stretch + 1/stretch) * tail * (1 - tail/c.total)
		hit := -math.Expm1(-v.firstRate * c.sumAt(ratios, tail))
		for k := range relative {
			relative[k] += weight * hit * hit
			hit *= 2 - hit
		}
	}
	for k, exact := range v.exact {
		relative[k] /= exact
	}
}
