package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// The kinds of the studies' records.
const (
	TruncationKind  = "study truncation"
	ConvergenceKind = "study convergence"
	TightnessKind   = "study tightness"
	PriorKind       = "study prior"
)

func init() {
	results.Register(TruncationKind, func() results.Body { return new(Truncation) })
	results.Register(ConvergenceKind, func() results.Body { return new(Convergence) })
	results.Register(TightnessKind, func() results.Body { return new(Tightness) })
	results.Register(PriorKind, func() results.Body { return new(Prior) })
}

// bodies returns the bodies of one type in a job.
func bodies[Body results.Body](job []results.Record) []Body {
	var all []Body
	for _, r := range job {
		if body, ok := r.Body.(Body); ok {
			all = append(all, body)
		}
	}
	return all
}

func cell(name, text string) results.Cell { return results.Cell{Name: name, Text: text} }

func digits(value *float64, n int) string { return results.Digits(results.Optional(value), n) }

// brief writes a value of a grid to at most so many digits, with no trailing zeros.
func brief(value *float64, n int) string {
	if value == nil {
		return "-"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(*value, 'g', n, 64), 64)
	if math.Abs(*value) >= math.Pow10(n) && math.Abs(*value) < 1e10 {
		rounded = math.Round(*value)
	}
	return results.Exact(rounded)
}

// A noteList gathers the distinct notes of a table's rows, to be printed once below it.
type noteList []string

func (n *noteList) add(subject, note string) {
	if line := strings.Join(strings.Fields(subject+": "+note), " ") + ".\n"; note != "" && !slices.Contains(*n, line) {
		*n = append(*n, line)
	}
}

func (n noteList) String() string { return strings.Join(n, "") }

// Convergence is a row of the convergence study.
type Convergence struct {
	Model string `json:"model"`
	compare.ConvergencePoint
}

// Row implements results.Body.
func (c *Convergence) Row() []results.Cell {
	above := "-"
	if c.AboveBound != nil {
		above = fmt.Sprintf("%.0f%%", 100**c.AboveBound)
	}
	return []results.Cell{
		cell("series", c.Series), cell("size", brief(c.Size, 6)), cell("replicates", strconv.Itoa(c.Replicates)),
		cell("mean", digits(c.Mean, 4)), cell("spread", digits(c.Spread, 2)), cell("target", digits(c.Target, 4)),
		cell("RMS error", digits(c.RMSE, 2)), cell("above bound", above),
	}
}

var seriesWords = map[string]string{
	compare.IndependentDraws: "W to comonotone draws made apart; size is the number of draws",
	compare.CoupledDraws:     "W to comonotone draws from the same jumps",
	compare.PooledJumps:      "the index from pooled jumps; size is mass × draws",
	compare.FiniteLimit:      "√r·W between the r largest jumps, against W*; size is r",
}

// Summary implements results.Summarized.
func (c *Convergence) Summary(job []results.Record) string {
	var lines noteList
	for _, p := range bodies[*Convergence](job) {
		if p.Rate != nil {
			lines.add(p.Series, fmt.Sprintf("%s. The error falls like size^%.2f", seriesWords[p.Series], *p.Rate))
		} else if p.Size != nil {
			lines.add(p.Series, seriesWords[p.Series])
		}
		lines.add(p.Series, p.Note)
	}
	text := lines.String()
	if c.Bound != nil && *c.Bound > 0 {
		text += fmt.Sprintf("The bounds on the true W are %s and %s.\n", digits(c.Lower, 4), digits(c.Bound, 4))
	}
	return text + "Spread is the standard deviation of the replicates, not a confidence interval."
}

// Tightness is a row of the tightness study.
type Tightness struct {
	Model string `json:"model"`
	compare.TightnessPoint
}

// Row implements results.Body.
func (t *Tightness) Row() []results.Cell {
	squared, absErr := results.Optional(t.DistanceSq), results.Optional(t.Error)
	distance, bound := results.Optional(t.Distance), t.Bound
	within := func(value, relative float64) string { return results.Within(value, value*max(relative, 5e-6)) }
	return []results.Cell{
		cell("mass", results.Exact(t.Mass)),
		cell("lower bound", within(t.Lower, 0)),
		cell("true W", within(distance, absErr/squared/2)),
		cell("upper bound", within(bound, 0)),
		cell("true/upper", within(results.Optional(t.Ratio), max(absErr/squared/2, 5e-5))),
		cell("true W²", results.Within(squared, absErr)), cell("error", results.ErrorText(absErr)),
	}
}

// Summary implements results.Summarized.
func (*Tightness) Summary(job []results.Record) string {
	var notes noteList
	var loosest *Tightness
	for _, p := range bodies[*Tightness](job) {
		notes.add(fmt.Sprintf("Mass %g", p.Mass), p.Note)
		if p.Ratio != nil && (loosest == nil || *p.Ratio < *loosest.Ratio) {
			loosest = p
		}
	}
	text := notes.String() + "W is the distance of order 2 to the comonotone vector. Nothing is simulated.\n"
	if loosest != nil {
		text += fmt.Sprintf("The upper bound exceeds it by up to %.2g%%.", 100*(1 / *loosest.Ratio - 1))
	}
	return text
}
