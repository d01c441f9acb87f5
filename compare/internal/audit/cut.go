package audit

import (
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// cutByHand reports whether the claim has a cut of its own that may be coarser than the default.
func (c Claim) cutByHand() bool {
	return c.Truncation.Jumps > 0 || c.Truncation.Threshold > 0 || c.hasSticks() || c.Truncation.Tolerance > sim.DefaultTolerance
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
// all its jumps. If they are cut by count, that fails with chance cutAlpha times the level.
func (c Claim) logCuts(s *series.Representation, count int) []float64 {
	return series.Truncation(c.Truncation).Approximation().LogThresholds(s, cutAlpha*c.Level/float64(count))
}
