package crv

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// A scoreFiller is a kernel's quick way to do FillScores.
type scoreFiller func(sizes, uniforms []float64, source rand.Source, scores []float64)

// FillScores makes a jump for each size, with the law that Fill gives it, and several
// times as fast for the built-in kernels. It leaves the last products to the caller:
// with n places, place j of jump k is sizes[k]·scores[k·n+j]·Factor(j), where the
// sizes may have changed. It takes Uniforms numbers for each jump, which it may
// overwrite, and may draw more from the source.
func (p *Part) FillScores(arrivals, sizes, uniforms []float64, source rand.Source, scores []float64) {
	if p.series.fillScores != nil {
		p.series.fillScores(sizes, uniforms, source, scores)
		return
	}
	places, each := len(p.Groups[0]), p.Uniforms()
	for k, size := range sizes {
		p.spread(p.series.fill, arrivals[k], size, uniforms[k*each:][:each], scores[k*places:][:places])
		sizes[k] = 1
	}
}

func (k scoring) fillScores(_, uniforms []float64, _ rand.Source, scores []float64) {
	k.scores.inverse().ManyQuantiles(scores, uniforms)
}

// patternPlaces is the most places whose sets of keepers are listed.
const patternPlaces = 8

func (t thinning) scoreFiller() scoreFiller {
	dim := len(t.first)
	if dim > patternPlaces {
		return t.fillFreely
	}
	// One uniform number chooses among the sets of keepers, given by their bits.
	weights, patterns := make([]float64, 1<<dim), make([][patternPlaces]float64, 1<<dim)
	for set := 1; set < len(weights); set++ {
		keepers := float64(bits.OnesCount(uint(set)))
		weights[set] = math.Pow(t.keep, keepers-1) * math.Pow(1-t.keep, float64(dim)-keepers)
		for place := range dim {
			patterns[set][place] = float64(set >> place & 1)
		}
	}
	sets := variate.NewDiscrete(0, weights)
	return func(sizes, uniforms []float64, _ rand.Source, scores []float64) {
		for k, u := range uniforms[:len(sizes)] {
			if pattern, rest := patterns[sets.Quantile(u)], scores[k*dim:]; len(rest) >= patternPlaces {
				*(*[patternPlaces]float64)(rest) = pattern // the next jump overwrites the surplus
			} else {
				copy(rest, pattern[:])
			}
		}
	}
}

// fillFreely lets every place choose for itself, and draws again the jumps that none keeps.
func (t thinning) fillFreely(_, uniforms []float64, _ rand.Source, scores []float64) {
	vec.Below(scores, uniforms, t.keep)
	for dim, at := len(t.first), 0; at < len(scores) && t.some < 1; at += dim {
		if jump, own := scores[at:at+dim], uniforms[at:at+dim]; !slices.Contains(jump, 1) {
			for i, u := range own {
				own[i] = (u - t.keep) / (1 - t.keep) // uniform again
			}
			t.Fill(1, own, jump)
		}
	}
}

// fillScores draws by rejection: inverting a gamma law of a new shape takes a hundred times as long.
func (g gammaMasses) fillScores(sizes, uniforms []float64, source rand.Source, scores []float64) {
	random := rand.New(source)
	for k, size := range sizes {
		for i := k * g.dim; i < (k+1)*g.dim; i++ {
			scores[i] = variate.Gamma(g.alpha*size, uniforms[i], random)
		}
		sizes[k] = 1
	}
}
