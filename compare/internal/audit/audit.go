// Package audit tests draws made elsewhere against a model, and says in words what it finds.
//
// It reads every form that package sim draws. Where theory gives the law of the
// draws, it is used: the Laplace transform for totals (package law), the Poisson
// process for the sizes of atoms (arrivals), and moments for normalised weights
// (weights). For the rest, and for each column's distribution function, the draws are
// held against reference draws of the model.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/independence"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// A Claim says what a sample is supposed to be: the draws that package sim makes
// of a model with some options. Their seed is that of the reference draws.
type Claim struct {
	Model crv.Model
	sim.Options
	Atoms bool
	// Thin keeps the first draw and every Thin-th after it. It is at least 1.
	Thin  int
	Level float64

	// given is the sample as Run was given it.
	given empirical.Sample
	// refit says that only the verdict is wanted, to confirm the cause of another claim's failure.
	refit bool
}

// An Outcome is what an audit found. compare.SampleResult describes the fields.
type Outcome struct {
	Verdict     verdict.Verdict
	Draws       int
	Checks      []verdict.Check
	Findings    []string
	Unseen      Unseen
	NeededDraws int64
}

// Fractions of the significance level. What is left goes to the tests of the law.
const (
	independenceAlpha = 0.1
	cutAlpha          = 0.02 // the chance that a series of some jumps ends unusually early
	lawAlpha          = 1 - independenceAlpha - cutAlpha
)

// Run tests a sample against a claim.
func Run(ctx context.Context, c Claim, sample empirical.Sample) (Outcome, error) {
	if err := c.admit(ctx, sample); err != nil {
		return Outcome{}, err
	}
	c.Seed, c.given = referenceSeed(c.Seed, sample.Points), sample
	run := c.auditRows
	if c.Atoms {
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
	switch err := c.Model.Validate(); {
	case err != nil:
		return err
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
			return fmt.Errorf("row %d, column %d is %g; it must be a finite number, and at most %g", k/sample.Dim+1, k%sample.Dim+1, x, mostValue)
		}
	}
	return cmp.Or(c.Check(c.Atoms), c.Model.Prepare(ctx))
}

// roundingOf returns the rounding of some of the sample's values. A sampler may
// find a weight as 1 less the others, which loses the small ones' digits.
func (c Claim) roundingOf(values []float64) tally.Rounding {
	if c.Normalize {
		return tally.RoundingOf(values).OfDifferences(1)
	}
	return tally.RoundingOf(values)
}

// A report gathers the tests of one audit.
type report struct {
	draws  int
	checks []verdict.Check
	// findings speak of failures, and remarks of what a pass has not looked at.
	findings, remarks []string
	causes            []cause
	// effects each note the errors that a test would catch with so many times the draws.
	effects []func(times float64, u *Unseen)
	// caveat, if set, says why the draws cannot pass though nothing failed.
	caveat string
	// proof, if set, says why draws that did not fail are right, however few.
	proof string
	// costly says that there were fewer reference draws than the sample called for.
	costly bool
}

// add notes a statistic under the name of its check, and its finding if it failed.
func (r *report) add(name string, s verdict.Statistic) {
	r.checks = append(r.checks, s.Check(name))
	if s.Failed() {
		r.findings = append(r.findings, s.Finding)
	}
}

// addUnlessExplained is add for a statistic that any earlier failure would upset.
func (r *report) addUnlessExplained(name string, s verdict.Statistic) {
	if r.failed() {
		r.checks = append(r.checks, s.Check(name))
	} else {
		r.add(name, s)
	}
}

func (r *report) failed() bool { return verdict.Overall(r.checks) == verdict.Fail }

// A drawer makes up to n reference rows.
type drawer func(ctx context.Context, n int) (empirical.Sample, error)

// begin starts a report with the test that the draws are independent. If they
// are not, no other margin holds, and the report is complete.
func (c Claim) begin(ctx context.Context, rows empirical.Sample, rounding tally.Rounding, unit string, draw drawer) (*report, error) {
	table := independence.Table{Values: rows.Points, Width: rows.Dim, Rounding: rounding, Unit: unit, Thin: c.Thin}
	table.Reference = func() []float64 {
		reference, err := draw(ctx, rows.Len())
		if err != nil {
			return nil
		}
		return reference.Points
	}
	table.Advice = func(step int) string { return fmt.Sprintf("try --thin %d, which keeps one %s in %d", step, unit, step) }
	result, err := independence.Test(ctx, table, independenceAlpha*c.Level, c.Workers)
	r := &report{draws: rows.Len()}
	r.add("independence", result)
	return r, err
}

func (r *report) outcome() Outcome {
	o := Outcome{Verdict: verdict.Overall(r.checks), Draws: r.draws, Checks: r.checks, Unseen: r.unseen(1)}
	switch {
	case o.Verdict == verdict.Fail:
		o.Findings = r.findings
	case r.proof != "":
		o.Verdict, o.Findings = verdict.Pass, []string{"nothing is off; " + r.proof}
	case r.caveat != "":
		o.Verdict, o.Findings = verdict.Inconclusive, []string{r.caveat}
	case o.Verdict == verdict.Pass && o.Unseen.conclusive():
		o.Findings = append([]string{"nothing is off; " + o.Unseen.words()}, r.remarks...)
	default:
		o.Verdict, o.NeededDraws = verdict.Inconclusive, r.neededDraws()
		o.Findings = []string{tooFew(o, r.costly)}
	}
	return o
}

// evenlySpaced returns at most so many of the numbers below count, evenly spread from 0.
func evenlySpaced(count, most int) []int {
	picked := make([]int, min(count, most))
	for k := range picked {
		picked[k] = k * count / len(picked)
	}
	return picked
}
