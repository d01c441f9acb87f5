package cuts

import (
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Point is the error of one way to cut the series. Errors are
// relative: a coordinate's root mean squared error over Unit or, under Normalize,
// the expected share of its total that is left out, in the worst coordinate.
// A value that is infinite, or was not simulated, is nil.
type Point struct {
	Method    string `json:"method"`
	Remainder string `json:"remainder"`
	// Jumps is the number of jumps in a draw, or under a threshold its mean. It is
	// nil only where no level meets the tolerance.
	Jumps     *float64 `json:"jumps"`
	Threshold *float64 `json:"threshold"`
	// Exact is the formula's value.
	Exact *float64 `json:"exact"`
	// Simulated compares each truncated draw with the whole draw from the same
	// jumps. Low and High are its finite-sample margin: if the formula is right,
	// Exact lies between them at every point, except with chance Level.
	Simulated *float64 `json:"simulated"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	// Empirical is W₂ between the truncated and the whole draws, on the same
	// scale. It may pair them better than their jumps do. It uses only the first
	// draws: up to 1000 of a vector.
	Empirical *float64 `json:"empirical"`
	Draws     int      `json:"draws"`
	// Notice is set under Normalize. It bounds the total variation between the laws
	// of so many Observations with and without the cut.
	// With the remainder's mean added, an observation that falls on that mass must
	// take a fresh value from the base distribution.
	Notice       *float64 `json:"notice,omitempty"`
	Observations int      `json:"observations,omitempty"`
	// Verdict is Fail if Exact is outside the margin, and Inconclusive if the
	// margin reaches down to zero or there is none.
	Verdict verdict.Verdict `json:"verdict"`
	// Tolerance is set on the last points, which are the levels that each way needs for it.
	Tolerance *float64 `json:"tolerance"`
	// Unit names what errors are relative to: a coordinate's standard deviation or,
	// if that is infinite, the size that one of its jumps exceeds on average. Under
	// Normalize it is the total.
	Unit string `json:"unit"`
	Note string `json:"note,omitempty"`
}

// The values of Point.Method and Point.Remainder.
const (
	LargestName   = "largest"
	ThresholdName = "threshold"
	SticksName    = "sticks"
	FiniteName    = "finite"
	NoneName      = "none"
	MeanName      = "mean"
	DropName      = "drop"
)

// point returns what was found of a cut.
func (c *Cut) point(unit string, opt Options) Point {
	p := Point{
		Method: c.Method.name(), Remainder: MeanName, Jumps: study.Optional(c.Jumps),
		Exact: study.Optional(c.Exact), Simulated: study.Optional(c.Simulated),
		Low: study.Optional(c.Low), High: study.Optional(c.High), Empirical: study.Optional(c.Empirical),
		Notice: study.Optional(c.Notice), Observations: opt.Observations,
		Draws: c.Draws, Verdict: c.Verdict, Unit: unit, Note: c.Note,
	}
	if c.Method == Threshold {
		p.Threshold = study.Optional(c.Level)
	}
	if c.Drop {
		p.Remainder = DropName
	}
	if c.Method == Finite {
		p.Remainder = NoneName
	}
	if c.Needed {
		p.Tolerance = &opt.Tolerance
	}
	return p
}

// unitOf names what a study's errors are relative to.
func unitOf(model crv.Model, opt Options) string {
	switch {
	case opt.Observations > 0:
		return "total"
	case math.IsInf(model.Marginal().Moment(2), 1):
		return "typical largest jump"
	}
	return "standard deviation"
}
