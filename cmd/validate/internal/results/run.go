package results

import (
	"math"
	"strconv"

	"github.com/crvsim/crvsim/compare"
)

func init() { Register("run", func() Body { return new(Run) }) }

// Run is the result of the run command.
type Run struct{ compare.RunResult }

// Validation implements Validated.
func (r *Run) Validation() Validation {
	return Validation{r.Verdict, r.Model, r.Draws, r.Level, r.Empirical, Optional(r.Bound), r.Findings, r.Checks}
}

// theory returns the values that theory gives, to at most so many digits.
func (r *Run) theory(digits int) (extended, index, bound string) {
	upper, share := Optional(r.Bound), Optional(r.Index)
	return Within(r.Extended, atMost(digits, r.Extended, r.Error)),
		Within(share, atMost(digits, share, 0)),
		boundText(upper, atMost(digits, upper, r.Error), math.Ceil)
}

// Row implements Body.
func (r *Run) Row() []Cell { return r.Validation().row(r.theory(4)) }

// Detail implements Detailed.
func (r *Run) Detail() string {
	v := r.Validation()
	extended, index, bound := r.theory(6)
	var pairs string
	if r.Pairs > 0 {
		pairs = strconv.FormatInt(r.Pairs, 10)
	}
	return v.detail([][]string{
		{"model", r.Model},
		{"other", r.Other},
		{"draws", strconv.Itoa(r.Draws)},
		{"pairs of jumps", pairs},
		{"order p", Exact(r.Order)},
		{"index", index},
		{"extended distance W*", extended},
		{"claimed W*^p", Exact(Optional(r.Claim))},
		{"lower bound on W", boundText(r.Lower, 0, math.Floor)},
		{"empirical W", v.empirical()},
		{"upper bound on W", bound},
	})
}

// Notes implements Annotated.
func (r *Run) Notes() []string { return r.Validation().notes() }

// Summary implements Summarized.
func (*Run) Summary(job []Record) string { return countVerdicts(job) }
