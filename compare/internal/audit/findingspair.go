package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
)

// explainPairs takes the failed results of pairs, and gives a finding for those
// that are too dependent and one for those that are not dependent enough.
func (a *totals) explainPairs(ctx context.Context, failed []laplace.Result) []string {
	furthest := map[[2]int]laplace.Result{}
	for _, r := range failed {
		if key := [2]int{r.I, r.J}; furthest[key].Margin == 0 || r.Excess() > furthest[key].Excess() {
			furthest[key] = r
		}
	}
	var findings []string
	for _, more := range []bool{true, false} {
		var pairs []laplace.Pair
		var results []laplace.Result
		for _, pair := range a.battery.Pairs {
			if r, ok := furthest[[2]int{pair.I, pair.J}]; ok && (r.Gap() > 0) == more {
				pairs, results = append(pairs, pair), append(results, r)
			}
		}
		if pairs != nil {
			findings = append(findings, a.explainDependence(ctx, pairs, verdict.Furthest(results)))
		}
	}
	return findings
}

func (a *totals) explainDependence(ctx context.Context, pairs []laplace.Pair, worst laplace.Result) string {
	pair := pairs[slices.IndexFunc(pairs, func(p laplace.Pair) bool { return p.I == worst.I && p.J == worst.J })]
	direction := pick(worst.Gap() > 0, "more", "less")
	subject, alone := a.pairSubject(pairs)
	text := fmt.Sprintf("%s %s dependent than claimed", subject, direction)
	first, _ := a.battery.Marginal(pair.I)
	second, _ := a.battery.Marginal(pair.J)
	if math.IsInf(first.Moment(2)+second.Moment(2), 1) {
		return text // with no variance there is no correlation to show
	}
	claimed, seen := pair.Correlation(), stat.Correlation(Column(a.sample, pair.I), Column(a.sample, pair.J), nil)
	figures := fmt.Sprintf("%.3f for %.3f", seen, claimed)
	if len(pairs) > 1 {
		figures += ", between " + a.layout.Pair(pair.I, pair.J)
	}
	switch {
	case math.Abs(seen-claimed) < math.Abs(worst.Gap())/4:
		return fmt.Sprintf("%s, though the correlation is about right (%s)", text, figures)
	case worst.Gap() < 0 && seen < claimed/5 && alone != "" && a.fitIndependence(ctx, pairs):
		return fmt.Sprintf("%s (correlation %s), as if %s were shuffled across rows or drawn separately", text, figures, alone)
	}
	return fmt.Sprintf("%s (correlation %s)", text, figures)
}

// fitIndependence reports whether some pairs would pass if the coordinates were independent.
func (a *totals) fitIndependence(ctx context.Context, pairs []laplace.Pair) bool {
	sets := make([]crv.Model, len(a.sets))
	for s, set := range a.sets {
		sets[s] = set.Independent()
	}
	battery, err := laplace.New(ctx, sets, func(set, coordinate int) laplace.Allowance {
		_, allowance := a.battery.Marginal(set*a.layout.Dim + coordinate)
		return allowance
	})
	if err != nil {
		return false
	}
	results, err := battery.Evaluate(ctx, a.sample.Points, a.sideLevel, a.Workers)
	return err == nil && !slices.ContainsFunc(failures(results), func(r laplace.Result) bool {
		return r.Kind == laplace.OfPair && slices.ContainsFunc(pairs, func(p laplace.Pair) bool { return p.I == r.I && p.J == r.J })
	})
}

// pairSubject names some pairs, with a verb. If one coordinate can take the
// blame for them all, alone names it.
func (a *totals) pairSubject(pairs []laplace.Pair) (subject, alone string) {
	first := pairs[0]
	if len(pairs) == 1 {
		return a.layout.Pair(first.I, first.J) + " are", "one"
	}
	for _, i := range []int{first.I, first.J} {
		if !slices.ContainsFunc(pairs, func(p laplace.Pair) bool { return p.I != i && p.J != i }) {
			return a.layout.Name(i) + " and the others are", a.layout.Name(i)
		}
	}
	if len(pairs) == len(a.battery.Pairs) || a.layout.Sets > 1 {
		return "the coordinates are", ""
	}
	names := make([]string, len(pairs))
	for k, p := range pairs {
		names[k] = fmt.Sprintf("(%d, %d)", p.I+1, p.J+1)
	}
	return "the pairs of coordinates " + list(names) + " are", ""
}

// explainSets takes the failed results of a coordinate on two sets.
func (a *totals) explainSets(failed []laplace.Result) []string {
	if len(failed) == 0 {
		return nil
	}
	worst := verdict.Furthest(failed)
	sign := pick(worst.Gap() > 0, "positively", "negatively")
	return []string{fmt.Sprintf("the sets are not independent: %s are %s correlated", a.layout.Pair(worst.I, worst.J), sign)}
}
