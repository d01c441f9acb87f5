package discrete

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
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
	var cut float64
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
		cut += p.cutCost(series{a.Part, both}) + p.cutCost(series{b.Part, both})
	}
	mean, spread := stat.MeanStdDev(sums[:], nil)
	if mean == 0 {
		return 0, nil // every node agrees to the last bit: the models are the same
	}
	return (mean + noiseFactor*spread/math.Sqrt(replicates) + cut) * (1 + ruleError), nil
}

// projectedCost returns a lower bound from maps that stretch no distance: onto
// the coordinates, and onto the diagonal and the distance from it.
func (p *problem) projectedCost() float64 {
	a, b := p.models[0], p.models[1]
	dim := float64(a.Dim())
	cost := math.Pow(dim, min(1, p.order/2)) * p.lineCost(a.Marginal(), b.Marginal(), 1)

	var split float64
	// Where the measure of the sum is not to be had, the bound does without it.
	sumA, errA := a.Total()
	sumB, errB := b.Total()
	if errA == nil && errB == nil {
		split = p.lineCost(sumA, sumB, 1/math.Sqrt(dim))
	}
	if p.order == 2 {
		gap := (math.Sqrt(a.Scatter()) - math.Sqrt(b.Scatter())) / p.lengthUnit
		split += gap * gap / p.massUnit
	}
	return max(cost, split) * (1 - ruleError)
}

// lineCost is the cost between two one-dimensional measures, both stretched.
func (p *problem) lineCost(a, b crv.Measure, stretch float64) float64 {
	both, ok := newProfile(p.order, a, b)
	if !ok {
		return 0
	}
	var cost float64
	for _, at := range both.strata(p.rayNodes/4, p.order) {
		x, y := a.InverseTail(at.arrival), b.InverseTail(at.arrival)
		gap := max(0, math.Abs(x-y)-tableError*(x+y)) * stretch / p.lengthUnit
		cost += at.mass / p.massUnit * power(gap*gap, p.order)
	}
	return cost
}
