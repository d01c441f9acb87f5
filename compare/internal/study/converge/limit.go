package converge

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// The size of finiteLimit.
const (
	limitWork          = 4e6        // in coordinates of jumps
	minNodes, maxNodes = 50, 20_000 // in the grid of one part
	// minDiagonalNodes is for the comonotone measure, which is cheap, and should add no error of its own.
	minDiagonalNodes = 5000
)

// finiteLimit illustrates Proposition 1 of Catalano, Lavenant, Lijoi and Prünster (2021): cut two Lévy
// measures to the mass r and normalise them, and √r·W₂ tends to their extended distance as r grows.
//
// The two are the model's and the comonotone one. Each cut measure is stood in for by
// weighted jumps on a fine grid of arrival times. Only the directions of jumps
// are random, so a model whose jumps have fixed directions needs just one replicate.
func (s *engine) finiteLimit(ctx context.Context) ([]Point, error) {
	series := series.New(s.model, false)
	if !math.IsInf(s.model.Marginal().Activity(), 1) {
		return skipped("the limit in r needs infinitely many jumps, and this model has finitely many", Limit), nil
	}
	radii := s.opt.Radii
	if len(radii) == 0 {
		jumps := series.Sizes.TailAtLog(series.LogThreshold(math.Log(s.negligible()) / 2))
		radii = study.Steps(study.Medium, 0, 1.01*jumps, 8)
	}
	if len(radii) == 0 {
		return skipped("the model has no default grid of r", Limit), nil
	}
	replicates, perNode := 1, 0
	for _, p := range series.Parts {
		perNode += 2 + len(p.Groups[0])/32 + p.Uniforms()
		if !p.OnRay() {
			replicates = s.opt.Replicates
		}
	}
	nodes := min(max(limitWork/perNode/replicates/len(radii), minNodes), maxNodes)
	cuts := make([]cutMeasures, len(radii))
	for i, r := range radii {
		cuts[i] = newCutMeasures(s.model, series, r, nodes)
	}
	values, err := s.replicate(ctx, slices.Repeat([]int{replicates}, len(radii)), s.stage(2), func(i, k int) (float64, error) {
		return cuts[i].distance(ctx, stream.New(s.seed(seedLimit+uint64(i)), uint64(k)))
	})
	if err != nil {
		return nil, err
	}
	return summarise(Limit, radii, values, s.bounds.Extended), nil
}

// cutMeasures holds a Lévy measure and the comonotone one, each cut to the mass r.
type cutMeasures struct {
	r        float64
	dim      int
	parts    []series.Part
	grids    []arrivalGrid // a part's groups are equally far from the diagonal, so one stands for all
	weights  []float64     // of all the grids' jumps
	diagonal empirical.Sample
}

// An arrivalGrid is the midpoint rule over the arrivals up to a time, finest at the large jumps.
type arrivalGrid struct{ times, sizes, weights []float64 }

func newArrivalGrid(m crv.Measure, end float64, nodes int) (g arrivalGrid) {
	time := func(node float64) float64 { return end * math.Pow(node/float64(nodes), 4) }
	for k := 0.0; k < float64(nodes) && end > 0; k++ {
		middle := time(k + 0.5)
		g.times = append(g.times, middle)
		g.sizes = append(g.sizes, m.InverseTail(middle))
		g.weights = append(g.weights, time(k+1)-time(k))
	}
	return g
}

func newCutMeasures(model crv.Model, series *series.Representation, r float64, nodes int) cutMeasures {
	diagonal := newArrivalGrid(model.Marginal(), r, max(nodes, minDiagonalNodes))
	c := cutMeasures{r: r, dim: model.Dim(), parts: series.Parts}
	c.diagonal = empirical.Sample{Dim: 1, Points: diagonal.sizes, Weights: diagonal.weights}
	for i, p := range series.Parts {
		grid := newArrivalGrid(p.Size, series.ExpectedJumps(i, r), nodes)
		c.grids = append(c.grids, grid)
		for _, weight := range grid.weights {
			c.weights = append(c.weights, weight*float64(len(p.Groups)))
		}
	}
	return c
}

// distance returns √r·W₂ between the normalised measures.
func (c cutMeasures) distance(ctx context.Context, source rand.Source) (float64, error) {
	var view diagonalView
	for i, grid := range c.grids {
		p := &c.parts[i]
		uniforms, jump := make([]float64, p.Uniforms()), make([]float64, len(p.Groups[0]))
		for k, time := range grid.times {
			stream.Fill(source, uniforms, 1)
			p.Fill(time, grid.sizes[k], uniforms, jump)
			view.add(jump, c.dim)
		}
	}
	cost, err := view.cost(ctx, c.weights, c.diagonal, c.dim)
	return math.Sqrt(c.r * cost), err
}
