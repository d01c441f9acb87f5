// Package paired validates the theory of two models by drawing them together, from a
// coupling of their Lévy measures. docs/methods/verdicts.md derives every margin.
//
//   - Pairs of jumps test the coupling's cost, and with it W* and the index (cost.go).
//   - Pairs of vectors test that the coupling has the two laws (laws.go), and their
//     exact distance is held between the bounds on W (bounds.go). vectors.go draws them.
package paired

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// The significance level of each check, as a fraction of the run's. They sum to 1.
// The lower bound needs none.
const (
	lawAlpha    = 0.1  // each of the two coupled laws
	seriesAlpha = 0.05 // each of the two models' own series
	costAlpha   = 0.2  // each side of the cost
	boundAlpha  = 0.1  // the upper bound
	indexAlpha  = 0.1  // each side of the index's denominator
)

// workBudget is the most work, in the units of sim.MaxWork, that one part of a run
// takes on by itself: some seconds on two cores. Options.Draws may exceed it.
const workBudget = 2e9

// screeningBudget is spent on a part that cannot be afforded, to look for a gross error.
const screeningBudget = workBudget / 50

// Options are those of compare.RunOptions, checked and with their defaults filled in.
type Options struct {
	Order, Level, Resolution float64
	Claim                    *float64
	Draws                    int
	Truncation               sim.Truncation
	Workers                  int
	Progress                 func(done, total int64)
}

// An Outcome is what a run found; see compare.RunResult.
type Outcome struct {
	Theory    analytic.DistanceResult
	Index     *float64
	Draws     int
	Pairs     int64
	Needed    float64
	Empirical float64
	Checks    []verdict.Check
	Findings  []string
}

// A run is a validation in progress.
type run struct {
	Outcome
	opt    Options
	models [2]crv.Model
	seed   uint64
	// ownPartner says that the second model is the first one's comonotone vector.
	ownPartner bool
	perJump    float64 // see drawsPerJump
}

// The stages of a run. Each has random streams of its own, and an equal part of the progress.
const (
	vectorStage = iota
	firstSeriesStage
	secondSeriesStage
	costStage
	indexStage
	stages
)

// Test holds the plan against draws from a seed.
func (p Plan) Test(ctx context.Context, seed uint64) (Outcome, error) {
	model, other := p.models[0], p.models[1]
	r := &run{Outcome: Outcome{Theory: p.theory}, opt: p.opt, models: p.models, seed: seed}
	// Only the Lévy measures on the set are tested, so the models need not agree at each location.
	r.ownPartner = other.IsComonotone() && crv.Scalar(other.Marginal()).Equal(crv.Scalar(model.Marginal()))
	r.perJump = drawsPerJump(p.models)
	if err := r.addVectors(ctx, p); err != nil {
		return Outcome{}, err
	}
	cost, err := r.addCost(ctx, p)
	if err != nil {
		return Outcome{}, err
	}
	if r.ownPartner && r.opt.Order == 2 && model.Dim() > 1 && model.EqualMarginals() == nil {
		if err := r.addIndex(ctx, cost); err != nil {
			return Outcome{}, err
		}
	}
	if r.opt.Progress != nil {
		r.opt.Progress(stages*progressSteps, stages*progressSteps)
	}
	return r.Outcome, finite(r.Checks)
}

// finite returns an error if a statistic is not a number, so that none becomes a verdict.
func finite(checks []verdict.Check) error {
	for _, c := range checks {
		if sum := c.Estimate + c.Target + c.Margin; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fmt.Errorf("the check %q has no finite result (estimate %g, target %g, margin %g): rescale the models or lower the order", c.Name, c.Estimate, c.Target, c.Margin)
		}
	}
	return nil
}

const progressSteps = 1 << 20

// schedule returns the seed, the workers and the progress of a stage.
func (r *run) schedule(stage int) stream.Schedule {
	s := stream.Schedule{Seed: stream.New(r.seed, math.MaxUint64-uint64(stage)).Uint64(), Workers: r.opt.Workers}
	if r.opt.Progress != nil {
		s.Progress = func(done, total int64) {
			r.opt.Progress(int64((float64(stage)+float64(done)/float64(total))*progressSteps), stages*progressSteps)
		}
	}
	return s
}

// addUnless adds a check. If it passed although it could not see enough, for the given
// reason, it is inconclusive.
func (r *run) addUnless(reason string, check verdict.Check) {
	if reason != "" && check.Verdict != verdict.Fail {
		check.Verdict = verdict.Inconclusive
		if !slices.Contains(r.Findings, reason) {
			r.Findings = append(r.Findings, reason)
		}
	}
	r.Checks = append(r.Checks, check)
}
