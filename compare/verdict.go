package compare

import "math"

// A Verdict is the outcome of a check or of a whole validation.
type Verdict string

// The verdicts. Inconclusive means that nothing failed, but that there were
// too few draws to see an error of the size asked for.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// DefaultLevel bounds the chance of any false failure, unless options say otherwise.
const DefaultLevel = 1e-6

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

// judge gives a check its verdict. NaN never passes.
func judge(name string, estimate, target, margin float64, side Side) Check {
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

func overall(checks []Check) Verdict {
	verdict := Pass
	for _, c := range checks {
		verdict = verdict.Worse(c.Verdict)
	}
	return verdict
}
