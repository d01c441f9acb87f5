package audit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// A series is a model's series, as far as its atoms show it.
type rankedSeries struct {
	*series.Representation
	// size is the largest of a jump's coordinates, or their sum. Unless latent, it
	// is the size by which the series ranks its jumps.
	size           func(jump []float64) float64
	summed, latent bool
}

func (c Claim) newSeries() rankedSeries {
	s := rankedSeries{Representation: series.New(c.Model, !c.RemainderRow), size: slices.Max[[]float64]}
	sum := func(jump []float64) float64 { return sumOver(jump, 1) }
	switch {
	case c.Normalize || uneven(c.logCuts(s.Representation, 1)):
		s.latent = true
	case s.ranksBy(s.size):
	case s.ranksBy(sum):
		s.size, s.summed = sum, true
	default:
		s.latent = true
	}
	return s
}

// uneven reports whether some part is cut so far below another that no one size
// would do for both: what is above the higher cut would leave the part untested.
func uneven(logCuts []float64) bool { return slices.Max(logCuts)-slices.Min(logCuts) > math.Log(1e4) }

// ranksBy reports whether a function gives back the size of every part's jumps.
// It tries some, from the ends of the uniforms' range too.
func (s rankedSeries) ranksBy(size func(jump []float64) float64) bool {
	const trials, end = 32, 1e-12
	r := rand.New(rand.NewPCG(1, 2))
	for _, p := range s.Parts {
		uniforms, jump := make([]float64, p.Uniforms()), make([]float64, len(p.Groups[0]))
		if math.IsInf(p.SumBound, 1) || len(uniforms) > 0 && p.Factors != nil {
			return false
		}
		arrival := p.Size.Tail(p.Size.InverseTail(min(1, p.Size.Activity()/2)))
		want := p.Size.InverseTail(arrival)
		for trial := range trials {
			for k := range uniforms {
				uniforms[k] = [...]float64{end, 1 - end, end + r.Float64()*(1-2*end)}[min(trial, 2)]
			}
			if p.Fill(arrival, want, uniforms, jump); !(math.Abs(size(jump)-want) <= 1e-9*want) {
				return false
			}
		}
	}
	return true
}

// hidden returns a bound on the mean number of jumps that cuts at latent sizes
// leave out although one of some coordinates is above x. It is Markov's
// inequality on the best of a few moments.
func (s rankedSeries) hidden(logCuts []float64, counts func(coordinate int) bool) func(x float64) float64 {
	orders := [...]int{1, 2, 4, 8, 16}
	type bound struct {
		effect     float64
		logMoments [len(orders)]float64
	}
	var bounds []bound
	for part, p := range s.Parts {
		logCut := logCuts[part]
		var powers [len(orders)]float64
		for _, group := range p.Groups {
			for place, i := range group {
				for k := range orders {
					if counts(i) {
						powers[k] += math.Pow(p.Factor(place), float64(orders[k]))
					}
				}
			}
		}
		b := bound{effect: p.SumBound * math.Exp(logCut)}
		for k, order := range orders {
			b.logMoments[k] = math.Log(powers[k]) + p.LogMomentBelow(order, logCut)
		}
		if powers[0] > 0 {
			bounds = append(bounds, b)
		}
	}
	return func(x float64) (count float64) {
		for _, b := range bounds {
			least := math.Inf(1)
			for k, logMoment := range b.logMoments {
				if bound := logMoment - float64(orders[k])*math.Log(x); bound < least {
					least = bound
				}
			}
			if !(x >= b.effect) {
				count += math.Exp(least)
			}
		}
		return count
	}
}

// visible returns the least size from floor on at which the jumps that are hidden
// in n draws are well within the noise of those that are seen.
func visible(m crv.Measure, hidden func(float64) float64, floor float64, n int) float64 {
	tooMany := func(x float64) bool {
		tail := m.Tail(x)
		return hidden(x) > min(math.Sqrt(tail/float64(n)), tail/4)/2 && tail > 1e-12
	}
	x := floor
	for _, step := range []float64{100, 1.2} {
		for tooMany(x * step) {
			x *= step
		}
	}
	if tooMany(x) {
		return 1.2 * x
	}
	return x
}
