package cuts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/share"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/verdict"
)

// Options are those of compare.TruncationOptions, checked, with the grids in increasing order.
type Options struct {
	Tolerance, Level  float64
	Jumps, Thresholds []float64
	Draws, Workers    int
	// Observations is above 0 for a study of normalised measures.
	Observations int
	Seed         uint64
	Progress     study.Progress
}

// A Way is one of the four ways to truncate.
type Way struct {
	// Threshold keeps the jumps above a size, and not a number of the largest.
	Threshold bool
	// Drop leaves out the remainder, and does not add its mean.
	Drop bool
}

var ways = []Way{{false, false}, {false, true}, {true, false}, {true, true}}

// A Cut is one way to truncate at one level, and what is known of its error.
// compare.TruncationPoint describes the values.
type Cut struct {
	Way
	// Level is the number of jumps, or the threshold.
	Level, Jumps float64
	// Needed marks the level that meets the tolerance.
	Needed                                         bool
	Exact, Simulated, Low, High, Empirical, Notice float64
	Draws                                          int
	Verdict                                        verdict.Verdict
	Note                                           string

	meanSquared float64
	coordinate  *share.Coordinate // the one that loses the largest share
}

func newCut(way Way, level float64) Cut {
	none := math.NaN()
	return Cut{Way: way, Level: level, Jumps: none, Exact: none, Simulated: none, Low: none, High: none, Empirical: none, Notice: none, Verdict: verdict.Inconclusive}
}

// Study returns the grid of each of the four ways, and then the level that each needs.
func Study(ctx context.Context, model crv.Model, opt Options) ([]Cut, error) {
	cuts, err := exactCuts(ctx, model, opt)
	if err != nil {
		return nil, err
	}
	return cuts, simulate(ctx, model, cuts, opt)
}

// exactCuts is Study without the simulation.
func exactCuts(ctx context.Context, model crv.Model, opt Options) ([]Cut, error) {
	series := series.New(model, false)
	f, err := newFormula(model, series, opt)
	if err != nil {
		return nil, err
	}
	t := table{f, series.Sizes}
	needs := make([]Cut, len(ways))
	errNeeds := study.Each(ctx, len(ways), opt.Workers, nil, func(w int) error {
		needs[w] = t.needed(ways[w], opt.Tolerance)
		return nil
	})
	var grid []Cut
	for w, way := range ways {
		// Both remainders share the grid of the lesser need: dropping can take 1e21 jumps.
		least := needs[w].Jumps
		if other := needs[w^1].Jumps; other < least || math.IsNaN(least) {
			least = other
		}
		for _, level := range opt.levels(way, least, series.Sizes.InverseTail) {
			grid = append(grid, newCut(way, level))
		}
	}
	errGrid := study.Each(ctx, len(grid), opt.Workers, nil, func(i int) error {
		grid[i] = t.at(grid[i].Way, grid[i].Level)
		return nil
	})
	return append(grid, needs...), cmp.Or(errNeeds, errGrid)
}

// levels returns the grid of one way, from few jumps to many. By default it ends
// just past the number of jumps needed.
func (opt Options) levels(way Way, needed float64, thresholdKeeping func(jumps float64) float64) []float64 {
	const points = 10
	jumps := opt.Jumps
	if !(needed > 0 && needed < math.Inf(1)) {
		needed = 1000
	}
	digits := study.Fine
	if opt.Observations > 0 && needed > 300 { // a share is put to the test only where many draws are cheap
		digits = study.Coarse
	}
	switch {
	case !way.Threshold && len(jumps) > 0:
		return jumps
	case !way.Threshold:
		return study.Steps(digits, 1, max(1.2*needed, 3), points)
	case len(opt.Thresholds) > 0:
		thresholds := slices.Clone(opt.Thresholds)
		slices.Reverse(thresholds)
		return thresholds
	case len(jumps) == 0:
		jumps = study.Steps(digits, 0, needed, points)
	}
	var thresholds []float64
	for _, n := range jumps {
		// There is none if it underflows, or if the model has too few jumps.
		if threshold := thresholdKeeping(n); threshold > 1e-300 && threshold < 1e300 {
			thresholds = append(thresholds, threshold)
		}
	}
	return slices.Compact(thresholds)
}

// A table makes the cuts of one model.
type table struct {
	formula
	sizes crv.Measure
}

func (t table) at(way Way, level float64) Cut {
	c := newCut(way, level)
	if c.Jumps = level; way.Threshold {
		c.Jumps = t.sizes.Tail(level)
	}
	if err := t.fill(&c); err != nil {
		c.Note = err.Error()
	}
	return c
}

// needed returns the level that meets the tolerance. A threshold is rounded down to three digits.
func (t table) needed(way Way, tolerance float64) Cut {
	level, err := t.levelFor(way, tolerance)
	c := newCut(way, math.NaN())
	switch {
	case err != nil:
		c.Note = err.Error()
	case way.Threshold:
		power := int(math.Floor(math.Log10(level))) - 2
		c = t.at(way, study.Decimal(math.Floor(level/math.Pow10(power)), power))
	default:
		c = t.at(way, level)
	}
	c.Needed = true
	return c
}
