package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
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
	// Draws fixes the number of draws. If it is too few for the resolution, a run
	// that finds nothing wrong is inconclusive.
	Draws int
	Seed  uint64
	// Workers is the number of cores to use, or 0 for all. It changes no result.
	Workers int
	// Progress, if set, is told the number of draws made, one call at a time.
	Progress func(done, total int64)

	// transportMap replaces the optimal map, for tests that plant a fault.
	transportMap func(sum float64) float64
}

// RunResult is the outcome of a validation. Empirical, Extended, Lower and Bound
// are on the scale of Wₚ, and Claim on that of Wₚᵖ.
type RunResult struct {
	Verdict Verdict `json:"verdict"`
	Model   string  `json:"model"`
	Other   string  `json:"other"`
	Draws   int     `json:"draws"`
	// Needed is the number of draws that the resolution takes. It is 0 for a pair
	// with no formula, and where no number of draws would do.
	Needed float64 `json:"-"`
	// NeededDraws is Needed for an inconclusive verdict, and otherwise 0.
	NeededDraws int64   `json:"needed_draws,omitempty"`
	Order       float64 `json:"order"`
	// Empirical is the exact distance between the two samples.
	Empirical float64 `json:"empirical"`
	// Extended is the analytic W*ₚ, and Error estimates its absolute error.
	Extended float64 `json:"extended"`
	Error    float64 `json:"error"`
	Lower    float64 `json:"lower"`
	// Bound is nil at an order with no closed bound.
	Bound *float64 `json:"bound"`
	// Index is the analytic index; nil unless Other is Model's comonotone vector.
	Index      *float64 `json:"index"`
	Claim      *float64 `json:"claim"`
	Level      float64  `json:"level"`
	Resolution float64  `json:"resolution"`
	// Findings say in words what is off, or what could have gone unseen.
	Findings []string `json:"findings,omitempty"`
	Checks   []Check  `json:"checks"`
}

// Run validates the theory for two models against simulation. If other is the
// zero Model, it is the comonotone vector with the model's marginals.
//
// In one dimension, and at order 2 against a comonotone vector, the two are
// drawn together under the optimal coupling, which tests W*ₚᵖ from both sides.
// Any other pair is drawn apart, and the exact distance between the samples is
// held against the bounds.
func Run(ctx context.Context, model, other crv.Model, opt RunOptions) (RunResult, error) {
	opt, err := opt.withDefaults()
	if err != nil {
		return RunResult{}, err
	}
	if model.Dim() == 0 {
		return RunResult{}, errors.New("there is no model to validate")
	}
	ownPartner := other.Dim() == 0
	if ownPartner {
		other = model.Comonotone()
	}
	theory, err := analytic.Distance(ctx, model, other, opt.Order)
	if err != nil {
		return RunResult{}, err
	}
	r := RunResult{
		Model: model.String(), Other: other.String(), Order: opt.Order, Extended: theory.Extended, Error: theory.Error, Lower: theory.Lower,
		Claim: opt.Claim, Level: opt.Level, Resolution: opt.Resolution,
	}
	if theory.HasBound {
		r.Bound = &theory.Bound
	}
	if analytic.HasFormula(model, other, opt.Order) {
		if !other.IsComonotone() {
			model, other = other, model
		}
		withIndex := model.Dim() > 1 && (ownPartner || other.String() == model.Comonotone().String())
		err = r.addCoupled(ctx, model, other, theory, withIndex, opt)
	} else {
		err = r.addApart(ctx, model, other, theory, opt)
	}
	if err != nil {
		return RunResult{}, err
	}
	if r.Verdict = verdict.Overall(r.Checks); r.Verdict == Inconclusive {
		r.NeededDraws = int64(min(math.Ceil(r.Needed), 1e18))
	}
	return r, nil
}

func (opt RunOptions) withDefaults() (RunOptions, error) {
	opt.Order = cmp.Or(opt.Order, 2)
	opt.Level = cmp.Or(opt.Level, DefaultLevel)
	opt.Resolution = cmp.Or(opt.Resolution, DefaultResolution)
	switch {
	case !(opt.Order >= 1 && opt.Order <= 100):
		return opt, fmt.Errorf("order = %g is out of range: it must be from 1 to 100", opt.Order)
	case !(opt.Level >= 1e-100 && opt.Level < 1):
		return opt, fmt.Errorf("level = %g is out of range: it must be from 1e-100 to below 1", opt.Level)
	case !(opt.Resolution >= 1e-6 && opt.Resolution <= 1):
		return opt, fmt.Errorf("resolution = %g is out of range: it is a share, from 1e-6 to 1", opt.Resolution)
	case opt.Draws < 0:
		return opt, fmt.Errorf("n = %d is out of range: there must be at least 1 draw", opt.Draws)
	case opt.Claim != nil && (!(*opt.Claim >= 0) || math.IsInf(*opt.Claim, 1)):
		return opt, fmt.Errorf("claim = %g is out of range: it must be finite and not negative", *opt.Claim)
	}
	return opt, nil
}

// claimed returns the theory with the user's cost in place of the computed one.
// Only at order 2 does the bound follow from the cost alone.
func (opt RunOptions) claimed(theory analytic.DistanceResult) analytic.DistanceResult {
	if opt.Claim != nil {
		theory.Cost = *opt.Claim
		if opt.Order == 2 {
			theory.Bound = math.Hypot(math.Sqrt(theory.Cost), theory.MeanGap)
		}
	}
	return theory
}

// addApart validates a pair that has no formula, and so no coupling to draw.
func (r *RunResult) addApart(ctx context.Context, model, other crv.Model, theory analytic.DistanceResult, opt RunOptions) error {
	outcome, err := pairChecks(ctx, model, other, opt.claimed(theory),
		pairOptions{Level: opt.Level, Draws: opt.Draws, Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress})
	if err != nil {
		return err
	}
	r.Checks, r.Draws, r.Empirical, r.Findings = outcome.Checks, outcome.Draws, outcome.Empirical, []string{outcome.Note}
	if opt.Claim != nil {
		check := verdict.Judge("cost", theory.Cost, *opt.Claim, theory.CostError, TwoSided)
		check.Note = "the estimate and its margin come from the discretised Lévy measures"
		if check.Verdict == Pass && 2*theory.CostError > opt.Resolution*theory.Cost {
			check.Verdict = Inconclusive
			check.Note += ", and are too coarse for the resolution"
		}
		r.Checks = append(r.Checks, check)
	}
	return nil
}
