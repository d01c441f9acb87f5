package compare

import "github.com/crvsim/crvsim/internal/verdict"

// A Verdict is the outcome of a check or of a whole validation. v.Worse(other)
// returns the graver of two: a failure, then an inconclusive result.
type Verdict = verdict.Verdict

// The verdicts. Inconclusive means that nothing failed, but that there were
// too few draws to see an error of the size asked for.
const (
	Pass         = verdict.Pass
	Fail         = verdict.Fail
	Inconclusive = verdict.Inconclusive
)

// DefaultLevel bounds the chance of any false failure, unless options say otherwise.
const DefaultLevel = verdict.DefaultLevel

// A Side says on which side of its target an estimate may lie.
type Side = verdict.Side

// The sides, read as "estimate Side target, within the margin".
const (
	TwoSided = verdict.TwoSided
	AtMost   = verdict.AtMost
	AtLeast  = verdict.AtLeast
)

// A Check holds an estimate from draws against a target from theory. It has a
// Name, an Estimate, a Target, a Margin, a Side, a Verdict and perhaps a Note.
type Check = verdict.Check
