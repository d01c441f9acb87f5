// Package converge is the engine of the convergence study. It replicates four
// estimates at growing sizes: see compare.StudyConvergence.
package converge

import (
	"context"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// The names of the series.
const (
	Independent = "independent"
	Coupled     = "coupled"
	Pooled      = "index"
	Limit       = "limit"
)

// Options are those of compare.ConvergenceOptions, checked, with the grids in increasing order.
type Options struct {
	Draws, Pooled, Radii []float64
	Replicates, Workers  int
	Seed                 uint64
	Progress             study.Progress
}

// Study returns the points of the four series. The model must have a finite variance.
func Study(ctx context.Context, model crv.Model, opt Options) ([]Point, error) {
	bounds, err := analytic.Distance(ctx, model, model.Comonotone(), 2)
	if err != nil {
		return nil, err
	}
	s := &engine{model: model, opt: opt, bounds: bounds}
	all, err := s.distances(ctx)
	if err != nil {
		return nil, err
	}
	if model.IsComonotone() {
		const why = "the model is its own comonotone vector, so there is nothing to estimate"
		return append(all, skipped(why, Coupled, Pooled, Limit)...), nil
	}
	for _, series := range []func(context.Context) ([]Point, error){s.pooledIndex, s.finiteLimit} {
		more, err := series(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// An engine holds what the four series share.
type engine struct {
	model  crv.Model
	opt    Options
	bounds analytic.DistanceResult
}

// stage returns the progress of one of the study's three parts.
func (s *engine) stage(part int) study.Progress {
	if s.model.IsComonotone() {
		return s.opt.Progress
	}
	return s.opt.Progress.Stage(part, 3)
}

// The uses of random numbers. The last two have one for each size of their grid.
const (
	seedCoupled = 0
	seedApart   = 1
	seedPooled  = 2
	seedLimit   = seedPooled + study.MaxGrid
)

// seed names the random streams of one use, apart from those of every other use and seed.
func (s *engine) seed(use uint64) uint64 { return sim.NewSource(s.opt.Seed, use).Uint64() }

// negligible returns the variance that a coordinate may lose to a cut: in all, a
// thousandth of W*₂² or, if that is zero, a ten-thousandth of the whole.
func (s *engine) negligible() float64 {
	if s.model.IsComonotone() {
		return s.model.Marginal().Moment(2) / 1e4
	}
	return s.bounds.Cost / float64(s.model.Dim()) / 1e3
}

// replicate computes counts[i] replicates at each size i, on all cores.
func (s *engine) replicate(
	ctx context.Context, counts []int, progress study.Progress, one func(size, replicate int) (float64, error),
) ([][]float64, error) {
	values := make([][]float64, len(counts))
	var jobs [][2]int
	for i, count := range counts {
		values[i] = make([]float64, count)
		for k := range count {
			jobs = append(jobs, [2]int{i, k})
		}
	}
	return values, study.Each(ctx, len(jobs), s.opt.Workers, progress, func(j int) (err error) {
		size, k := jobs[j][0], jobs[j][1]
		values[size][k], err = one(size, k)
		return err
	})
}

// replicatesAt returns the number of replicates at each size: smaller sizes divide the
// same draws among more of them.
func (s *engine) replicatesAt(sizes []float64) []int {
	counts := make([]int, len(sizes))
	for i, size := range sizes {
		counts[i] = int(float64(s.opt.Replicates) * min(sizes[len(sizes)-1]/size, maxReplicateRatio))
	}
	return counts
}
