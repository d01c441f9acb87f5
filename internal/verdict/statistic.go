package verdict

import (
	"cmp"
	"math"
	"slices"
)

// A Statistic is the outcome of one test. Under the null hypothesis its Estimate is within
// Margin of its Target, except with the test's significance level.
type Statistic struct {
	Estimate, Target, Margin float64
	// Side is two-sided if it is not set.
	Side Side
	// Note says what was estimated, and Finding what a failure means.
	Note, Finding string
}

// Gap returns the estimate less the target.
func (s Statistic) Gap() float64 { return s.Estimate - s.Target }

// Excess returns how many margins the estimate lies on the wrong side of its target.
// NaN is further out than any number.
func (s Statistic) Excess() float64 {
	gap := math.Abs(s.Gap())
	switch s.Side {
	case AtMost:
		gap = s.Gap()
	case AtLeast:
		gap = -s.Gap()
	}
	if gap <= 0 && s.Margin >= 0 {
		return 0
	}
	if excess := gap / s.Margin; excess >= 0 {
		return excess
	}
	return math.Inf(1)
}

// Failed reports whether the test rejects.
func (s Statistic) Failed() bool { return s.Check("").Verdict == Fail }

// Check returns the statistic as it is reported, under a name.
func (s Statistic) Check(name string) Check {
	check := Judge(name, s.Estimate, s.Target, s.Margin, cmp.Or(s.Side, TwoSided))
	check.Note = s.Note
	return check
}

// Furthest returns the first of the statistics with the largest excess. There must be one.
func Furthest[S interface{ Excess() float64 }](statistics []S) S {
	return slices.MaxFunc(statistics, func(a, b S) int { return cmp.Compare(a.Excess(), b.Excess()) })
}
