package discrete

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

// matchedCost returns an upper bound from the coupling that feeds the same
// arrival times and uniforms to like parts of the two models. It is +Inf if the
// models are not built alike. It stays tight as one model nears the other,
// where cells are too coarse to see the difference.
func (p *problem) matchedCost(ctx context.Context) (float64, error) {
	alike := func(a, b series) bool {
		return a.Uniforms() == b.Uniforms() && slices.EqualFunc(a.Groups, b.Groups, slices.Equal)
	}
	if !slices.EqualFunc(p.sides[0], p.sides[1], alike) {
		return math.Inf(1), nil
	}
	var sums [replicates]float64
	var unseen float64
	for k, a := range p.sides[0] {
		b := p.sides[1][k]
		both, ok := newProfile(p.order, a.Size, b.Size)
		if !ok {
			return math.Inf(1), nil
		}
		orbits := p.frame.orbits(a.Part)
		// A smooth integral needs fewer nodes than a cloud that is to be divided.
		pieces := 4 * len(orbits)
		for _, o := range orbits {
			from, to := p.newJumper(a.Part, o.group), p.newJumper(b.Part, o.group)
			err := p.walk(ctx, series{a.Part, both}, pieces, 0, func(at stratum, replicate int8, uniforms []float64) {
				gapSq := distanceSq(from.at(at.arrival, uniforms), to.at(at.arrival, uniforms))
				credit(&sums, replicate, o.copies*at.mass*power(gapSq, p.order))
			})
			if err != nil {
				return 0, err
			}
		}
		// Where the sizes fall steeply, the two may differ mostly between nodes.
		exact, exactError := p.lineCost(both, a.Size, b.Size)
		var byRule float64
		for _, at := range p.strata(series{a.Part, both}, pieces) {
			byRule += at.mass / p.massUnit * p.gapCost(a.Size, b.Size, at.arrival)
		}
		unseen += max(a.stretch(p.order), b.stretch(p.order)) * (max(0, exact-byRule) + exactError + 2*p.cutMoment(both))
	}
	mean, spread := stat.MeanStdDev(sums[:], nil)
	if mean == 0 {
		return 0, nil // every node agrees to the last bit: the models are the same
	}
	return (mean + noiseFactor*spread/math.Sqrt(replicates) + unseen) * (1 + ruleError*p.order), nil
}

// projectedCost returns a lower bound from maps that stretch no distance: onto
// the coordinates, and onto the diagonal and the distance from it.
func (p *problem) projectedCost() float64 {
	a, b := p.models[0], p.models[1]
	dim := float64(a.Dim())
	cost := math.Pow(dim, min(1, p.order/2)) * p.leastLineCost(a.Marginal(), b.Marginal())

	var split float64
	// Where the measure of the sum is not to be had, the bound does without it.
	sumA, errA := a.Total()
	sumB, errB := b.Total()
	if errA == nil && errB == nil {
		split = p.leastLineCost(sumA, sumB) / math.Pow(dim, p.order/2)
	}
	if p.order == 2 {
		gap := (math.Sqrt(a.Scatter()) - math.Sqrt(b.Scatter())) / p.lengthUnit
		split += gap * gap / p.massUnit
	}
	return max(cost, split) * (1 - ruleError*p.order)
}

// leastLineCost bounds from below the cost between two one-dimensional measures.
func (p *problem) leastLineCost(a, b crv.Measure) float64 {
	both, ok := newProfile(p.order, a, b)
	if !ok {
		return 0
	}
	cost, costError := p.lineCost(both, a, b)
	return max(0, cost-costError)
}

// lineCost integrates gapCost over the times that a profile keeps.
func (p *problem) lineCost(both profile, a, b crv.Measure) (cost, costError float64) {
	breaks := slices.Concat(both.logTimes, both.rungs(64))
	slices.Sort(breaks)
	return quad.Adaptive(func(logT float64) float64 {
		t := math.Exp(logT)
		return t / p.massUnit * p.gapCost(a, b, t)
	}, slices.Compact(breaks), ruleError/10, 0)
}

// gapCost is the cost between the sizes that arrive at one time.
func (p *problem) gapCost(a, b crv.Measure, arrival float64) float64 {
	x, y := a.InverseTail(arrival), b.InverseTail(arrival)
	gap := max(0, math.Abs(x-y)-tableError*(x+y)) / p.lengthUnit
	return power(gap*gap, p.order)
}
