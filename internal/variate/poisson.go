package variate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Poisson is the quantile function of a Poisson law. It is safe for concurrent use.
type Poisson struct {
	least int
	cdf   []float64 // from least on
	guide []int32   // guide[g] is where to start searching for u ≥ g/len(guide)
}

// NewPoisson returns the quantile function for a finite mean ≥ 0.
func NewPoisson(mean float64) *Poisson {
	// Less than 1e-18 of the law lies outside this window.
	reach := 9*math.Sqrt(mean) + 30
	p := &Poisson{least: int(max(mean-reach, 0))}
	weights := make([]float64, int(mean+reach)-p.least)
	mode := int(mean) - p.least
	weights[mode] = 1
	for i := mode + 1; i < len(weights); i++ {
		weights[i] = weights[i-1] * mean / float64(p.least+i)
	}
	for i := mode; i > 0; i-- {
		weights[i-1] = weights[i] * float64(p.least+i) / mean
	}
	p.cdf = floats.CumSum(weights, weights)
	total := p.cdf[len(p.cdf)-1]
	for i := range p.cdf {
		p.cdf[i] /= total
	}
	p.guide = make([]int32, 4*len(p.cdf))
	i := int32(0)
	for g := range p.guide {
		for p.cdf[i] < float64(g)/float64(len(p.guide)) {
			i++
		}
		p.guide[g] = i
	}
	return p
}

// Quantile returns the quantile at u in (0, 1).
func (p *Poisson) Quantile(u float64) int {
	i := int(p.guide[min(int(u*float64(len(p.guide))), len(p.guide)-1)])
	for p.cdf[i] < u {
		i++
	}
	return p.least + i
}
