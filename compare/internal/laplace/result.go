package laplace

import (
	"fmt"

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

// A Result is the test of one moment condition. For a pair the estimate is a correlation,
// and otherwise it is in standard deviations of one row.
type Result struct {
	verdict.Statistic
	Kind Kind
	// I is the column, and J the second of a pair.
	I, J int
	// Point counts the values of λ from the smallest, and Degree is that of the polynomial.
	Point, Degree int
	// lambdas holds the λ of each column.
	lambdas [2]float64
}

// describe says what a result estimates. The map 1 − exp(−λx) rises with x, as the conditions do.
func (b *Battery) describe(r Result) string {
	first, second := fmt.Sprintf("1 − exp(−%.3gx)", r.lambdas[0]), fmt.Sprintf("1 − exp(−%.3gx)", r.lambdas[1])
	if r.Kind == OfPair || r.Kind == OfSets {
		if first != second {
			first += " and " + second
		}
		return fmt.Sprintf("correlation of %s, transformed by %s", b.Layout.Pair(r.I, r.J), first)
	}
	subject := "the sum"
	if r.Kind == OfCoordinate {
		subject = b.Layout.Name(r.I)
	}
	moment := [degrees]string{"mean", "variance", "skewness"}[r.Degree-1]
	return fmt.Sprintf("standardised error in the %s of %s, transformed by %s", moment, subject, first)
}

// Worst sums up results as the check of the one that is furthest out.
func (b *Battery) Worst(name string, results []Result) verdict.Check {
	if len(results) == 0 {
		const note = "truncation and rounding could hide any error"
		return verdict.Check{Name: name, Side: verdict.TwoSided, Verdict: verdict.Inconclusive, Note: note}
	}
	worst := verdict.Furthest(results)
	worst.Note = fmt.Sprintf("worst of %d tests: %s", len(results), b.describe(worst))
	return worst.Check(name)
}

// Lambda returns the λ of the first column.
func (r Result) Lambda() float64 { return r.lambdas[0] }
