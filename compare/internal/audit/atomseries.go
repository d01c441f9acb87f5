package audit

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/slice"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// A rankedSeries is a law's series representation, as far as its atoms show it. A law with
// no Lévy measure has no Representation, and its sizes count as latent.
type rankedSeries struct {
	*series.Representation
	// size is the largest of a jump's coordinates, or their sum. Unless latent, it
	// is the size by which the series ranks its jumps.
	size           func(jump []float64) float64
	summed, latent bool
}

func (c Claim) newSeries() rankedSeries {
	s := rankedSeries{size: slices.Max[[]float64], latent: true}
	if !c.hasLevyMeasure() {
		return s
	}
	s.Representation = series.New(c.model(), !c.RemainderRow)
	if c.Normalize || c.hasSticks() || uneven(c.logCuts(s.Representation, 1)) {
		return s
	}
	byMax, bySum := true, true
	for i := range s.Parts {
		isMax, isSum := visibleSize(&s.Parts[i])
		byMax, bySum = byMax && isMax, bySum && isSum
	}
	s.latent = !byMax && !bySum
	if bySum && !byMax {
		s.size, s.summed = slice.Sum, true
	}
	return s
}

// uneven reports whether some part is cut so far below another that no one size
// would do for both: what is above the higher cut would leave the part untested.
func uneven(logCuts []float64) bool { return slices.Max(logCuts)-slices.Min(logCuts) > math.Log(1e4) }

// visibleSize reports whether the size of a part's jump is its largest coordinate, and whether it is their sum.
func visibleSize(p *series.Part) (isMax, isSum bool) {
	_, isMax = p.Kernel.(kernel.RankedByMax)
	_, isSum = p.Kernel.(kernel.RankedBySum)
	switch {
	case p.Factors != nil: // only on a ray is the largest coordinate always in the same place
		return p.OnRay() && slices.Max(p.Factors) == 1, false
	case p.Places() == 1:
		return isMax || isSum, isMax || isSum
	}
	return isMax, isSum
}

// hidden returns a bound on the mean number of jumps that cuts at latent sizes
// leave out although one of some coordinates is above x. It is Markov's
// inequality on the best of a few moments.
func (s rankedSeries) hidden(logCuts []float64, counts func(coordinate int) bool) func(x float64) float64 {
	orders := [...]int{1, 2, 4, 8, 16}
	type bound struct {
		largest    float64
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
		b := bound{largest: p.SumBound * math.Exp(logCut)}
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
			if !(x >= b.largest) {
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
