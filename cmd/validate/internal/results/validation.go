package results

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/compare"
)

// A Validated body is that of a run or of a check, which a suite mixes.
type Validated interface {
	Body
	Detailed
	Validation() Validation
}

// A Validation is what tables, plots and JUnit show of runs and checks alike.
type Validation struct {
	Verdict compare.Verdict
	Model   string
	Draws   int
	// Level is this case's share of the command's level.
	Level float64
	// Empirical and Bound are NaN where they do not exist.
	Empirical, Bound float64
	Findings         []string
	Checks           []compare.Check
}

// checkTexts returns a check's numbers down to the margin's second digit. A margin
// is several standard errors, so that is the place of the estimate's own error.
func checkTexts(c compare.Check) (estimate, target, margin string) {
	if !finite(c.Margin) || c.Margin == 0 {
		return Digits(c.Estimate, 4), Digits(c.Target, 4), Exact(c.Margin)
	}
	unit := math.Pow10(leadingPlace(c.Margin, 2) - 1)
	return Within(c.Estimate, unit), Within(c.Target, unit), Digits(c.Margin, 2)
}

// atMost returns the error at which value shows no more than so many digits.
func atMost(digits int, value, absErr float64) float64 {
	if !finite(value) {
		return 0
	}
	unit := math.Pow10(leadingPlace(value, digits) - digits + 1)
	if absErr > unit { // false if it is absent
		return absErr
	}
	return unit
}

// empirical returns the distance between the samples, to the digits that another
// seed would tend to keep.
func (v Validation) empirical() string {
	return Within(v.Empirical, atMost(3, v.Empirical, v.Empirical/math.Sqrt(float64(v.Draws))))
}

// row returns the case's line in a table, given the texts of what theory says.
func (v Validation) row(extended, index, bound string) []Cell {
	return []Cell{
		{"draws", strconv.Itoa(v.Draws), 8},
		{"empirical", v.empirical(), 9},
		{"bound", bound, 9},
		{"W*", extended, 9},
		{"index", index, 7},
		{"verdict", string(v.Verdict), 7},
	}
}

// notes says why a case did not pass.
func (v Validation) notes() []string {
	if v.Verdict == compare.Pass {
		return nil
	}
	var notes []string
	for _, c := range v.Checks {
		if c.Verdict == compare.Fail {
			estimate, target, margin := checkTexts(c)
			notes = append(notes, fmt.Sprintf("%s failed: estimate %s, target %s %s, margin %s", c.Name, estimate, c.Side, target, margin))
		}
	}
	return append(notes, v.Findings...)
}

// countVerdicts sums up a job.
func countVerdicts(job []Record) string {
	counts := map[compare.Verdict]int{}
	var level float64
	for _, r := range job {
		if body, ok := r.Body.(Validated); ok {
			v := body.Validation()
			counts[v.Verdict]++
			level += v.Level
		}
	}
	return fmt.Sprintf("%d pass, %d fail, %d inconclusive. The chance of any false failure is at most %.3g.",
		counts[compare.Pass], counts[compare.Fail], counts[compare.Inconclusive], level)
}

// detail returns the facts that have a value, each a name and a text, and then
// the checks, the findings and the verdict.
func (v Validation) detail(facts [][]string) string {
	facts = slices.DeleteFunc(facts, func(fact []string) bool { return fact[1] == "" || fact[1] == "-" })
	checks := [][]string{{"check", "estimate", "", "target", "margin", "verdict"}}
	var notes strings.Builder
	for _, c := range v.Checks {
		estimate, target, margin := checkTexts(c)
		checks = append(checks, []string{c.Name, estimate, string(c.Side), target, margin, string(c.Verdict)})
		if c.Note != "" {
			notes.WriteString(printable(c.Name+": "+c.Note) + "\n")
		}
	}
	if notes.Len() > 0 {
		notes.WriteString("\n")
	}
	for _, finding := range v.Findings {
		notes.WriteString(printable(finding) + "\n")
	}
	table := ""
	if len(v.Checks) > 0 {
		table = aligned(checks) + "\n"
	}
	return fmt.Sprintf("%s\n%s%sVerdict: %s, at level %.3g.\n", aligned(facts), table, &notes, v.Verdict, v.Level)
}

// Verdict returns the gravest verdict among the records, or Pass if they have none.
func Verdict(records []Record) compare.Verdict {
	verdict := compare.Pass
	for _, r := range records {
		if body, ok := r.Body.(Validated); ok {
			verdict = verdict.Worse(body.Validation().Verdict)
		}
	}
	return verdict
}
