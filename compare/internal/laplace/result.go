package laplace

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"
)

// A Kind says what a statistic looks at.
type Kind int

// The kinds of statistic.
const (
	OfCoordinate Kind = iota
	OfPair
	OfSum
	OfSets
)

// A Result is the outcome of one statistic, in its condition's unit.
type Result struct {
	Kind Kind
	// I is the column, and J the second of a pair.
	I, J          int
	Point, Degree int
	Lambda        float64
	// The estimate is Target + Gap.
	Target, Gap, Margin float64
}

// Excess is the gap in margins. A NaN is further out than anything.
func (r Result) Excess() float64 {
	if math.IsNaN(r.Gap) {
		return math.Inf(1)
	}
	return math.Abs(r.Gap) / r.Margin
}

// Failed reports whether the gap is beyond the margin.
func (r Result) Failed() bool { return !(r.Excess() <= 1) }

func (r Result) check(name string) verdict.Check {
	return verdict.Judge(name, r.Target+r.Gap, r.Target, r.Margin, verdict.TwoSided)
}

func (b *Battery) describe(r Result) string {
	if r.Kind == OfPair || r.Kind == OfSets {
		return fmt.Sprintf("correlation of exp(−λX) between %s at λ = %.3g", b.Layout.Pair(r.I, r.J), r.Lambda)
	}
	subject := "the sum"
	if r.Kind == OfCoordinate {
		subject = b.Layout.Name(r.I)
	}
	feature := [degrees]string{"size", "spread", "skewness"}[r.Degree-1]
	return fmt.Sprintf("%s of %s at λ = %.3g, in standard deviations", feature, subject, r.Lambda)
}

// Furthest returns the first of the results that are furthest out.
func Furthest(results []Result) Result {
	return slices.MaxFunc(results, func(a, b Result) int { return cmp.Compare(a.Excess(), b.Excess()) })
}

// Worst sums up results as the check of the one that is furthest out.
func (b *Battery) Worst(name string, results []Result) verdict.Check {
	if len(results) == 0 {
		return verdict.Check{Name: name, Side: verdict.TwoSided, Verdict: verdict.Inconclusive, Note: "truncation and rounding could hide any error"}
	}
	worst := Furthest(results)
	check := worst.check(name)
	check.Note = fmt.Sprintf("worst of %d: %s", len(results), b.describe(worst))
	return check
}
