package cuts

import (
	"cmp"
	"context"
	"fmt"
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
	Methods           []string
	Draws, Workers    int
	// Observations is above 0 for a study of normalised measures.
	Observations int
	Seed         uint64
	Progress     study.Progress
}

// A Way is a method, with what becomes of its remainder.
type Way struct {
	Method Method
	// Drop leaves out the remainder, and does not add its mean.
	Drop bool
}

// ways lists each method with its mean added, and then with its remainder dropped.
var ways = []Way{{Largest, false}, {Largest, true}, {Threshold, false}, {Threshold, true}}

// normalisedWays adds those that are studied only for normalised measures.
var normalisedWays = append(slices.Clone(ways), Way{Sticks, false}, Way{Sticks, true}, Way{Method: Finite})

// ways returns those of the Methods.
func (opt Options) ways() ([]Way, error) {
	all := ways
	if opt.Observations > 0 {
		all = normalisedWays
	}
	for _, name := range opt.Methods {
		if !slices.ContainsFunc(all, func(w Way) bool { return w.Method.name() == name }) {
			return nil, fmt.Errorf("%.40q is not a method of this study: give largest or threshold or, for normalised measures, sticks or finite", name)
		}
	}
	unwanted := func(w Way) bool { return len(opt.Methods) > 0 && !slices.Contains(opt.Methods, w.Method.name()) }
	return slices.DeleteFunc(slices.Clone(all), unwanted), nil
}

// ranked returns the method of one of the ways of a study of totals.
func (w Way) ranked() rankedMethod { return w.Method.(rankedMethod) }

// A Cut is one way to truncate at one level, while its error is being found. The values
// are those of its Point, with NaN for one that is not known.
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
	return Cut{
		Way: way, Level: level, Jumps: none, Exact: none, Simulated: none, Low: none, High: none,
		Empirical: none, Notice: none, Verdict: verdict.Inconclusive,
	}
}

// Study returns the grid of each way, and then the level that each needs.
func Study(ctx context.Context, model crv.Model, opt Options) ([]Point, error) {
	cuts, err := exactCuts(ctx, model, opt)
	if err != nil {
		return nil, err
	}
	if err := simulate(ctx, model, cuts, opt); err != nil {
		return nil, err
	}
	points, unit := make([]Point, len(cuts)), unitOf(model, opt)
	for i := range cuts {
		points[i] = cuts[i].point(unit, opt)
	}
	return points, nil
}

// defaultJumps ends a grid if no level meets the tolerance.
const defaultJumps = 1000

// exactCuts is Study without the simulation.
func exactCuts(ctx context.Context, model crv.Model, opt Options) ([]Cut, error) {
	ways, err := opt.ways()
	if err != nil {
		return nil, err
	}
	series := series.New(model, false)
	f, err := newFormula(ctx, model, series, opt)
	if err != nil {
		return nil, err
	}
	t := table{f, series}
	needs := make([]Cut, len(ways))
	errNeeds := study.Each(ctx, len(ways), opt.Workers, nil, func(w int) error {
		needs[w] = t.needed(ways[w], opt.Tolerance)
		return nil
	})
	var grid []Cut
	for _, way := range ways {
		// Both remainders share the grid of the lesser need: dropping can take 1e21 jumps.
		least := math.Inf(1)
		for _, need := range needs {
			if need.Method == way.Method && need.Jumps < least {
				least = need.Jumps
			}
		}
		if !(least > 0 && least < math.Inf(1)) {
			least = defaultJumps
		}
		for _, level := range way.Method.grid(opt, least, series.Sizes) {
			grid = append(grid, newCut(way, level))
		}
	}
	errGrid := study.Each(ctx, len(grid), opt.Workers, nil, func(i int) error {
		grid[i] = t.at(grid[i].Way, grid[i].Level)
		return nil
	})
	return append(grid, needs...), cmp.Or(errNeeds, errGrid)
}

// A table makes the cuts of one model.
type table struct {
	formula
	series *series.Representation
}

func (t table) at(way Way, level float64) Cut {
	c := newCut(way, level)
	c.Jumps = way.Method.jumps(t.series, level)
	if err := t.fill(&c); err != nil {
		c.Note = err.Error()
	}
	return c
}

// needed returns the level that meets the tolerance.
func (t table) needed(way Way, tolerance float64) Cut {
	level, err := t.levelFor(way, tolerance)
	c := newCut(way, math.NaN())
	if err != nil {
		c.Note = err.Error()
	} else {
		c = t.at(way, way.Method.rounded(level))
	}
	c.Needed = true
	return c
}
