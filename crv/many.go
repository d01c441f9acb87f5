package crv

import (
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/variate"
)

// A manyFiller is a kernel's quick way to make a jump for each size.
type manyFiller func(sizes, uniforms []float64, source rand.Source, jumps []float64)

// FillMany makes a jump for each size, one after the other in jumps, with the law
// that Fill gives it, and several times as fast for the built-in kernels. It takes
// Uniforms numbers for each jump, and may draw more from the source.
func (p *Part) FillMany(arrivals, sizes, uniforms []float64, source rand.Source, jumps []float64) {
	places, each := len(p.Groups[0]), p.Uniforms()
	if p.series.fillMany == nil {
		for k, size := range sizes {
			p.Fill(arrivals[k], size, uniforms[k*each:][:each], jumps[k*places:][:places])
		}
		return
	}
	p.series.fillMany(sizes, uniforms, source, jumps)
	for at := 0; p.Factors != nil && at < len(sizes)*places; at += places {
		for place, factor := range p.Factors {
			jumps[at+place] *= factor
		}
	}
}

func (k scoring) fillMany(sizes, uniforms []float64, _ rand.Source, jumps []float64) {
	k.scores.inverse().ManyQuantiles(jumps, uniforms)
	for i, size := range sizes {
		variate.Scale(jumps[i*k.dim:][:k.dim], size)
	}
}

func (t thinning) fillMany(sizes, uniforms []float64, _ rand.Source, jumps []float64) {
	dim := len(t.first)
	for i, size := range sizes {
		t.choose(0, size, uniforms[i*dim:], jumps[i*dim:][:dim])
	}
}

// fillMany draws by rejection: inverting a gamma law of a new shape takes a hundred times as long.
func (g gammaMasses) fillMany(sizes, uniforms []float64, source rand.Source, jumps []float64) {
	random := rand.New(source)
	for i, size := range sizes {
		variate.Gammas(g.alpha*size, uniforms[i*g.dim:], random, jumps[i*g.dim:][:g.dim])
	}
}
