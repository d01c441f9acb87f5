package discrete

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
)

// Pairs past these limits are refused.
const (
	// MaxDim is the largest dimension.
	MaxDim = 1000
	// MaxOrder is the largest order.
	MaxOrder = 20
	// maxReducedDim is the largest dimension when neither model lies on few rays.
	maxReducedDim = 32
)

const (
	// Refinement stops at the relative error goal in W*. If it ends between
	// acceptable and hopeless, a second round with more effort follows.
	goal, acceptable, hopeless = 2e-3, 1e-2, 5e-2
	// noiseFactor times a standard error from the replicates is allowed for.
	noiseFactor = 5
	// ruleError allows for the relative error that the midpoint rule in time
	// leaves in W*.
	ruleError = 1e-4
	// tableError allows for the relative error of a tabulated inverse tail.
	tableError = 1e-9
	// growth is the ratio of the numbers of cells at successive levels.
	growth = 4
	// Past this reduced dimension more cells gain little, and past this order
	// they take too long.
	fewDims, lowOrder = 5, 5
)

// skews holds the skew of each side's partition.
var skews = [2]float64{0, 0.15}

// A Result is an extended Wasserstein cost, W*_p to the power p, with its error.
type Result struct {
	// Cost is the estimate, and Error the larger of its distances to Low and High.
	Cost, Error float64
	// Low and High bracket the cost. Low is never negative.
	Low, High float64
}

// Cost returns W*_p^p between the Lévy measures of two models of one dimension.
// The same input gives the same bits. If ctx ends first, the error wraps that of
// ctx.
func Cost(ctx context.Context, a, b crv.Model, order float64) (Result, error) {
	p, err := newProblem(a, b, order)
	if err != nil {
		return Result{}, err
	}
	matched, err := p.matchedCost(ctx)
	if err != nil || matched == 0 {
		return Result{}, err
	}
	known := bracket{p.projectedCost(), matched}
	if known.within(goal, order) {
		return p.result(known)
	}
	found, err := p.refine(ctx, known)
	if err == nil && p.worthMore(found) {
		p.firstCells, p.lastCells, p.cloudNodes = p.lastCells, growth*p.lastCells, 2*p.cloudNodes
		first := found
		if found, err = p.refine(ctx, known); found.high-found.low > first.high-first.low {
			found = first
		}
	}
	if err != nil {
		return Result{}, err
	}
	return p.result(found)
}

// worthMore reports whether a second round may make the error acceptable. Only
// two measures that both fill a space of few dimensions need it and gain by it,
// and not if the error comes from the jumps that were cut.
func (p *problem) worthMore(b bracket) bool {
	fills := func(s series) bool { return s.Uniforms() > 0 }
	return slices.ContainsFunc(p.sides[0], fills) && slices.ContainsFunc(p.sides[1], fills) &&
		p.frame.reducedDim() <= fewDims && p.order <= lowOrder &&
		!b.within(acceptable, p.order) && b.within(hopeless, p.order) &&
		p.widen(bracket{b.high, b.high}).within(goal, p.order)
}

// A bracket holds a cost, in the unit of a problem.
type bracket struct{ low, high float64 }

// within reports whether the bracket fixes W* to a relative error.
func (b bracket) within(relative, order float64) bool {
	return b.high <= b.low*math.Pow(1+2*relative, order)
}

func (p *problem) result(b bracket) (Result, error) {
	unit := math.Exp(p.logCostUnit())
	low, high := min(b.low, b.high)*unit, max(b.low, b.high)*unit
	if !(high >= 0x1p-1022 && high <= math.MaxFloat64) {
		return Result{}, fmt.Errorf("the cost at order %g is beyond the range of a float64; rescale the models", p.order)
	}
	return Result{Cost: low + (high-low)/2, Error: (high - low) / 2, Low: low, High: high}, nil
}

// refine narrows a bracket by solving on ever finer partitions.
func (p *problem) refine(ctx context.Context, known bracket) (bracket, error) {
	var sides [2]*partition
	var coarse level
	found := known
	for cells := p.firstCells; ; cells *= growth {
		var group errgroup.Group
		for side := range sides {
			group.Go(func() error {
				if sides[side] == nil {
					c, err := p.newCloud(ctx, side)
					if err != nil {
						return err
					}
					sides[side] = newPartition(c, p.order, skews[side])
				}
				sides[side].refine(cells)
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return bracket{}, err
		}
		fine, err := solveLevel(ctx, sides[0], sides[1])
		if errors.Is(err, empirical.ErrUncertified) && !math.IsInf(found.high, 1) {
			// At a high order, the cost between close models drowns in the rounding
			// of the potentials. What is known so far still holds.
			return found, nil
		}
		if err != nil {
			return bracket{}, fmt.Errorf("transport of order %g between the discretised measures: %w", p.order, err)
		}
		if coarse != (level{}) {
			found = p.widen(extrapolate(coarse, fine, p.order))
			if found.low > known.high {
				found.low = 0 // the extrapolation is refuted
			}
			found = bracket{max(known.low, found.low), min(known.high, found.high)}
			if found.within(goal, p.order) || cells >= p.lastCells {
				return found, nil
			}
		}
		coarse = fine
	}
}

// extrapolate brackets the cost between the measures that the clouds stand for.
// The glued cost is that of a coupling, so it is an upper bound. Its excess
// usually falls as the square of the cells' width, and at worst as the width;
// the lower end assumes the worst. At order 1 the worst is what happens wherever
// mass should stay in place, so orders below 2 get room beyond it.
func extrapolate(coarse, fine level, order float64) bracket {
	excess := fine.glued // all of it, if the cells have not shrunk
	if ratio := math.Pow(coarse.distortion/fine.distortion, 1/max(2, order)); ratio > 1.01 {
		excess = max(1, 2-order/2) * math.Abs(coarse.glued-fine.glued) / (ratio - 1)
	}
	noise := noiseFactor*fine.noise + ruleError*order*fine.glued
	return bracket{max(0, min(fine.glued-excess, fine.centroids)-noise), fine.glued + noise}
}

// widen allows for the small jumps that were cut: above by sending them to the
// origin, below by the triangle inequality.
func (p *problem) widen(b bracket) bracket {
	distance := math.Pow(b.low, 1/p.order)
	for _, side := range p.sides {
		var cut float64
		for _, s := range side {
			cut += s.stretch(p.order) * p.cutMoment(s.profile)
		}
		b.high, distance = b.high+cut, distance-math.Pow(cut, 1/p.order)
	}
	return bracket{math.Pow(max(0, distance), p.order), b.high}
}
