package converge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/rank"
	"github.com/crvsim/crvsim/sim"
)

// The size of the study of empirical distances. Work is in sim's unit.
const (
	drawsWork         = 2e8
	maxDefaultSize    = 100_000    // in a sample of the default grid
	maxDrawsInMemory  = 50_000_000 // in all the replicates of the largest size
	maxReplicateRatio = 10         // replicates at a small size, for each one at the largest
)

// distances is the study of independent and of coupled samples.
func (s *engine) distances(ctx context.Context) ([]Point, error) {
	names, dim := []string{Independent, Coupled}, s.model.Dim()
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
		return skipped("not simulated: "+err.Error(), names...), nil
	}

	draws := s.opt.Replicates * int(sizes[len(sizes)-1])
	var view diagonalView
	partners := map[string][]float64{}
	err = coupled.Stream(ctx, draws, func(b sim.CoupledBlock) {
		for row := range slices.Chunk(b.X, dim) {
			view.add(row, dim)
		}
		partners[Coupled] = append(partners[Coupled], b.Y...)
	})
	if err != nil {
		return nil, err
	}
	if partners[Independent], err = apart.Sample(ctx, draws); err != nil {
		return nil, err
	}

	target, note := math.NaN(), ""
	if squared, err := analytic.TrueDistanceSq(ctx, s.model); err == nil {
		target = math.Sqrt(squared.Value)
	} else {
		note = err.Error()
	}
	var all []Point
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
			p.setBounds(s.bounds.Lower, s.bounds.Bound, values[i])
			p.Note = note
			all = append(all, p)
		}
	}
	return all, nil
}

// samplers returns the sampler of the vector with its partner, in which only
// negligible jumps are left to their mean, and that of a partner drawn apart.
func (s *engine) samplers() (*sim.Coupled, *sim.Sampler, error) {
	ranks, err := rank.New(s.model, s.model.Comonotone(), 2)
	if err != nil {
		return nil, nil, err
	}
	negligible := s.negligible()
	enough := ranks.LastRank(func(c crv.Coupling, pairs float64) bool {
		return max(c.Rest[0].Variance, c.Rest[1].Variance) <= negligible || pairs > sim.MaxWorkPerDraw
	})
	coupled, err := sim.FromCoupling(ranks.Coupling(enough), sim.CoupledOptions{
		Seed: s.seed(seedCoupled), FixedSeed: true, Workers: s.opt.Workers, Progress: s.stage(0),
	})
	apart, errApart := sim.New(crv.Scalar(s.model.Marginal()), sim.Options{
		Seed: s.seed(seedApart), FixedSeed: true, Workers: s.opt.Workers,
	})
	return coupled, apart, cmp.Or(err, errApart)
}

// sampleSizes returns the grid, given the work of one draw.
func (s *engine) sampleSizes(work float64) ([]float64, error) {
	sizes := s.opt.Draws
	if len(sizes) == 0 {
		replicates := float64(s.opt.Replicates)
		most := min(drawsWork/study.Effort(s.model)/work/replicates, maxDefaultSize, maxDrawsInMemory/10/replicates)
		if most < 3 {
			return nil, fmt.Errorf("a draw takes %.2g values, too many for the default grid of draws", work)
		}
		return study.StepsWithin(max(1, min(10, most/30)), most), nil
	}
	if draws := sizes[len(sizes)-1] * float64(s.opt.Replicates); draws > maxDrawsInMemory {
		return nil, fmt.Errorf("%d replicates of %.0f draws are too many: the limit is %d draws in all",
			s.opt.Replicates, sizes[len(sizes)-1], maxDrawsInMemory)
	}
	return sizes, nil
}
