package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/truncation"
	"github.com/crvsim/crvsim/sim"
	"gonum.org/v1/gonum/stat"
)

// The size of the study of empirical distances. Work is in sim's unit.
const (
	drawsWork    = 2e8
	drawsMost    = 100_000    // in a sample of the default grid
	drawsHeld    = 50_000_000 // in all the replicates of the largest size
	mostPerLeast = 10         // replicates at a small size, for each one at the largest
)

// A diagonalView is a sample seen from the diagonal: each point's average
// coordinate, and its squared distance from the diagonal. That is all that W₂
// to a sample on the diagonal depends on, so memory does not grow with d.
type diagonalView struct{ along, across []float64 }

// add appends a point that is zero outside the given coordinates.
func (v *diagonalView) add(coordinates []float64, dim int) {
	average := stat.Mean(coordinates, nil) * (float64(len(coordinates)) / float64(dim))
	across := float64(dim-len(coordinates)) * average * average
	for _, x := range coordinates {
		across += (x - average) * (x - average)
	}
	v.along, v.across = append(v.along, average), append(v.across, across)
}

// cost returns W₂² from the points to a sample of common values on the diagonal.
func (v diagonalView) cost(ctx context.Context, weights []float64, diagonal empirical.Sample, dim int) (float64, error) {
	line, err := empirical.Wasserstein(ctx, empirical.Sample{Dim: 1, Points: v.along, Weights: weights}, diagonal, empirical.Options{Workers: 1})
	return stat.Mean(v.across, weights) + float64(dim)*line.Cost, err
}

// replicate computes counts[i] replicates at each size i, on all cores.
func (s *convergenceStudy) replicate(ctx context.Context, counts []int, progress func(done, total int64), one func(size, replicate int) (float64, error)) ([][]float64, error) {
	values := make([][]float64, len(counts))
	var jobs [][2]int
	for i, count := range counts {
		values[i] = make([]float64, count)
		for k := range count {
			jobs = append(jobs, [2]int{i, k})
		}
	}
	return values, studyEach(ctx, len(jobs), s.opt.Workers, progress, func(j int) (err error) {
		size, k := jobs[j][0], jobs[j][1]
		values[size][k], err = one(size, k)
		return err
	})
}

// replicatesAt shares out the draws of the largest size's replicates among each size's.
func (s *convergenceStudy) replicatesAt(sizes []float64) []int {
	counts := make([]int, len(sizes))
	for i, size := range sizes {
		counts[i] = int(float64(s.opt.Replicates) * min(sizes[len(sizes)-1]/size, mostPerLeast))
	}
	return counts
}

// distances is the study of independent and of coupled samples.
func (s *convergenceStudy) distances(ctx context.Context) ([]ConvergencePoint, error) {
	names, dim := []string{IndependentDraws, CoupledDraws}, s.model.Dim()
	if s.model.IsComonotone() {
		names = names[:1]
	}
	coupled, apart, err := s.samplers()
	var sizes []float64
	if err == nil {
		sizes, err = s.sampleSizes(coupled.WorkPerDraw() + apart.JumpsPerDraw())
	}
	if err != nil && len(s.opt.Draws) > 0 {
		return nil, err
	} else if err != nil {
		return skippedSeries("not simulated: "+err.Error(), names...), nil
	}

	draws := s.opt.Replicates * int(sizes[len(sizes)-1])
	var view diagonalView
	partners := map[string][]float64{}
	err = coupled.Stream(ctx, draws, func(b sim.CoupledBlock) {
		for row := range slices.Chunk(b.X, dim) {
			view.add(row, dim)
		}
		partners[CoupledDraws] = append(partners[CoupledDraws], b.Y...)
	})
	if err != nil {
		return nil, err
	}
	if partners[IndependentDraws], err = apart.Sample(ctx, draws); err != nil {
		return nil, err
	}

	target, note := math.NaN(), ""
	if squared, err := analytic.TrueDistanceSq(ctx, s.model); err == nil {
		target = math.Sqrt(squared.Value)
	} else {
		note = err.Error()
	}
	var points []ConvergencePoint
	for _, name := range names {
		values, err := s.replicate(ctx, s.replicatesAt(sizes), nil, func(i, k int) (float64, error) {
			from, to := k*int(sizes[i]), (k+1)*int(sizes[i])
			part := diagonalView{view.along[from:to], view.across[from:to]}
			cost, err := part.cost(ctx, nil, empirical.Sample{Dim: 1, Points: partners[name][from:to]}, dim)
			return math.Sqrt(cost), err
		})
		if err != nil {
			return nil, err
		}
		for i, p := range summarise(name, sizes, values, target) {
			within, _ := slices.BinarySearch(values[i], math.Nextafter(s.bounds.Bound, math.Inf(1)))
			p.Lower, p.Bound, p.Note = &s.bounds.Lower, &s.bounds.Bound, note
			p.AboveBound = studyValue(float64(p.Replicates-within) / float64(p.Replicates))
			points = append(points, p)
		}
	}
	return points, nil
}

// samplers returns the sampler of the vector with its partner, and that of a
// partner drawn apart, each with only negligible jumps left to their mean.
func (s *convergenceStudy) samplers() (*sim.Coupled, *sim.Sampler, error) {
	marginal := crv.Scalar(s.model.Marginal())
	threshold := math.Exp(s.logNegligible(truncation.New(marginal, false)))
	horizon := max(s.horizon(), s.model.Marginal().Tail(threshold))
	coupled, err := sim.NewCoupled(s.model, s.model.Comonotone(), sim.CoupledOptions{Horizon: horizon, Seed: s.seed(0), Workers: s.opt.Workers, Progress: s.stage(0)})
	apart, errApart := sim.New(marginal, sim.Options{Truncation: sim.Truncation{Threshold: threshold}, Seed: s.seed(1), Workers: s.opt.Workers})
	return coupled, apart, cmp.Or(err, errApart)
}

// seed names the random streams of one use, apart from those of every other use and seed.
func (s *convergenceStudy) seed(use uint64) uint64 { return sim.NewSource(s.opt.Seed, use).Uint64() }

// sampleSizes returns the grid, given the work of one draw.
func (s *convergenceStudy) sampleSizes(work float64) ([]float64, error) {
	var sizes []float64
	for _, n := range s.opt.Draws {
		sizes = append(sizes, float64(n))
	}
	if len(sizes) == 0 {
		most := min(drawsWork/studyEffort(s.model)/work/float64(s.opt.Replicates), drawsMost, drawsHeld/10/float64(s.opt.Replicates))
		if most < 3 {
			return nil, fmt.Errorf("a draw takes %.2g values, too many for the default grid of draws", work)
		}
		return stepsWithin(max(1, min(10, most/30)), most), nil
	}
	if draws := sizes[len(sizes)-1] * float64(s.opt.Replicates); draws > drawsHeld {
		return nil, fmt.Errorf("%d replicates of %.0f draws are too many: the limit is %d draws in all", s.opt.Replicates, sizes[len(sizes)-1], drawsHeld)
	}
	return sizes, nil
}
