package converge

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// The size of the study of pooled jumps, in coordinates of jumps.
const (
	pooledWork = 1.5e7
	pooledHeld = 2e7 // in one replicate
	// pooledLeast is the fewest jumps, on average, that make a replicate with none unheard of.
	pooledLeast = 25
)

// pooledIndex is the study of the index from pooled jumps. The jumps of R draws
// at mass α are those of one draw at mass R·α, so only that product matters.
func (s *engine) pooledIndex(ctx context.Context) ([]Point, error) {
	if err := s.model.EqualMarginals(); err != nil {
		return skipped("there is no index, as "+err.Error(), Pooled), nil
	}
	index, err := analytic.Index(s.model)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(series.Parts(s.model), func(p series.Part) bool { return len(p.Groups[0]) > 1 }) {
		return skipped("independent jumps lie on the axes, so every sample of them has the index 0 exactly", Pooled), nil
	}
	// The jumps left out have a thousandth of the variance.
	series := series.New(s.model, false)
	threshold := math.Exp(series.LogThreshold(math.Log(series.Spread() / math.Sqrt(1e3))))
	perMass := series.Sizes.Tail(threshold) / s.model.Mass()
	masses, err := s.pooledMasses(perMass)
	if err != nil {
		return nil, err
	}
	if len(masses) == 0 {
		return skipped("not simulated: the model has too many coordinates for the default grid of pooled masses", Pooled), nil
	}
	counts := s.replicatesAt(masses)
	values := make([][]float64, len(masses))
	for i, mass := range masses {
		pooled, err := s.model.WithMass(mass)
		if err != nil {
			return nil, err
		}
		if values[i], err = s.pooledReplicates(ctx, pooled, threshold, counts[i], s.seed(seedPooled+uint64(i))); err != nil {
			return nil, err
		}
		s.stage(1).Tell(i+1, len(masses))
	}
	return summarise(Pooled, masses, values, index.Index), nil
}

// pooledMasses returns the grid, given the number of jumps for each unit of mass.
func (s *engine) pooledMasses(perMass float64) ([]float64, error) {
	least, perJump := pooledLeast/perMass, float64(s.model.Dim()+4)
	if len(s.opt.Pooled) == 0 {
		// Each of the three largest sizes costs about the same.
		most := min(pooledWork/3/float64(s.opt.Replicates)/perJump/perMass, 1e9)
		if most < max(least, 1e-9) {
			return nil, nil
		}
		return study.StepsWithin(max(least, 1e-9), most), nil
	}
	most := pooledHeld / perJump / perMass
	if s.opt.Pooled[0] < least || s.opt.Pooled[len(s.opt.Pooled)-1] > most {
		return nil, fmt.Errorf("a pooled mass is out of range: for this model it must be from %.3g, which has %d jumps, to %.3g",
			least, pooledLeast, most)
	}
	return s.opt.Pooled, nil
}

// pooledReplicates makes one draw of the model for each replicate, a few at a time to save memory.
func (s *engine) pooledReplicates(
	ctx context.Context, model crv.Model, threshold float64, count int, seed uint64,
) ([]float64, error) {
	var all []float64
	for batch := uint64(0); len(all) < count; batch++ {
		atoms, err := sim.NewAtoms(model, nil, sim.Options{
			Truncation: sim.Truncation{Threshold: threshold}, Seed: seed + batch, FixedSeed: true, Workers: s.opt.Workers,
		})
		if err != nil {
			return nil, err
		}
		atOnce := 1 + pooledWork/3/atoms.JumpsPerDraw()/float64(model.Dim())
		draws, err := atoms.Sample(ctx, int(min(float64(count-len(all)), atOnce)))
		if err != nil {
			return nil, err
		}
		values, err := s.replicate(ctx, []int{len(draws)}, nil, func(_, k int) (float64, error) {
			return empirical.PooledIndex(empirical.Sample{Dim: model.Dim(), Points: draws[k].Jumps})
		})
		if err != nil {
			return nil, err
		}
		all = append(all, values[0]...)
	}
	return all, nil
}
