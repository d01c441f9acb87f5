package audit

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// cutByHand reports whether the claim has a cut of its own that may be coarser than the default.
func (c Claim) cutByHand() bool {
	return c.Truncation.Jumps > 0 || c.Truncation.Threshold > 0 || c.Truncation.Tolerance > sim.DefaultTolerance
}

// cheapest returns the options of the reference draws. Unless the cut is by hand,
// any sampler that meets the default tolerance will do.
func (c Claim) cheapest() sim.Options {
	opt := c.Options
	if !c.cutByHand() {
		opt.Truncation, opt.RemainderRow = sim.Truncation{Mean: c.Atoms}, c.Atoms
	}
	return opt
}

// logCuts returns, for each part, the log of a size above which so many series hold
// all its jumps. If they are cut by count, that fails with the cut's share of the level.
func (c Claim) logCuts(series *series.Representation, count int) []float64 {
	t := c.Truncation
	logCut := math.Log(t.Threshold)
	if t.Jumps > 0 {
		logCut = series.Sizes.LogInverseTail(earliest(float64(t.Jumps), cutAlpha*c.Level/float64(count)))
	} else if t.Threshold == 0 {
		return series.LogThresholds(cmp.Or(t.Tolerance, sim.DefaultTolerance), false)
	}
	return slices.Repeat([]float64{logCut}, len(series.Parts))
}

// earliest returns a time before which the n-th arrival of a Poisson process
// comes with at most the given chance, by Chernoff's bound.
func earliest(n, chance float64) float64 {
	excess := func(logShare float64) float64 { return n*(logShare-math.Expm1(logShare)) - math.Log(chance) }
	return n * math.Exp(roots.Crossing(excess, -1, -700, 0))
}
