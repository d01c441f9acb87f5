package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/paired"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// DefaultResolution is the error in W*ₚᵖ, as a share of it, that a run is sized to catch.
const DefaultResolution = 0.05

// RunOptions tune a validation. The zero value gives the defaults.
type RunOptions struct {
	// Order is the order p of the distances; 2 by default.
	Order float64
	// Level bounds the chance that a correct program fails any check.
	Level float64
	// Resolution sets the number of draws: an error of this share of W*ₚᵖ is
	// caught 9 times in 10.
	Resolution float64
	// Claim, if set, is a value of W*ₚᵖ to test in place of the computed one.
	Claim *float64
	// Reference holds values from another source, which the computed ones must match.
	Reference Reference
	// Draws fixes the number of draws of the vectors. If it is too few, a run that
	// finds nothing wrong is inconclusive.
	Draws int
	// Jumps or Threshold, as in sim.Truncation, validates the models' series under
	// that cut in place of the default one.
	Jumps     int
	Threshold float64
	Seed      uint64
	// Workers is the number of cores to use, or 0 for all. It changes no result.
	Workers int
	// Progress, if set, is told how much of the work is done, one call at a time.
	Progress func(done, total int64)
}

// RunResult is the outcome of a validation. Empirical, Extended, Lower and Bound
// are on the scale of Wₚ, and Claim on that of Wₚᵖ.
type RunResult struct {
	Verdict Verdict `json:"verdict"`
	Model   string  `json:"model"`
	Other   string  `json:"other"`
	// Draws counts the draws of the two vectors, and Pairs the pairs of jumps that
	// were drawn for the cost.
	Draws int   `json:"draws"`
	Pairs int64 `json:"pairs,omitempty"`
	// Needed is the number of draws that a pass takes. It is 0 where no number would do.
	Needed float64 `json:"-"`
	// NeededDraws is Needed if the run had too few draws and nothing failed, and otherwise 0.
	NeededDraws int64   `json:"needed_draws,omitempty"`
	Order       float64 `json:"order"`
	// Empirical is the exact distance between the two samples. It is NaN where the
	// mass is so extreme that none were drawn at it.
	Empirical float64 `json:"empirical"`
	// Extended is the analytic W*ₚ, and Error estimates its absolute error.
	Extended float64 `json:"extended"`
	Error    float64 `json:"error"`
	Lower    float64 `json:"lower"`
	// Bound is nil only in a stored result that had none.
	Bound *float64 `json:"bound"`
	// Index is the analytic index; nil unless the order is 2, Other is Model's comonotone
	// vector and the marginals are equal.
	Index      *float64 `json:"index"`
	Claim      *float64 `json:"claim"`
	Level      float64  `json:"level"`
	Resolution float64  `json:"resolution"`
	// Findings say why a verdict is inconclusive, and if the vectors were drawn at another mass.
	Findings []string `json:"findings,omitempty"`
	Checks   []Check  `json:"checks"`
}

// Run validates the theory for two models against simulation. If other is the
// zero Model, it is model.Comonotone().
//
// The two are drawn together, from a coupling of their Lévy measures. Its cost tests
// W*ₚᵖ from both sides, and the exact distance between the two samples is held
// against the bounds on Wₚ. A run passes only if W*ₚᵖ was tested at the resolution.
func Run(ctx context.Context, model, other crv.Model, opt RunOptions) (RunResult, error) {
	opt, err := opt.withDefaults()
	err = cmp.Or(err, model.Validate())
	if err != nil {
		return RunResult{}, err
	}
	if other.Dim() == 0 {
		other = model.Comonotone()
	}
	if err := other.Validate(); err != nil {
		return RunResult{}, err
	}
	plan, err := paired.NewPlan(ctx, model, other, paired.Options{
		Order: opt.Order, Level: opt.Level, Resolution: opt.Resolution, Claim: opt.Claim, Draws: opt.Draws,
		Truncation: sim.Truncation{Jumps: opt.Jumps, Threshold: opt.Threshold}, Workers: opt.Workers, Progress: opt.Progress,
	})
	if err != nil {
		return RunResult{}, err
	}
	found, err := plan.Test(ctx, opt.Seed)
	if err != nil {
		return RunResult{}, err
	}
	return opt.result(model, other, found), nil
}

func (opt RunOptions) result(model, other crv.Model, found paired.Outcome) RunResult {
	theory := found.Theory
	r := RunResult{
		Model: model.String(), Other: other.String(), Draws: found.Draws, Pairs: found.Pairs, Needed: found.Needed,
		Order: opt.Order, Empirical: found.Empirical,
		Extended: theory.Extended, Error: theory.Error, Lower: theory.Lower, Bound: &theory.Bound,
		Index: found.Index, Claim: opt.Claim, Level: opt.Level, Resolution: opt.Resolution,
		Findings: found.Findings, Checks: append(found.Checks, opt.Reference.checks(model, theory)...),
	}
	r.Verdict = verdict.Overall(r.Checks)
	if r.Verdict == Inconclusive && r.Needed > float64(r.Draws) {
		r.NeededDraws = int64(min(r.Needed, 1e18))
	}
	return r
}

func (opt RunOptions) withDefaults() (_ RunOptions, err error) {
	opt.Order = cmp.Or(opt.Order, 2)
	opt.Resolution = cmp.Or(opt.Resolution, DefaultResolution)
	opt.Level, err = verdict.Level(opt.Level)
	switch {
	case !(opt.Order >= 1 && opt.Order <= 100):
		return opt, fmt.Errorf("order = %g is out of range: it must be from 1 to 100", opt.Order)
	case !(opt.Resolution >= 1e-6 && opt.Resolution <= 1):
		return opt, fmt.Errorf("resolution = %g is out of range: it is a share, from 1e-6 to 1", opt.Resolution)
	case opt.Draws < 0:
		return opt, fmt.Errorf("n = %d is out of range: there must be at least 1 draw", opt.Draws)
	case opt.Claim != nil && (!(*opt.Claim >= 0) || math.IsInf(*opt.Claim, 1)):
		return opt, fmt.Errorf("claim = %g is out of range: it must be finite and not negative", *opt.Claim)
	case opt.Jumps != 0 && opt.Threshold != 0:
		return opt, errors.New("give at most one of jumps and threshold")
	}
	return opt, cmp.Or(err, verdict.Workers(opt.Workers), opt.Reference.validate())
}
