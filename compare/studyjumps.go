package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/truncation"
	"github.com/crvsim/crvsim/sim"
)

// The size of the two studies of jumps, in coordinates of jumps.
const (
	pooledWork = 1.5e7
	pooledHeld = 2e7 // in one replicate
	limitWork  = 4e6
	// pooledLeast is the fewest jumps, on average, that make an empty pool unheard of.
	pooledLeast = 25
)

// pooledIndex is the study of the index from pooled jumps. The jumps of R draws
// at mass α are those of one draw at mass R·α, so only that product matters.
func (s *convergenceStudy) pooledIndex(ctx context.Context) ([]ConvergencePoint, error) {
	index, err := analytic.Index(s.model)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.model.Parts(), func(p crv.Part) bool { return len(p.Groups[0]) > 1 }) {
		return skippedSeries("independent jumps lie on the axes, so every pool has the index 0 exactly", PooledJumps), nil
	}
	// The jumps left out have a thousandth of the variance.
	series := truncation.New(s.model, false)
	threshold := math.Exp(series.LogThreshold(math.Log(series.Spread() / math.Sqrt(1e3))))
	perMass := series.Sizes.Tail(threshold) / s.model.Mass()
	masses, err := s.pooledMasses(perMass)
	if err != nil {
		return nil, err
	}
	if len(masses) == 0 {
		return skippedSeries("not simulated: the model has too many coordinates for the default grid of pooled masses", PooledJumps), nil
	}
	counts := s.replicatesAt(masses)
	values := make([][]float64, len(masses))
	for i, mass := range masses {
		pool, err := s.model.WithMass(mass)
		if err != nil {
			return nil, err
		}
		if values[i], err = s.pooledReplicates(ctx, pool, threshold, counts[i], s.seed(2+uint64(i))); err != nil {
			return nil, err
		}
		if progress := s.stage(1); progress != nil {
			progress(int64(i+1), int64(len(masses)))
		}
	}
	return summarise(PooledJumps, masses, values, index.Index), nil
}

// pooledMasses returns the grid, given the number of jumps for each unit of mass.
func (s *convergenceStudy) pooledMasses(perMass float64) ([]float64, error) {
	least, perJump := pooledLeast/perMass, float64(s.model.Dim()+4)
	if len(s.opt.Pooled) == 0 {
		// Each of the three largest sizes costs about the same.
		most := min(pooledWork/3/float64(s.opt.Replicates)/perJump/perMass, 1e9)
		if most < max(least, 1e-9) {
			return nil, nil
		}
		return stepsWithin(max(least, 1e-9), most), nil
	}
	most := pooledHeld / perJump / perMass
	if s.opt.Pooled[0] < least || s.opt.Pooled[len(s.opt.Pooled)-1] > most {
		return nil, fmt.Errorf("a pooled mass is out of range: for this model it must be from %.3g, which has %d jumps, to %.3g", least, pooledLeast, most)
	}
	return s.opt.Pooled, nil
}

// pooledReplicates makes one draw of the pool for each replicate, a few at a time to save memory.
func (s *convergenceStudy) pooledReplicates(ctx context.Context, pool crv.Model, threshold float64, count int, seed uint64) ([]float64, error) {
	var all []float64
	for batch := uint64(0); len(all) < count; batch++ {
		atoms, err := sim.NewAtoms(pool, nil, sim.Options{Truncation: sim.Truncation{Threshold: threshold}, Seed: seed + batch, Workers: s.opt.Workers})
		if err != nil {
			return nil, err
		}
		draws, err := atoms.Sample(ctx, int(min(float64(count-len(all)), 1+pooledWork/3/atoms.JumpsPerDraw()/float64(pool.Dim()))))
		if err != nil {
			return nil, err
		}
		values, err := s.replicate(ctx, []int{len(draws)}, nil, func(_, k int) (float64, error) {
			return empirical.PooledIndex(empirical.Sample{Dim: pool.Dim(), Points: draws[k].Jumps})
		})
		if err != nil {
			return nil, err
		}
		all = append(all, values[0]...)
	}
	return all, nil
}

// finiteLimit is the study of Proposition 1. Each cut measure is stood in for by
// weighted jumps on a fine grid of arrival times. Only the directions of compound
// and Clayton jumps are random, so other models need just one replicate.
func (s *convergenceStudy) finiteLimit(ctx context.Context) ([]ConvergencePoint, error) {
	series := truncation.New(s.model, false)
	if !math.IsInf(s.model.Marginal().Activity(), 1) {
		return skippedSeries("Proposition 1 needs infinitely many jumps, and this model has finitely many", FiniteLimit), nil
	}
	radii := s.opt.Radii
	if len(radii) == 0 {
		radii = roundSteps(mediumSteps, 0, 1.01*s.horizon(), 8)
	}
	if len(radii) == 0 {
		return skippedSeries("the model has no default grid of r", FiniteLimit), nil
	}
	replicates, perNode := 1, 0
	for _, p := range series.Parts {
		if perNode += 2 + len(p.Groups[0])/32 + p.Uniforms(); p.Uniforms() > 0 {
			replicates = s.opt.Replicates
		}
	}
	nodes := min(max(limitWork/perNode/replicates/len(radii), 50), 20_000)
	cuts := make([]cutMeasures, len(radii))
	for i, r := range radii {
		cuts[i] = newCutMeasures(s.model, series, r, nodes)
	}
	values, err := s.replicate(ctx, slices.Repeat([]int{replicates}, len(radii)), s.stage(2), func(i, k int) (float64, error) {
		return cuts[i].distance(ctx, rand.New(sim.NewSource(s.seed(2+MaxStudyGrid+uint64(i)), uint64(k))))
	})
	if err != nil {
		return nil, err
	}
	return summarise(FiniteLimit, radii, values, s.bounds.Extended), nil
}

// cutMeasures holds a Lévy measure and the comonotone one, each cut to the mass r.
type cutMeasures struct {
	r        float64
	dim      int
	parts    []crv.Part
	grids    []arrivalGrid // of one series of each part: the diagonal sees no difference between them
	weights  []float64     // of all the grids' jumps
	diagonal empirical.Sample
}

// An arrivalGrid is the midpoint rule over the arrivals before a horizon, finest at the large jumps.
type arrivalGrid struct{ times, sizes, weights []float64 }

func newArrivalGrid(m crv.Measure, horizon float64, nodes int) (g arrivalGrid) {
	time := func(node float64) float64 { return horizon * math.Pow(node/float64(nodes), 4) }
	for k := 0.0; k < float64(nodes) && horizon > 0; k++ {
		middle := time(k + 0.5)
		g.times, g.sizes, g.weights = append(g.times, middle), append(g.sizes, m.InverseTail(middle)), append(g.weights, time(k+1)-time(k))
	}
	return g
}

func newCutMeasures(model crv.Model, series *truncation.Series, r float64, nodes int) cutMeasures {
	// The comonotone measure is cheap, and its grid should add no error of its own.
	diagonal := newArrivalGrid(model.Marginal(), r, max(nodes, 5000))
	c := cutMeasures{r: r, dim: model.Dim(), parts: series.Parts, diagonal: empirical.Sample{Dim: 1, Points: diagonal.sizes, Weights: diagonal.weights}}
	for _, p := range series.Parts {
		horizon := p.Size.TailAtLog(series.Sizes.LogInverseTail(r))
		if share, ok := p.Size.ShareOf(series.Sizes); ok {
			horizon = share * r // exact, also where sizes round to the end of their support
		}
		grid := newArrivalGrid(p.Size, horizon, nodes)
		c.grids = append(c.grids, grid)
		for _, weight := range grid.weights {
			c.weights = append(c.weights, weight*float64(len(p.Groups)))
		}
	}
	return c
}

// distance returns √r·W₂ between the normalised measures.
func (c cutMeasures) distance(ctx context.Context, random *rand.Rand) (float64, error) {
	var view diagonalView
	for i, grid := range c.grids {
		p := &c.parts[i]
		uniforms, jump := make([]float64, p.Uniforms()), make([]float64, len(p.Groups[0]))
		for k, time := range grid.times {
			for j := range uniforms {
				uniforms[j] = max(random.Float64(), 0x1p-54)
			}
			p.Fill(time, grid.sizes[k], uniforms, jump)
			view.add(jump, c.dim)
		}
	}
	cost, err := view.cost(ctx, c.weights, c.diagonal, c.dim)
	return math.Sqrt(c.r * cost), err
}
