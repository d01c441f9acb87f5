package audit

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/independence"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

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
	// resolution, if set, is the largest error in a mean weight that a pass may leave unseen.
	resolution float64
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
	case o.Verdict == verdict.Pass && r.conclusive(o.Unseen):
		o.Findings = append([]string{"nothing is off; " + o.Unseen.words()}, r.remarks...)
	default:
		o.Verdict, o.NeededDraws = verdict.Inconclusive, r.neededDraws()
		o.Findings = []string{tooFew(o, r.costly)}
	}
	return o
}
