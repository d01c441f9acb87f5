package cuts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// The size of the simulation when the number of draws is not given.
const (
	budget     = 3e8 // in sim's unit of work: a few seconds
	leastDraws = 200 // fewer give margins that show nothing
	mostDraws  = 500_000
	// The margin of a share is at least 45 over the number of draws.
	leastShareDraws = 10_000
)

// A simulation draws several cuts from one series of jumps.
type simulation struct {
	opt    Options
	series *series.Representation
	cuts   []*Cut
	nested *nested
	draws  int
}

// simulate fills in the simulated values, or says in each cut's note why not.
func simulate(ctx context.Context, model crv.Model, all []Cut, opt Options) error {
	if opt.Observations == 0 {
		return simulateRanked(ctx, model, all, opt)
	}
	// Two simulations share the significance level.
	ranked, sticks := opt, opt
	ranked.Level, ranked.Progress = opt.Level/2, opt.Progress.Stage(0, 2)
	sticks.Level, sticks.Progress = opt.Level/2, opt.Progress.Stage(1, 2)
	if err := simulateRanked(ctx, model, all, ranked); err != nil {
		return err
	}
	return simulateSticks(ctx, model, all, sticks)
}

func simulateRanked(ctx context.Context, model crv.Model, all []Cut, opt Options) error {
	s := &simulation{opt: opt, series: series.New(model, false), cuts: worthSimulating(all, Largest, Threshold)}
	err := s.fitBudget(budget/study.Effort(model), func() (work float64, err error) {
		s.nested, err = newNested(model, s.cuts, s.referenceJumps(), opt)
		if err != nil {
			return 0, err
		}
		return s.nested.schedule.Work, nil
	})
	if err != nil || len(s.cuts) == 0 {
		return cmp.Or(err, ctx.Err())
	}
	if opt.Observations > 0 {
		return s.testShares(ctx)
	}
	if err := s.testErrors(ctx, newNoise(model)); err != nil {
		return err
	}
	return s.measureDistances(ctx)
}

// worthSimulating lists the cuts of some methods by their number of jumps. A level that the
// tolerance needs may lie far past the grid, and must not take all the draws.
func worthSimulating(all []Cut, methods ...Method) (cuts []*Cut) {
	deepest := 0.0 // of the grid, which comes first
	for i := range all {
		switch c := &all[i]; {
		case !slices.Contains(methods, c.Method):
		case c.Note != "": // it says why not
		case math.IsInf(c.Jumps, 1) || c.Needed && c.Jumps > 2*deepest:
			c.Note = "a level far past the grid is not simulated"
		default:
			cuts = append(cuts, c)
			if !c.Needed {
				deepest = max(deepest, c.Jumps)
			}
		}
	}
	slices.SortStableFunc(cuts, func(a, b *Cut) int { return cmp.Compare(a.Jumps, b.Jumps) })
	return cuts
}

// fitBudget sets the number of draws. Unless that number is given, it gives up the deepest cuts until the
// rest can be drawn often enough. prepare makes the sampler of the present cuts, and returns the work of a draw.
func (s *simulation) fitBudget(budget float64, prepare func() (work float64, err error)) error {
	least := leastDraws
	if s.opt.Observations > 0 {
		least = leastShareDraws
	}
	for ; len(s.cuts) > 0; s.cuts = s.cuts[:len(s.cuts)-1] {
		work, err := prepare()
		if s.opt.Draws > 0 {
			s.draws = s.opt.Draws
			return err
		}
		deepest := s.cuts[len(s.cuts)-1]
		if err != nil {
			deepest.Note = "not simulated: " + err.Error()
			continue
		}
		s.draws = int(min(budget/work, mostDraws))
		if s.draws >= least {
			return nil
		}
		deepest.Note = "so many jumps are simulated only if the number of draws is given"
	}
	return nil
}

// referenceJumps returns the expected number of jumps in the reference draw. What the
// reference lacks is allowed for by formula, so it should be a small part of any
// error that is put to the test, as far as that comes cheap.
func (s *simulation) referenceJumps() float64 {
	const (
		lacking = 0.1 // of the least root mean squared error
		longest = 8   // times the jumps of the deepest cut
	)
	least := slices.MinFunc(s.cuts, func(a, b *Cut) int { return cmp.Compare(a.Exact, b.Exact) }).Exact
	if s.opt.Observations > 0 {
		return referenceJumpsForShares(s.cuts[len(s.cuts)-1], lacking*lacking*least)
	}
	enough := s.series.Sizes.TailAtLog(s.series.LogThreshold(math.Log(lacking * least * s.series.Spread())))
	return min(enough, longest*s.cuts[len(s.cuts)-1].Jumps)
}
