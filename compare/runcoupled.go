package compare

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// How a coupled run shares its level. They sum to 1.
const (
	runLawShare   = 0.1 // each of the two laws
	runCostShare  = 0.2 // each side of the cost
	runBoundShare = 0.1 // each of the two bounds
	runIndexShare = 0.1 // each side of the index's denominator
)

// workBudget is the most work, in the units of sim.MaxWork, that a run takes on
// by itself: some tens of seconds on two cores. RunOptions.Draws may exceed it.
const workBudget = 3e9

// Only the first draws are kept, for the laws and the empirical distance. All count for the cost.
const (
	runKeptDraws   = 100_000
	runKeptNumbers = 10_000_000
)

// addCoupled draws the model together with its comonotone partner, and adds every check.
func (r *RunResult) addCoupled(ctx context.Context, model, partner crv.Model, theory analytic.DistanceResult, withIndex bool, opt RunOptions) error {
	c, err := newCoupling(model, partner, analytic.Estimate{Value: theory.Cost, Error: theory.CostError}, opt)
	if err != nil {
		return err
	}
	needed := max(c.needed(opt.Resolution, runCostShare*opt.Level), fewestForLaw(model), fewestForLaw(partner))
	r.Draws = c.chooseDraws(needed, opt.Draws)

	var kept sim.CoupledBlock
	keep := min(r.Draws, runKeptDraws, runKeptNumbers/model.Dim())
	kept.X, kept.Y = make([]float64, 0, keep*model.Dim()), make([]float64, 0, keep)
	cost, err := c.estimateCost(ctx, r.Draws, runCostShare*opt.Level, func(b sim.CoupledBlock) {
		take := min(len(b.Y), keep-len(kept.Y))
		kept.X, kept.Y = append(kept.X, b.X[:take*model.Dim()]...), append(kept.Y, b.Y[:take]...)
	})
	if err != nil {
		return err
	}
	if err := r.addLaws(ctx, c, kept, opt); err != nil {
		return err
	}
	claimed := opt.claimed(theory)
	r.addCost(c, cost, claimed.Cost, needed)
	if err := r.addBounds(ctx, c, kept, claimed, opt); err != nil {
		return err
	}
	if withIndex {
		return r.addIndex(ctx, model, cost, claimed.Cost, opt)
	}
	return nil
}

// fewestForLaw is enough draws to hold some hundreds of the jumps that carry the variance.
func fewestForLaw(m crv.Model) float64 {
	marginal := m.Marginal()
	jump := marginal.Moment(2) / marginal.Moment(1)
	return math.Ceil(max(1000, 1000*jump/marginal.Moment(1)))
}

func (c *coupling) chooseDraws(needed float64, asked int) int {
	if asked > 0 {
		return asked
	}
	affordable := max(1, workBudget/(c.sampler.WorkPerDraw()+8))
	// Where they are cheap, more draws than the cost needs sharpen the other checks.
	generous := min(20_000, affordable/50)
	if needed > affordable {
		// The run cannot pass, so it only looks briefly for a gross error.
		return int(max(1, affordable/10))
	}
	return int(max(needed, generous))
}

func (r *RunResult) addLaws(ctx context.Context, c *coupling, kept sim.CoupledBlock, opt RunOptions) error {
	unseenX, unseenY := c.sampler.UnseenVariance()
	level := runLawShare * opt.Level
	first, err := law.Check(ctx, "law of X", c.model, kept.X, level, unseenX, c.model.Marginal().Accuracy(), opt.Workers)
	if err != nil {
		return err
	}
	partner := c.partner.Marginal()
	second, err := law.Check(ctx, "law of Y", crv.Scalar(partner), kept.Y, level, unseenY, c.total.Accuracy()+partner.Accuracy(), opt.Workers)
	r.Checks = append(r.Checks, first, second)
	return err
}

func (r *RunResult) addCost(c *coupling, cost analytic.Estimate, target, needed float64) {
	check := verdict.Judge("cost", cost.Value, target, cost.Error, TwoSided)
	if c.lineLeft > 0.02*c.cost && c.cost > 0 {
		check.Note = fmt.Sprintf("%.0f%% of the cost is in jumps too small to draw, and comes from quadrature", 100*c.lineLeft/c.cost)
	}
	if !math.IsInf(needed, 1) {
		r.Needed = needed
	}
	if r.Bound == nil {
		r.Findings = []string{fmt.Sprintf("no closed bound is known at order %g", r.Order)}
	}
	if check.Verdict == Pass && float64(r.Draws) < needed {
		check.Verdict = Inconclusive
		r.Findings = []string{fmt.Sprintf("to catch an error of %.3g%% in the cost takes %.0f draws, and this run made %d", 100*r.Resolution, needed, r.Draws)}
		if r.Needed == 0 {
			r.Findings = []string{fmt.Sprintf("no number of draws can catch an error of %.3g%%: numerical error alone may be %.2g%% of the cost", 100*r.Resolution, 100*c.slack/c.cost)}
		}
	}
	r.Checks = append(r.Checks, check)
}

// addIndex simulates the index's denominator too, on a stream of its own, and
// checks the ratio of the two simulated costs.
func (r *RunResult) addIndex(ctx context.Context, model crv.Model, cost analytic.Estimate, target float64, opt RunOptions) error {
	theory, err := analytic.Index(model)
	if err != nil {
		return err
	}
	r.Index = &theory.Index
	opt.Seed, opt.Progress, opt.transportMap = sim.NewSource(opt.Seed, math.MaxUint64).Uint64(), nil, nil
	largest := analytic.Estimate{Value: theory.IndependenceSq, Error: 1e-9 * theory.IndependenceSq}
	c, err := newCoupling(model.Independent(), model.Comonotone(), largest, opt)
	if err != nil {
		return err
	}
	level := runIndexShare * opt.Level
	n := min(float64(r.Draws), c.needed(opt.Resolution, level), max(1, workBudget/4/c.sampler.WorkPerDraw()))
	denominator, err := c.estimateCost(ctx, int(n), level, func(sim.CoupledBlock) {})
	if err != nil {
		return err
	}
	ratio := target / largest.Value
	// The true denominator is above this floor, so the floor only brings the estimate nearer.
	divisor := max(denominator.Value, largest.Value/1000)
	margin := (cost.Error + ratio*denominator.Error) / divisor
	check := verdict.Judge("index", 1-cost.Value/divisor, 1-ratio, margin+1e-15, TwoSided)
	if check.Verdict == Pass && margin >= 1 {
		check.Verdict, check.Note = Inconclusive, "too few draws to tell one index from another"
	}
	r.Checks = append(r.Checks, check)
	return nil
}
