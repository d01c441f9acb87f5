package results

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/compare"
)

func init() {
	Register("run", func() Body { return new(Validation) })
	Register("check", func() Body { return new(Validation) })
}

// Validation is the result of run or check; see compare.RunResult and
// compare.SampleResult. They share a type because a suite mixes them. A number
// that does not apply is absent.
type Validation struct {
	Verdict compare.Verdict `json:"verdict"`
	Model   string          `json:"model"`
	Other   string          `json:"other,omitempty"`
	File    string          `json:"file,omitempty"` // set by check
	Draws   int             `json:"draws"`
	// Needed is about how many draws would settle an inconclusive verdict.
	Needed    int64  `json:"needed_draws,omitempty"`
	Order     Number `json:"order"`
	Empirical Number `json:"empirical"`
	Extended  Number `json:"extended"`
	// Error estimates the absolute error of Extended.
	Error Number `json:"error"`
	Lower Number `json:"lower"`
	Bound Number `json:"bound"`
	Index Number `json:"index"`
	Claim Number `json:"claim"`
	// Level is this case's share of the command's level.
	Level      Number          `json:"level"`
	Resolution Number          `json:"resolution"`
	Unseen     *compare.Unseen `json:"unseen,omitempty"`
	// Findings say in words what is off, or what could have gone unseen.
	Findings []string `json:"findings,omitempty"`
	Checks   []Check  `json:"checks"`
}

// Check is a compare.Check whose numbers may be infinite.
type Check struct {
	Name     string          `json:"name"`
	Estimate Number          `json:"estimate"`
	Target   Number          `json:"target"`
	Margin   Number          `json:"margin"`
	Side     compare.Side    `json:"side"`
	Verdict  compare.Verdict `json:"verdict"`
	Note     string          `json:"note,omitempty"`
}

// Texts returns the check's numbers down to the margin's second digit. A margin
// is several standard errors, so that is the place of the estimate's own error.
func (c Check) Texts() (estimate, target, margin string) {
	if !finite(c.Margin) || c.Margin == 0 {
		return Digits(c.Estimate, 4), Digits(c.Target, 4), Exact(c.Margin)
	}
	unit := Number(math.Pow10(leadingPlace(c.Margin, 2) - 1))
	return Within(c.Estimate, unit), Within(c.Target, unit), Digits(c.Margin, 2)
}

// atMost returns the error at which value shows no more than so many digits.
func atMost(digits int, value, absErr Number) Number {
	if !finite(value) {
		return 0
	}
	unit := Number(math.Pow10(leadingPlace(value, digits) - digits + 1))
	if absErr > unit { // false if it is absent
		return absErr
	}
	return unit
}

// theory returns the values that theory gives, to at most so many digits.
func (v *Validation) theory(digits int) (extended, index, bound string) {
	return Within(v.Extended, atMost(digits, v.Extended, v.Error)),
		Within(v.Index, atMost(digits, v.Index, 0)),
		boundText(v.Bound, atMost(digits, v.Bound, v.Error), math.Ceil)
}

// empirical returns the distance between the samples, to the digits that another
// seed would tend to keep.
func (v *Validation) empirical() string {
	return Within(v.Empirical, atMost(3, v.Empirical, v.Empirical/Number(math.Sqrt(float64(v.Draws)))))
}

// Row implements Body.
func (v *Validation) Row() []Cell {
	extended, index, bound := v.theory(4)
	return []Cell{
		{"draws", strconv.Itoa(v.Draws), 8},
		{"empirical", v.empirical(), 9},
		{"bound", bound, 9},
		{"W*", extended, 9},
		{"index", index, 7},
		{"verdict", string(v.Verdict), 7},
	}
}

// Notes implements Annotated: it says why a case did not pass.
func (v *Validation) Notes() []string {
	if v.Verdict == compare.Pass {
		return nil
	}
	var notes []string
	for _, c := range v.Checks {
		if c.Verdict == compare.Fail {
			estimate, target, margin := c.Texts()
			notes = append(notes, fmt.Sprintf("%s failed: estimate %s, target %s %s, margin %s", c.Name, estimate, c.Side, target, margin))
		}
	}
	return append(notes, v.Findings...)
}

// Summary implements Summarized.
func (*Validation) Summary(job []Record) string {
	counts := map[compare.Verdict]int{}
	var level Number
	for _, r := range job {
		if v, ok := r.Body.(*Validation); ok {
			counts[v.Verdict]++
			level += v.Level
		}
	}
	return fmt.Sprintf("%d pass, %d fail, %d inconclusive. The chance of any false failure is at most %.3g.",
		counts[compare.Pass], counts[compare.Fail], counts[compare.Inconclusive], level)
}

// Detail implements Detailed.
func (v *Validation) Detail() string {
	var facts [][]string
	add := func(name, text string) {
		if text != "" && text != "-" {
			facts = append(facts, []string{name, text})
		}
	}
	extended, index, bound := v.theory(6)
	add("model", v.Model)
	add("other", v.Other)
	add("file", v.File)
	add("draws", strconv.Itoa(v.Draws))
	add("order p", Exact(v.Order))
	add("index", index)
	add("extended distance W*", extended)
	add("claimed W*^p", Exact(v.Claim))
	add("lower bound on W", boundText(v.Lower, 0, math.Floor))
	add("empirical W", v.empirical())
	add("upper bound on W", bound)

	checks := [][]string{{"check", "estimate", "", "target", "margin", "verdict"}}
	var notes strings.Builder
	for _, c := range v.Checks {
		estimate, target, margin := c.Texts()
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
	return fmt.Sprintf("%s\n%s\n%sVerdict: %s, at level %.3g.\n", aligned(facts), aligned(checks), &notes, v.Verdict, v.Level)
}

// Verdict returns the gravest verdict among the records, or Pass if they have none.
func Verdict(records []Record) compare.Verdict {
	verdict := compare.Pass
	for _, r := range records {
		if v, ok := r.Body.(*Validation); ok {
			verdict = verdict.Worse(v.Verdict)
		}
	}
	return verdict
}

// FromRun returns the body of a run.
func FromRun(r compare.RunResult) *Validation {
	v := &Validation{
		Verdict: r.Verdict, Model: r.Model, Other: r.Other, Draws: r.Draws, Order: Number(r.Order),
		Empirical: Number(r.Empirical), Extended: Number(r.Extended), Error: Number(r.Error), Lower: Number(r.Lower),
		Bound: Optional(r.Bound), Index: Optional(r.Index), Claim: Optional(r.Claim),
		Level: Number(r.Level), Resolution: Number(r.Resolution), Checks: fromChecks(r.Checks),
	}
	if r.Verdict == compare.Inconclusive {
		v.Needed = int64(min(math.Ceil(r.Needed), 1e18))
	}
	if r.Note != "" {
		v.Findings = []string{r.Note}
	}
	return v
}

// FromSample returns the body of the check of a file.
func FromSample(r compare.SampleResult, file string) *Validation {
	return &Validation{
		Verdict: r.Verdict, Model: r.Model, File: file, Draws: r.Draws, Needed: r.NeededDraws, Order: 2,
		Empirical: Optional(r.Empirical), Extended: Absent(), Error: Absent(), Lower: Absent(),
		Bound: Optional(r.Bound), Index: Absent(), Claim: Absent(), Level: Number(r.Level), Resolution: Absent(),
		Unseen: &r.Unseen, Findings: r.Findings, Checks: fromChecks(r.Checks),
	}
}

func fromChecks(checks []compare.Check) []Check {
	converted := make([]Check, len(checks))
	for i, c := range checks {
		converted[i] = Check{c.Name, Number(c.Estimate), Number(c.Target), Number(c.Margin), c.Side, c.Verdict, c.Note}
	}
	return converted
}
