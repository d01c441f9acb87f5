package paired

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/verdict"
)

// fewestPairs is the least number of pairs from which a cost is estimated.
const fewestPairs = 1000

// A costTest estimates W*ₚᵖ from pairs of jumps. It draws from each band in proportion
// to rate·normᵖ, with the norm of order 2p, so that the weighted cost of a pair has
// a mean square of at most the square of the sum of those.
type costTest struct {
	coupling crv.Coupling
	order    float64
	// norms and shares have an entry for each band, and scale is the sum of rate·normᵖ.
	norms, shares []float64
	scale         float64
	// W*ₚᵖ is within slack of the bands' cost plus offset.
	offset, slack float64
	// work is that of one pair.
	work float64
}

// newCostTest prepares the test of a coupling whose cost theory gives, up to an error,
// and which may cost more than W*ₚᵖ by as much as excess.
func newCostTest(coupling crv.Coupling, order float64, cost analytic.Estimate, excess float64) (*costTest, error) {
	t := &costTest{coupling: coupling, order: order}
	logs := []float64{math.Inf(-1)}
	for _, band := range coupling.Bands {
		norm := band.Norm(2 * order)
		t.norms, logs = append(t.norms, norm), append(logs, math.Log(band.Rate)+order*math.Log(norm))
	}
	logScale := floats.LogSumExp(logs)
	if t.scale = math.Exp(logScale); !(t.scale < math.Inf(1)) {
		return nil, fmt.Errorf("the margins of a run at order %g need a moment of order %g, which is infinite or beyond floating point: rescale the models or lower the order", order, 2*order)
	}
	const weighing = 4
	t.shares, t.work = make([]float64, len(t.norms)), weighing
	for i, band := range coupling.Bands {
		if !math.IsInf(logs[i+1], -1) {
			t.shares[i] = math.Exp(logs[i+1] - logScale)
			t.work += t.shares[i] * band.Work
		}
	}
	rest := coupling.RestCost
	exposed := max(cost.Value+cost.Error-coupling.Across, 0)
	numerical := math.Pow(math.Pow(exposed, 1/order)+coupling.ErrorBound, order) - exposed
	t.offset = (rest[0] + rest[1] - excess) / 2
	t.slack = (rest[1]-rest[0]+excess)/2 + 2*cost.Error + max(numerical, 0)
	return t, nil
}

// needed returns the number of pairs that catch an error of the given size, or +Inf
// if the slack alone could hide it.
func (t *costTest) needed(size, sideLevel float64) float64 {
	gap := size - 2*t.slack
	if gap <= 0 {
		return math.Inf(1)
	}
	return max(catoni.Draws(1, gap/t.scale, sideLevel, verdict.Miss), fewestPairs)
}

// estimate draws at least n pairs, and returns the estimate of W*ₚᵖ with a margin that
// each side exceeds with chance at most sideLevel. The computed cost has no part in it.
func (t *costTest) estimate(ctx context.Context, n, sideLevel float64, schedule stream.Schedule) (cost analytic.Estimate, pairs int, err error) {
	if n+float64(len(t.shares)) > math.MaxInt {
		return cost, 0, errors.New("the run needs more pairs of jumps than this machine's integers can count")
	}
	ends := make([]int, len(t.shares))
	for i, share := range t.shares {
		pairs += int(math.Ceil(n * share))
		ends[i] = pairs
	}
	test, scores := catoni.New(0, 1, int(n), sideLevel), 0.0
	if pairs > 0 {
		schedule.Jumps, schedule.Work = 1, t.work
		err = schedule.Run(ctx, pairs, func() stream.Worker {
			score := t.newScorer(test, n)
			return func(source rand.Source, first, count int) func() error {
				random, sum := rand.New(source), 0.0
				for at := first; at < first+count; {
					band, _ := slices.BinarySearch(ends, at+1)
					next := min(ends[band], first+count)
					sum, at = sum+score(random, band, next-at), next
				}
				return func() error { scores += sum; return nil }
			}
		})
	}
	return analytic.Estimate{Value: t.scale*test.Estimate(scores) + t.offset, Error: t.scale*test.Margin() + t.slack}, pairs, err
}

// newScorer returns a function that draws some of a band's part of n pairs, and sums
// the scores of their weighted costs, in units of the scale.
func (t *costTest) newScorer(test catoni.Test, n float64) func(random *rand.Rand, band, count int) float64 {
	squaredDistance, a, b := jumppair.NewSquaredDistance(t.coupling.Dim), new(jumppair.Jump), new(jumppair.Jump)
	return func(random *rand.Rand, band, count int) (sum float64) {
		draw, inverse, wanted := t.coupling.Bands[band].NewDrawer(), 1/t.norms[band], n*t.shares[band]
		weight := wanted / math.Ceil(wanted)
		for range count {
			draw(random, a, b)
			cost := squaredDistance(a, b, inverse)
			if t.order != 2 {
				cost = math.Pow(cost, t.order/2)
			}
			sum += test.Score(weight * cost)
		}
		return sum
	}
}

// caught returns the error to be caught in a cost. The resolution is a share of the
// true cost, which may be that much below the computed one.
func (opt Options) caught(cost float64) float64 { return cost * opt.Resolution / (1 + opt.Resolution) }

// target is the value of W*ₚᵖ that is under test.
func (r *run) target() float64 {
	if r.opt.Claim != nil {
		return *r.opt.Claim
	}
	return r.Theory.Cost
}

// addCost tests W*ₚᵖ from both sides, and returns its estimate.
func (r *run) addCost(ctx context.Context, p Plan) (analytic.Estimate, error) {
	theory, level := p.theory, costAlpha*r.opt.Level
	excess := max(theory.CostUpper-theory.CostLower-2*theory.QuadratureError, 0)
	t, err := newCostTest(p.forCost, r.opt.Order, analytic.Estimate{Value: theory.Cost, Error: theory.QuadratureError}, excess)
	if err != nil {
		return analytic.Estimate{}, err
	}
	needed := t.needed(r.opt.caught(theory.Cost), level)
	if theory.CostLower <= 0 && theory.CostUpper <= math.Pow(p.rounding(), r.opt.Order) {
		needed = fewestPairs // the cost is zero but for rounding, and so must every pair's be
	}
	n := needed
	perDraw, _ := jumppair.PerDraw(p.forVectors)
	perDraw = max(perDraw, 1)
	if needed*t.work > workBudget {
		n = max(math.Floor(screeningBudget/t.work), 1)
		r.Needed = max(r.Needed, math.Ceil(needed/perDraw))
	}
	n = max(n, math.Ceil(float64(r.opt.Draws)*perDraw))
	cost, pairs, err := t.estimate(ctx, n, level, r.schedule(costStage))
	r.Pairs = int64(pairs)

	var reason string
	switch percent := 100 * r.opt.Resolution; {
	case math.IsInf(needed, 1) && excess > t.slack:
		reason = fmt.Sprintf("no number of draws can catch an error of %.3g%%: the bracket on the cost is %.2g%% wide", percent, 100*excess/theory.Cost)
	case math.IsInf(needed, 1):
		reason = fmt.Sprintf("no number of draws can catch an error of %.3g%%: numerical error and jumps too small to draw may be %.2g%% of the cost", percent, 100*t.slack/theory.Cost)
	case n < needed:
		reason = fmt.Sprintf("to catch an error of %.3g%% in the cost takes %.3g pairs of jumps, as many as %.0f draws hold, and this run drew %d", percent, needed, r.Needed, pairs)
	}
	if math.IsInf(r.Needed, 1) {
		r.Needed = 0
	}
	r.addUnless(reason, verdict.Judge("cost", cost.Value, r.target(), cost.Error, verdict.TwoSided))
	return cost, err
}
