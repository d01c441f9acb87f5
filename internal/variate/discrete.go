package variate

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

// Discrete is the quantile function of a law on consecutive integers. It is safe for
// concurrent use.
type Discrete struct {
	least   int
	cdf     []float64 // from least on
	guide   []int32   // guide[g] is where to start searching for u ≥ g/entries
	entries float64   // a power of two
}

// NewPoisson returns the Poisson law of a finite mean ≥ 0.
func NewPoisson(mean float64) *Discrete {
	// Less than 1e-18 of the law lies outside this window.
	halfWidth := 9*math.Sqrt(mean) + 30
	least := int(max(mean-halfWidth, 0))
	weights := make([]float64, int(mean+halfWidth)-least)
	mode := int(mean) - least
	weights[mode] = 1
	for i := mode + 1; i < len(weights); i++ {
		weights[i] = weights[i-1] * mean / float64(least+i)
	}
	for i := mode; i > 0; i-- {
		weights[i-1] = weights[i] * float64(least+i) / mean
	}
	return NewDiscrete(least, weights)
}

// NewDiscrete returns the law with chances in proportion to the weights, which it
// takes over, from the integer least on.
func NewDiscrete(least int, weights []float64) *Discrete {
	p := &Discrete{least: least, cdf: floats.CumSum(weights, weights)}
	total := p.cdf[len(p.cdf)-1]
	for i := range p.cdf {
		p.cdf[i] /= total
	}
	p.guide = make([]int32, max(4<<bits.Len(uint(len(p.cdf))), 512))
	p.entries = float64(len(p.guide))
	i := int32(0)
	for g := range p.guide {
		for p.cdf[i] < float64(g)/p.entries {
			i++
		}
		p.guide[g] = i
	}
	return p
}

// Quantile returns the quantile at u in (0, 1).
func (p *Discrete) Quantile(u float64) int {
	i := int(p.guide[int(u*p.entries)])
	for p.cdf[i] < u {
		i++
	}
	return p.least + i
}
