package cuts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
)

// Options are those of compare.TruncationOptions, checked, with the grids in increasing order.
type Options struct {
	Tolerance, Level  float64
	Jumps, Thresholds []float64
	Draws, Workers    int
	Seed              uint64
	Progress          study.Progress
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
	Needed                                 bool
	Exact, Simulated, Low, High, Empirical float64
	Draws                                  int
	Verdict                                verdict.Verdict
	Note                                   string

	meanSquared float64
}

func newCut(way Way, level float64) Cut {
	none := math.NaN()
	return Cut{Way: way, Level: level, Jumps: none, Exact: none, Simulated: none, Low: none, High: none, Empirical: none, Verdict: verdict.Inconclusive}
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
	added, errAdded := analytic.NewTruncation(model, false)
	dropped, errDropped := analytic.NewTruncation(model, true)
	if err := cmp.Or(errAdded, errDropped); err != nil {
		return nil, err
	}
	f := formulas{false: added, true: dropped}
	needs := make([]Cut, len(ways))
	errNeeds := study.Each(ctx, len(ways), opt.Workers, nil, func(w int) error {
		needs[w] = f.needed(ways[w], opt.Tolerance)
		return nil
	})
	var grid []Cut
	for w, way := range ways {
		// Both remainders share the grid of the mean added: dropping can need 1e21 jumps.
		for _, level := range opt.levels(way, needs[w-w%2].Jumps, added.ThresholdKeeping) {
			grid = append(grid, newCut(way, level))
		}
	}
	errGrid := study.Each(ctx, len(grid), opt.Workers, nil, func(i int) error {
		f.fill(&grid[i])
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
	switch {
	case !way.Threshold && len(jumps) > 0:
		return jumps
	case !way.Threshold:
		return study.Steps(study.Fine, 1, max(1.2*needed, 3), points)
	case len(opt.Thresholds) > 0:
		thresholds := slices.Clone(opt.Thresholds)
		slices.Reverse(thresholds)
		return thresholds
	case len(jumps) == 0:
		jumps = study.Steps(study.Fine, 0, needed, points)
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

// formulas give the exact errors, by Way.Drop.
type formulas map[bool]analytic.Truncation

func (f formulas) fill(c *Cut) {
	errorAt := f[c.Drop].Largest
	if c.Threshold {
		errorAt = f[c.Drop].Above
	}
	exact, err := errorAt(c.Level)
	if err != nil {
		c.Jumps, c.Note = c.Level, err.Error()
		return
	}
	c.Jumps, c.Exact, c.meanSquared = exact.Jumps, exact.Relative, exact.MeanSquared
	if math.IsInf(c.Exact, 1) {
		c.Note = "the mean squared error is infinite"
	}
}

// needed returns the level that meets the tolerance. A threshold is rounded down to three digits.
func (f formulas) needed(way Way, tolerance float64) Cut {
	levelFor := f[way.Drop].JumpsFor
	if way.Threshold {
		levelFor = f[way.Drop].ThresholdFor
	}
	c := newCut(way, math.NaN())
	c.Needed = true
	level, err := levelFor(tolerance)
	if err != nil {
		c.Note = err.Error()
		return c
	}
	if c.Level = level; way.Threshold {
		power := int(math.Floor(math.Log10(level))) - 2
		c.Level = study.Decimal(math.Floor(level/math.Pow10(power)), power)
	}
	f.fill(&c)
	return c
}
