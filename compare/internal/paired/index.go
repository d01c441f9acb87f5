package paired

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/internal/rank"
	"github.com/crvsim/crvsim/internal/verdict"
)

// addIndex estimates the index's denominator too, and checks the ratio of the two costs.
func (r *run) addIndex(ctx context.Context, cost analytic.Estimate) error {
	model, level := r.models[0], indexAlpha*r.opt.Level
	theory, err := analytic.Index(model)
	if err != nil {
		return err
	}
	r.Index = &theory.Index
	ranks, err := rank.New(model.Independent(), model.Comonotone(), 2)
	if err != nil {
		return err
	}
	largest, opt := theory.IndependenceSq, r.opt
	t, err := newCostTest(cutForCost(ranks, largest, opt), 2, analytic.Estimate{Value: largest, Error: 1e-9 * largest}, 0)
	if err != nil {
		return err
	}
	n := t.needed(opt.caught(largest), level)
	if n*t.work > workBudget {
		n = math.Floor(screeningBudget / t.work)
	}
	denominator, _, err := t.estimate(ctx, n, level, r.schedule(indexStage))
	ratio := r.target() / largest
	// The true denominator is above this floor, so the floor only brings the estimate nearer.
	divisor := max(denominator.Value, largest/1000)
	margin := (cost.Error + ratio*denominator.Error) / divisor
	var reason string
	if margin >= 1 {
		reason = "the draws cannot tell one index from another"
	}
	r.addUnless(reason, verdict.Judge("index", 1-cost.Value/divisor, 1-ratio, margin+1e-15, verdict.TwoSided))
	return err
}
