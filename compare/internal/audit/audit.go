// Package audit tests draws made elsewhere against a [Law], and says in words what it finds.
//
// It reads every form that package sim draws. Where theory gives the law of the
// draws, it is used: the Laplace transform for totals (package laplace), the Poisson
// process for the sizes of atoms (arrivals), and moments for normalised weights
// (weights). For the rest, and for each column's distribution function, the draws are
// held against reference draws of the model. Posterior draws are also held against the predictive chances.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// A Claim says what a sample is supposed to be: the draws of a law under some
// of the options of package sim. Their seed is that of the reference draws.
type Claim struct {
	Law Law
	sim.Options
	// Wide says that a row holds all of a draw's Atoms, and not one.
	Atoms, Wide bool
	// Thin keeps the first draw and every Thin-th after it. It is at least 1, or AutoThin.
	Thin  int
	Level float64

	// given is the sample as Run was given it.
	given empirical.Sample
	// refit says that only the verdict is wanted, to confirm the cause of another claim's failure.
	refit bool
	// trueWeights says that the largest jumps were divided by the whole total, and not by their own sum.
	trueWeights bool
	// referenceError is how far the chances of reference draws may be off, beyond the default tolerance.
	referenceError float64
}

// An Outcome is what an audit found. compare.SampleResult describes the fields.
type Outcome struct {
	Verdict     verdict.Verdict
	Draws       int
	Checks      []verdict.Check
	Findings    []string
	Unseen      Unseen
	NeededDraws int64
	Thin        int
}

// Fractions of the significance level. What is left goes to the tests of the law.
const (
	independenceAlpha = 0.1
	cutAlpha          = 0.02 // the chance that a series of some jumps ends unusually early
	lawAlpha          = 1 - independenceAlpha - cutAlpha
)

// Run tests a sample against a claim.
func Run(ctx context.Context, c Claim, sample empirical.Sample) (Outcome, error) {
	c, err := c.withWidth(sample.Dim)
	if err != nil {
		return Outcome{}, err
	}
	if c.Thin == AutoThin {
		return c.runChain(ctx, sample)
	}
	if err := c.admit(ctx, sample); err != nil {
		return Outcome{}, err
	}
	c.Seed, c.given = referenceSeed(c.Seed, sample.Points), sample
	run := c.auditRows
	if _, ok := c.Law.(Posterior); ok {
		run = c.auditPosterior
	} else if c.Atoms {
		run = c.auditAtoms
	}
	r, err := run(ctx, sample)
	if err != nil {
		return Outcome{}, err
	}
	if r.failed() && !c.refit {
		r.nameCause(ctx)
	}
	return r.outcome(), ctx.Err()
}

// mostValue keeps sums of values finite. Package sim draws none larger.
const mostValue = 1e300

// admit returns the first reason why no verdict can be given, whatever the form.
func (c Claim) admit(ctx context.Context, sample empirical.Sample) error {
	if c.hasLevyMeasure() {
		if err := c.model().Validate(); err != nil {
			return err
		}
	}
	switch {
	case c.Thin < 1:
		return fmt.Errorf("thin = %d is out of range: it must be at least 1", c.Thin)
	case sample.Dim < 1 || len(sample.Points)%sample.Dim != 0:
		return fmt.Errorf("%d values do not make whole rows of %d", len(sample.Points), sample.Dim)
	case len(sample.Points) == 0:
		return errors.New("the sample has no rows")
	case sample.Weights != nil:
		return errors.New("the sample has weights; only plain independent draws can be checked")
	}
	for k, x := range sample.Points {
		if !(math.Abs(x) <= mostValue) {
			return fmt.Errorf("row %d, column %d is %g; it must be a finite number, and at most %g",
				k/sample.Dim+1, k%sample.Dim+1, x, mostValue)
		}
	}
	return cmp.Or(c.checkForm(), c.Law.Prepare(ctx))
}

// roundingOf returns the rounding of some of the sample's values. A sampler may
// find a weight as 1 less the others, which loses the small ones' digits.
func (c Claim) roundingOf(values []float64) tally.Rounding {
	if c.Normalize {
		return tally.RoundingOf(values).OfDifferences(1)
	}
	rounding := tally.RoundingOf(values)
	if _, ok := c.Law.(mixture); ok {
		rounding.Absolute = max(rounding.Absolute, leastMixedValue)
	}
	return rounding
}

// evenlySpaced returns at most so many of the numbers below count, evenly spread from 0.
func evenlySpaced(count, most int) []int {
	picked := make([]int, min(count, most))
	for k := range picked {
		picked[k] = k * count / len(picked)
	}
	return picked
}
