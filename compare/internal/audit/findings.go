package audit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/verdict"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
)

// explain puts a failure into words. They name a cause only if a refit confirms it, and
// have no part in the verdict. A wrong marginal upsets the statistics of its
// pairs, and either upsets those of the sum, so only the first cause is named.
func (a *totals) explain(ctx context.Context) []string {
	wrong := make([][]laplace.Result, a.sample.Dim)
	for _, r := range failures(a.byKind[laplace.OfCoordinate]) {
		wrong[r.I] = append(wrong[r.I], r)
	}
	failedPairs := func(kind laplace.Kind) []laplace.Result {
		return slices.DeleteFunc(failures(a.byKind[kind]), func(r laplace.Result) bool { return wrong[r.I] != nil || wrong[r.J] != nil })
	}
	findings := slices.Concat(a.explainMarginals(ctx, wrong),
		a.explainPairs(ctx, failedPairs(laplace.OfPair)), a.explainSets(failedPairs(laplace.OfSets)))
	if len(findings) > 0 {
		return findings
	}
	return []string{fmt.Sprintf("the sum of the coordinates %s, though no one coordinate or tested pair is seen to be off",
		symptom(plainest(failures(a.byKind[laplace.OfSum]))).words(false))}
}

// names lists some columns.
func (a *totals) names(columns []int) string {
	names := make([]string, len(columns))
	for k, c := range columns {
		switch {
		case len(columns) == 1 || !a.layout.Whole() && a.layout.Dim > 1:
			names[k] = a.layout.Name(c)
		case a.layout.Whole():
			names[k] = pick(k == 0, "coordinates ", "") + strconv.Itoa(c+1)
		default:
			names[k] = pick(k == 0, "sets ", "") + strconv.Itoa(a.layout.Number(c))
		}
	}
	return list(names)
}

func failures(results []laplace.Result) []laplace.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r laplace.Result) bool { return !r.Failed() })
}

// plainest returns the furthest result of the first λ that failed,
// where the statistics are closest to the mean, the variance and the skewness.
func plainest(failed []laplace.Result) laplace.Result {
	return verdict.Furthest(slices.DeleteFunc(slices.Clone(failed), func(r laplace.Result) bool { return r.Point > failed[0].Point }))
}

// A predicate has its verb in the singular and the plural.
type predicate struct{ one, many, rest string }

func is(rest string) predicate  { return predicate{"is", "are", rest} }
func has(rest string) predicate { return predicate{"has", "have", rest} }

func (p predicate) words(plural bool) string {
	if plural {
		return p.many + " " + p.rest
	}
	return p.one + " " + p.rest
}

func pick[T string | int | float64](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// symptom takes a failed result of one variable at its face value.
func symptom(r laplace.Result) predicate {
	switch {
	case r.Degree == 1 && r.Point == 0:
		return is(pick(r.Gap() < 0, "too small", "too large"))
	case r.Degree == 2 && r.Point == 0:
		return is(pick(r.Gap() < 0, "too concentrated", "too spread out"))
	case r.Degree == 1 && r.Gap() < 0:
		return has("too many small values")
	case r.Degree == 1:
		return has("too few small values")
	}
	return has("the wrong shape")
}

// list joins up to six items, and counts the rest.
func list(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", len(items)-most+1))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Column copies coordinate i of a sample.
func Column(s empirical.Sample, i int) []float64 {
	column := make([]float64, s.Len())
	for row := range column {
		column[row] = s.Points[row*s.Dim+i]
	}
	return column
}
