// Package verdict holds what every validation reports, and the options that they share.
package verdict

import (
	"cmp"
	"fmt"
	"math"
)

// A Verdict is the outcome of a check or of a whole validation.
type Verdict string

// The verdicts. Inconclusive means that nothing failed, but that there were
// too few draws to see an error of the size asked for.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// A Side says on which side of its target an estimate may lie.
type Side string

// The sides, read as "estimate Side target, within the margin".
const (
	TwoSided Side = "="
	AtMost   Side = "<="
	AtLeast  Side = ">="
)

// A Check holds an estimate from draws against a target from theory.
type Check struct {
	Name     string  `json:"name"`
	Estimate float64 `json:"estimate"`
	Target   float64 `json:"target"`
	Margin   float64 `json:"margin"`
	Side     Side    `json:"side"`
	Verdict  Verdict `json:"verdict"`
	Note     string  `json:"note,omitempty"`
}

// Judge gives a check its verdict. NaN never passes.
func Judge(name string, estimate, target, margin float64, side Side) Check {
	excess := estimate - target
	switch side {
	case TwoSided:
		excess = math.Abs(excess)
	case AtLeast:
		excess = -excess
	}
	verdict := Fail
	if excess <= margin {
		verdict = Pass
	}
	return Check{Name: name, Estimate: estimate, Target: target, Margin: margin, Side: side, Verdict: verdict}
}

// Worse returns the graver of two verdicts: a failure outranks an
// inconclusive result, which outranks a pass.
func (v Verdict) Worse(other Verdict) Verdict {
	if v == Fail || other == Pass {
		return v
	}
	return other
}

// Overall returns the gravest verdict of the checks.
func Overall(checks []Check) Verdict {
	verdict := Pass
	for _, c := range checks {
		verdict = verdict.Worse(c.Verdict)
	}
	return verdict
}

// DefaultLevel bounds the chance of any false failure, unless options say otherwise.
const DefaultLevel = 1e-6

// Miss is how often an error that a validation is said to catch may go unseen.
const Miss = 0.1

// Level returns the level that an option stands for: itself, or for zero the default.
func Level(level float64) (float64, error) {
	level = cmp.Or(level, DefaultLevel)
	if !(level >= 1e-100 && level < 1) {
		return 0, fmt.Errorf("level = %g is out of range: it must be from 1e-100 to below 1", level)
	}
	return level, nil
}

// Workers checks a number of workers, where zero means one for each core.
func Workers(workers int) error {
	if workers < 0 {
		return fmt.Errorf("the number of workers is %d; it must not be negative", workers)
	}
	return nil
}
