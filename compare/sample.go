package compare

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
)

// SampleOptions say how CheckSample works. The zero value is a good default.
type SampleOptions struct {
	// Level bounds the chance that correct draws fail. Zero means DefaultLevel.
	Level float64
	// Thin keeps the first row and every Thin-th after it, as for a Markov chain.
	// Zero keeps all.
	Thin int
	// Seed seeds the reference draws behind SampleResult.Empirical. The verdict
	// does not depend on it.
	Seed uint64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers int
}

// A SampleResult says whether draws fit a model.
type SampleResult struct {
	Verdict Verdict `json:"verdict"`
	// Model is the model in full.
	Model string  `json:"model"`
	Draws int     `json:"draws"`
	Level float64 `json:"level"`
	// Checks holds the statistic that is furthest out in each family: "range",
	// "independence", "marginals" and, with several coordinates, "dependence" and "joint law".
	Checks []Check `json:"checks"`
	// Findings say in words what is off or, if nothing failed, what could have
	// gone unseen. There is at least one.
	Findings []string `json:"findings"`
	Unseen   Unseen   `json:"unseen"`
	// NeededDraws is about how many draws would settle an inconclusive verdict.
	// It is zero for other verdicts, and when no number would do.
	NeededDraws int64 `json:"needed_draws,omitempty"`
	// Empirical is W₂ from the draws to the model's comonotone vector, and Bound
	// is what theory allows the true distance. Empirical is biased upward and
	// often exceeds Bound for correct draws, so it has no part in the verdict.
	// Each is nil if it does not exist, as when the variance is infinite, or
	// cannot be computed.
	Empirical *float64 `json:"empirical"`
	Bound     *float64 `json:"bound"`
}

// Unseen gives the smallest errors that a check of so many draws is sure to
// catch 9 times in 10. Smaller ones could have gone unseen.
type Unseen struct {
	// Scale stands for one coordinate multiplied or divided by 1 + Scale. It is
	// at most 1, which means that even a factor of two might be missed.
	Scale float64 `json:"scale"`
	// Correlation is a change in the correlation of a pair of coordinates, made
	// by turning a share of the Lévy measure comonotone or independent. It is
	// zero in one dimension. Above seven dimensions it speaks only for the pairs
	// that are tested: those at most three apart, round a ring.
	Correlation float64 `json:"correlation"`
}

// CheckSample tests whether the rows of sample, made by any program, are
// independent draws of the model: their range, each marginal, the dependence
// of pairs, and the law of their sum. Correct draws fail with chance at most
// opt.Level, for any number of rows. They may be rounded to six significant
// digits, to float32 or to three or more decimals, and may come from a series
// whose small jumps were replaced by their mean, with a root mean square error
// of up to a thousandth of the standard deviation.
//
// If nothing fails, but a factor of two in scale or an error of 0.5 in a
// correlation might have been missed, the verdict is inconclusive. A sample of
// the wrong dimension, with weights, with no rows, or with a value that is not
// finite is an error. A negative value is a failure.
func CheckSample(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (SampleResult, error) {
	level, err := verdict.Level(opt.Level)
	if err != nil {
		return SampleResult{}, err
	}
	if err := verdict.Workers(opt.Workers); err != nil {
		return SampleResult{}, err
	}
	if err := sampleFits(model, sample); err != nil {
		return SampleResult{}, err
	}
	if opt.Thin < 0 {
		return SampleResult{}, fmt.Errorf("thin = %d is out of range: it must be at least 1", opt.Thin)
	}
	if opt.Thin > 1 {
		var kept []float64
		for row := 0; row < sample.Len(); row += opt.Thin {
			kept = append(kept, sample.Points[row*sample.Dim:][:sample.Dim]...)
		}
		sample.Points = kept
	}
	found, err := audit.Totals(ctx, model, sample, max(1, opt.Thin), level, opt.Workers)
	if err != nil {
		return SampleResult{}, err
	}
	result := SampleResult{
		Verdict: found.Verdict, Model: model.String(), Draws: sample.Len(), Level: level,
		Checks: found.Checks, Findings: found.Findings, Unseen: Unseen(found.Unseen), NeededDraws: found.NeededDraws,
	}
	result.Empirical, result.Bound = sampleDistance(ctx, model, sample, opt)
	if err := ctx.Err(); err != nil {
		return SampleResult{}, err
	}
	return result, nil
}

// sampleFits returns the first reason why sample cannot be held against model.
func sampleFits(model crv.Model, sample empirical.Sample) error {
	d := model.Dim()
	switch {
	case d < 1:
		return errors.New("the model is empty; make one with crv.Parse")
	case sample.Dim != d:
		return fmt.Errorf("the number of columns is %d, but the model %s has dimension %d", sample.Dim, model, d)
	case len(sample.Points)%d != 0:
		return fmt.Errorf("%d values do not make whole rows of %d", len(sample.Points), d)
	case len(sample.Points) == 0:
		return errors.New("the sample has no rows")
	case sample.Weights != nil:
		return errors.New("the sample has weights; only plain independent draws can be checked")
	}
	for k, x := range sample.Points {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return fmt.Errorf("row %d, column %d is %g; it must be a finite number", k/d+1, k%d+1, x)
		}
	}
	return nil
}
