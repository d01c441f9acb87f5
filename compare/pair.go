package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
)

const (
	// pairFewestDraws is the least with which the bounds are tested at all.
	pairFewestDraws = 1000
	// The solver takes batches of pairBatchRows rows, or fewer rows if there would
	// be under pairFewestBatches of them: Catoni's estimate needs many terms.
	pairBatchRows, pairFewestBatches, pairMostBatches = 256, 64, 256
	// pairMostPilot is the most rows on which the potentials are fitted.
	pairMostPilot = 1 << 15
)

type pairOptions struct {
	Level    float64
	Draws    int // of each model; 0 chooses about two seconds of work
	Seed     uint64
	Workers  int
	Progress func(done, total int64)
}

type pairOutcome struct {
	Checks []Check
	Draws  int
	// Empirical is the exact distance between the first rows of the two samples,
	// on the scale of W_p. It is biased upward, and no check rests on it.
	Empirical float64
	Note      string
}

// pairChecks validates a pair that has no optimal coupling to simulate, from
// independent samples. A right theory fails with chance at most opt.Level.
// docs/pairs.md gives the statistics and their bounds.
func pairChecks(ctx context.Context, a, b crv.Model, theory analytic.DistanceResult, opt pairOptions) (pairOutcome, error) {
	level := cmp.Or(opt.Level, DefaultLevel) / 4
	s, err := drawPair(ctx, a, b, opt)
	if err != nil {
		return pairOutcome{}, err
	}
	out := pairOutcome{Draws: s.draws}
	for i, name := range []string{"law of the first vector", "law of the second vector"} {
		side := s.sides[i]
		check, err := law.Check(ctx, name, side.model, side.rows, level, side.sampler.MeanSquaredError(), side.model.Marginal().Accuracy(), opt.Workers)
		if err != nil {
			return pairOutcome{}, err
		}
		out.Checks = append(out.Checks, check)
	}

	solved := min(s.draws, 1<<13)
	if a.Dim() > 3 {
		solved = min(s.draws, 1<<11)
	}
	if out.Empirical, err = s.distance(ctx, 0, solved, theory.Order, opt.Workers); err != nil {
		return pairOutcome{}, err
	}
	out.Note = fmt.Sprintf("The empirical distance, between %d independent draws of each vector, is biased upward and may exceed a right bound.", solved)

	var checks []Check
	if s.draws < pairFewestDraws {
		checks = []Check{{
			Name: "lower bound", Estimate: out.Empirical, Target: theory.Lower, Margin: theory.Lower, Side: AtLeast, Verdict: Inconclusive,
			Note: fmt.Sprintf("testing the bounds needs at least %d draws", pairFewestDraws),
		}}
	} else if checks, err = s.boundChecks(ctx, theory, level, opt.Workers); err != nil {
		return pairOutcome{}, err
	}
	out.Checks = append(out.Checks, checks...)
	if !theory.HasBound {
		out.Note += " There is no upper bound to check."
	}
	s.finish()
	return out, nil
}

// distance is the exact W_p between count rows of the samples, from row first on.
func (s *pairSamples) distance(ctx context.Context, first, count int, order float64, workers int) (float64, error) {
	a, b := s.rows(first, first+count)
	result, err := empirical.Wasserstein(ctx, empirical.Sample{Dim: s.dim, Points: a}, empirical.Sample{Dim: s.dim, Points: b},
		empirical.Options{Order: order, Workers: workers})
	return result.Distance, err
}

// A pairScale turns costs between the truncated laws, in a unit in which high
// powers stay in range, into distances between the models.
type pairScale struct {
	order, unit float64
	slack       float64 // bounds how far truncation has moved W_p
}

func (k pairScale) cost(distance float64) float64 { return math.Pow(max(0, distance)/k.unit, k.order) }
func (k pairScale) distance(cost float64) float64 { return math.Pow(max(0, cost), 1/k.order) * k.unit }

// boundChecks tests the bounds, each at the given level. It rescales the rows.
func (s *pairSamples) boundChecks(ctx context.Context, theory analytic.DistanceResult, level float64, workers int) ([]Check, error) {
	k := pairScale{order: theory.Order, unit: s.unit()}
	for _, side := range s.sides {
		k.slack += side.truncationNorm(k.order)
		floats.Scale(1/k.unit, side.rows)
	}
	lower, err := s.lowerCheck(ctx, theory.Lower, k, level, workers)
	if err != nil || !theory.HasBound {
		return []Check{lower}, err
	}
	return []Check{lower, s.upperCheck(theory.Bound, k, level)}, nil
}

// lowerCheck holds the solver's distance between batches of rows above a lower
// bound. The cost is convex in the two laws, so its mean is at least W_p^p and
// its bias cannot fail a right bound. By the Efron–Stein inequality its variance
// on m rows is at most 2·E‖X − Y‖^(2p)/m, for independent X and Y.
func (s *pairSamples) lowerCheck(ctx context.Context, lower float64, k pairScale, level float64, workers int) (Check, error) {
	rows := min(pairBatchRows, s.draws/pairFewestBatches)
	batches := min(s.draws/rows, max(pairFewestBatches, 3*pairMostBatches/max(3, s.dim)))
	target := k.cost(lower - k.slack)
	test := catoni.New(target, 2*s.gapMoment(2*k.order, k.unit)/float64(rows), batches, level)

	var scores float64
	err := blocks.Run(ctx, batches, workers, func() blocks.Worker {
		return func(batch int) func() error {
			distance, err := s.distance(ctx, batch*rows, rows, k.order, 1)
			return func() error {
				scores += test.Score(math.Pow(distance, k.order))
				return err
			}
		}
	})
	if err != nil {
		return Check{}, err
	}
	estimate := test.Estimate(scores)
	check := verdict.Judge("lower bound", k.distance(estimate), lower, lower-k.distance(target-test.Margin()), AtLeast)
	check.Note = fmt.Sprintf("held against exact distances between %d batches of %d draws", batches, rows)
	if seen := k.distance(estimate+test.Margin()) + k.slack; check.Verdict == Pass && !math.IsInf(seen, 1) {
		check.Note += fmt.Sprintf(", which would refute only a value above about %.3g", seen)
	}
	return check, nil
}

// upperCheck holds a dual estimate of the distance, which has no upward bias,
// below an upper bound.
func (s *pairSamples) upperCheck(bound float64, k pairScale, level float64) Check {
	pilot := min(pairMostPilot, s.draws/4)
	a, b := s.rows(0, pilot)
	dual := newPairDual(a, b, s.dim, k.order)
	a, b = s.rows(pilot, s.draws)
	estimate, margin := dual.estimate(a, b, level)

	check := verdict.Judge("upper bound", k.distance(estimate), bound, k.distance(k.cost(bound+k.slack)+margin)-bound, AtMost)
	switch seen := k.distance(estimate-margin) - k.slack; {
	case check.Verdict == Fail:
		check.Note = fmt.Sprintf("the draws show that the distance is at least %.3g", seen)
	case seen > 0:
		check.Note = fmt.Sprintf("a value below %.3g (%.0f%% too low) would have failed; one that is too high cannot be seen", seen, 100*(1-seen/bound))
	default:
		check.Note = "the draws do not show that the distance is above 0, so no value would have failed"
		if s.draws < s.chosen && bound > 0 {
			check.Verdict = Inconclusive
			check.Note += fmt.Sprintf("; the default is %d draws", s.chosen)
		}
	}
	return check
}
