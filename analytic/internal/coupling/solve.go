package coupling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
)

const (
	// Refinement aims at a bracket of one width, as a share of the cost, and stops at another.
	aim, goal = 0.007, 0.0095
	// commonJitter is about the share of a box's spread that shows under common random numbers.
	commonJitter = 0.05
	// The first and the last solve have so many blocks, on both sides together.
	firstCells, lastCells = 2000, 90_000
	// fewestCells is the size of a solve for which there is next to no work left.
	fewestCells = 250
)

// A Solution is a coupling of two Lévy measures, with a bracket on the least cost.
type Solution struct {
	// Lower and Upper bracket W*_p^p. Each allows for Quadrature, which is four
	// standard errors of its integral; the coupling costs Upper, to within twice that.
	Lower, Upper, Quadrature float64
	// Work is what the solution took, in the unit of Effort.Work.
	Work float64

	*problem
	candidate
}

// A candidate is a pairing with the quadrature of its distances.
type candidate struct {
	*pairing
	nodes [][]node
	cost  estimate
}

// Solve couples two models of one dimension that have moments of the given order.
// floor is a lower bound on the cost that the caller knows. The same input gives
// the same bits.
func Solve(ctx context.Context, a, b crv.Model, order, floor float64, effort Effort) (*Solution, error) {
	p, err := newProblem(a, b, order, !effort.Refine)
	if err != nil {
		return nil, err
	}
	unit := math.Pow(p.unit, order)
	r := refinement{problem: p, effort: effort, lower: floor / unit, cut: p.cutCost(order), work: p.setupWork()}
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	if r.refuted() {
		return nil, fmt.Errorf("the cost of order %g cannot be bracketed for this pair: it is at least %.6g, "+
			"but the quadrature of a coupling gives %.6g", order, r.lower*unit, r.upper()*unit)
	}
	s := &Solution{r.lower * unit, r.upper() * unit, max(r.best.cost.margin(), r.lowerMargin) * unit, r.work, p, r.best}
	if !(s.Upper <= math.MaxFloat64 && s.Lower >= 0) || s.Upper == 0 && r.upper() > 0 {
		return nil, fmt.Errorf("the cost of order %g is beyond floating point: bring the rate or the mass nearer to 1", order)
	}
	return s, nil
}

// A refinement holds the best of each bound so far, in the problem's unit.
type refinement struct {
	*problem
	effort             Effort
	blocks             []*block
	best               candidate
	cut                float64
	lower, lowerMargin float64
	potentialSides     []int // the sides on which a potential is worth trying
	projects           bool  // a potential needs a frame of its own
	// work is all that has been done, and searchWork that of the last solve's branch and bound.
	work, searchWork float64
}

func (r *refinement) upper() float64 { return r.best.cost.high() + r.cut }

// refuted reports whether the coupling seems to cost less than the optimum, so that
// some quadrature has failed.
func (r *refinement) refuted() bool { return r.upper() < r.lower }

// narrow reports whether the bracket is as narrow as is asked, or as it can be: a coupling
// that costs far less than the jumps that are cut leaves nothing for either bound to gain.
func (r *refinement) narrow() bool {
	return !r.refuted() && (r.upper()-r.lower <= goal*r.upper() || r.best.cost.high() <= goal*r.cut)
}

func (r *refinement) run(ctx context.Context) error {
	r.potentialSides = slices.DeleteFunc([]int{1, 0}, func(side int) bool { return !r.onRays(side) })
	r.projects = len(r.potentialSides) == 0 && r.frame.dim > gridDim
	if len(r.potentialSides) == 0 {
		r.potentialSides = []int{1, 0}
	}
	most := lastCells / max(1, float64(r.frame.dim)/3) / max(1, r.order/4)
	if r.projects {
		most /= 3 // there are two solves, and more cells gain little
	}
	most = min(most, maxBoxWork/perBlock/r.jumpWork())
	for count := r.affordable(min(firstCells, most)); ; {
		r.work += r.levelWork(count)
		r.searchWork = 0
		err := r.level(ctx, int(count))
		r.work += r.searchWork
		if errors.Is(err, errNoPlan) {
			return nil // what is known still holds
		}
		if err != nil || r.narrow() || !r.effort.Refine {
			return err
		}
		// The width falls about as the count to the power 2/3, and faster in the plane.
		exponent := 1.6
		if r.frame.dim == 2 && r.order > 1 {
			exponent = 1.2
		}
		limit := r.affordable(most)
		if limit < 1.5*count {
			return nil // too few more cells to pay
		}
		count *= max(2, math.Pow(math.Abs(1-r.lower/r.upper())/aim, exponent))
		if 2*count > limit {
			count = limit
		}
	}
}

func (p *problem) onRays(side int) bool {
	return !slices.ContainsFunc(p.sides[side], func(s *component) bool { return s.ray == nil })
}

// cellsFor returns the number of cells for so many blocks. Against rays the boxes lose more than the cells.
func (r *refinement) cellsFor(blocks int) int {
	if r.onRays(r.potentialSides[0]) {
		return min(blocks, firstCells+blocks/4)
	}
	return blocks
}

// level improves both bounds with the given number of blocks.
func (r *refinement) level(ctx context.Context, count int) (err error) {
	dim := len(r.classOf)
	cells, nodes := r.cellsFor(count), min(8000+count, 5*max(count, fewestCells), int(maxBoxWork/4/r.jumpWork()))
	gapNodes := min(500+count/16, 3000) // each takes a search
	if r.onRays(r.potentialSides[0]) {
		gapNodes = nodes / 3 // a search is quick
	}
	r.blocks, err = r.refineBlocks(ctx, r.blocks, max(count, 4*(len(r.sides[0])+len(r.sides[1]))))
	if err != nil {
		return err
	}
	boxes, err := newCloud(ctx, r.blocks, r.frame, r.order)
	if err != nil {
		return err
	}
	smallSq := r.smallSq(boxes)
	if r.alike {
		both, arcs := r.commonArcs(r.blocks)
		common, err := newCloud(ctx, both, r.frame, r.order)
		if err != nil {
			return err
		}
		// Such pairs may differ by far less than a box, so their centres tell less and they need more nodes.
		more := min(nodes+8*count, int(maxBoxWork/4/r.jumpWork()))
		if _, err := r.try(ctx, newPairing(common, [][]arc{arcs}, commonJitter, smallSq), more); err != nil || r.narrow() {
			return err
		}
	}
	solved, err := newPlan(ctx, boxes, cells)
	if errors.Is(err, errNoPlan) {
		// With no plan, all the jumps can still go to the origin.
		_, failure := r.try(ctx, newPairing(boxes, boxes.settle(nil), 1, smallSq), nodes)
		return cmp.Or(failure, err)
	}
	if err != nil {
		return err
	}
	arcs, err := solved.arcs(ctx)
	if err != nil {
		return err
	}
	arcs = boxes.settle(arcs)
	cost, err := r.try(ctx, newPairing(boxes, arcs, 1, smallSq), nodes)
	if err != nil || r.narrow() || r.effort.UpperOnly {
		return err
	}
	boxes.emphasise(arcs)
	// Common random numbers do not gain from more cells, so once beaten they are dropped.
	r.alike = r.alike && r.best.cost.value < cost
	if r.alike && r.order == 2 && r.frame.basis == nil && dim <= maxConvexDim {
		if err := r.boundByFenchel(ctx); err != nil || r.narrow() {
			return err
		}
	}
	if r.projects {
		solved, err = r.projectedPlan(ctx, cells)
		if err != nil {
			return err
		}
	}
	return r.bound(ctx, solved, gapNodes)
}

// projectedPlan solves again, in few enough dimensions for a potential.
func (r *refinement) projectedPlan(ctx context.Context, cells int) (*plan, error) {
	reduced, err := r.best.principalFrame()
	if err != nil {
		return nil, err
	}
	boxes, err := newCloud(ctx, r.blocks, reduced, r.order)
	if err != nil {
		return nil, err
	}
	return newPlan(ctx, boxes, cells)
}

// try keeps a pairing if it is the cheapest so far, and returns its cost.
func (r *refinement) try(ctx context.Context, p *pairing, count int) (float64, error) {
	nodes, err := p.sample(ctx, count, func() integrand {
		return func(_ *band, _ arc, x, y []float64) float64 { return distanceSq(x, y) }
	})
	if err != nil {
		return 0, err
	}
	c := candidate{pairing: p, nodes: nodes}
	for k, b := range p.bands {
		c.cost = c.cost.plus(p.moment(b, nodes[k], r.order))
	}
	if !r.same {
		const tableError = 1e-8
		stdErr := (r.discrepancy(p.margins(nodes), r.order) + tableError*c.cost.value) / standardErrors
		c.cost.variance += stdErr * stdErr
	}
	if r.best.pairing == nil || r.refuted() || c.cost.high() < r.best.cost.high() {
		r.best = c
	}
	return c.cost.value, nil
}

// bound raises the lower bound by a potential on each side, and keeps the better side.
func (r *refinement) bound(ctx context.Context, solved *plan, count int) error {
	least := math.Inf(1)
	for _, side := range r.potentialSides {
		g, err := newPotential(ctx, solved, side, r.wholeInterpolant(solved.frame, side))
		if err != nil {
			return err
		}
		gap, err := g.gap(ctx, r.best.pairing, r.upper(), count)
		if err != nil {
			return err
		}
		r.searchWork += stepWork * float64(g.steps.Load())
		if gap.high() < least {
			least, r.potentialSides = gap.high(), []int{side}
		}
		r.raise(gap)
		if r.narrow() {
			break
		}
	}
	return nil
}

func (r *refinement) boundByFenchel(ctx context.Context) error {
	const count = 3000
	for side := range 2 {
		gap, err := fitConvex(r.best, side).gap(ctx, r.best.pairing, count)
		if err != nil {
			return err
		}
		r.raise(gap)
	}
	return nil
}

// raise takes a gap from the best cost, and allows for the cut by the triangle inequality.
func (r *refinement) raise(gap quadrature) {
	// The gap has far fewer nodes than the cost, and may miss large jumps that the cost has met.
	unseen := r.discrepancy(gap.margins, r.order) / standardErrors
	dual := r.best.cost.plus(estimate{-gap.value, gap.variance + unseen*unseen})
	root := func(x float64) float64 { return math.Pow(max(x, 0), 1/r.order) }
	distance := root(dual.low()) - root(r.cutMoment(0, r.order)) - root(r.cutMoment(1, r.order))
	if lower := math.Pow(max(distance, 0), r.order); lower > r.lower {
		r.lower, r.lowerMargin = lower, dual.margin()
	}
}
