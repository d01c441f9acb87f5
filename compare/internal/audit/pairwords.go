package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/crv"
)

// explainPairs takes the failed readings of pairs, and gives a finding for those
// that are too dependent and one for those that are not dependent enough.
func (a *totals) explainPairs(ctx context.Context, failed []law.Reading) []string {
	furthest := map[[2]int]law.Reading{}
	for _, r := range failed {
		if key := [2]int{r.I, r.J}; furthest[key].Margin == 0 || r.Excess() > furthest[key].Excess() {
			furthest[key] = r
		}
	}
	var findings []string
	for _, more := range []bool{true, false} {
		var pairs []law.Pair
		var readings []law.Reading
		for _, pair := range a.battery.Pairs {
			if r, ok := furthest[[2]int{pair.I, pair.J}]; ok && (r.Gap > 0) == more {
				pairs, readings = append(pairs, pair), append(readings, r)
			}
		}
		if pairs != nil {
			findings = append(findings, a.explainDependence(ctx, pairs, law.Furthest(readings)))
		}
	}
	return findings
}

func (a *totals) explainDependence(ctx context.Context, pairs []law.Pair, worst law.Reading) string {
	pair := pairs[slices.IndexFunc(pairs, func(p law.Pair) bool { return p.I == worst.I && p.J == worst.J })]
	direction := pick(worst.Gap > 0, "more", "less")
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
	case math.Abs(seen-claimed) < math.Abs(worst.Gap)/4:
		return fmt.Sprintf("%s, though the correlation is about right (%s)", text, figures)
	case worst.Gap < 0 && seen < claimed/5 && alone != "" && a.fitIndependence(ctx, pairs):
		return fmt.Sprintf("%s (correlation %s), as if %s were shuffled across rows or drawn separately", text, figures, alone)
	}
	return fmt.Sprintf("%s (correlation %s)", text, figures)
}

// fitIndependence reports whether some pairs would pass if the coordinates were independent.
func (a *totals) fitIndependence(ctx context.Context, pairs []law.Pair) bool {
	sets := make([]crv.Model, len(a.sets))
	for s, set := range a.sets {
		sets[s] = set.Independent()
	}
	battery, err := law.New(ctx, sets, func(set, coordinate int) law.Slack {
		_, slack := a.battery.Marginal(set*a.layout.Dim + coordinate)
		return slack
	})
	if err != nil {
		return false
	}
	readings, err := battery.Read(ctx, a.sample.Points, a.sideLevel, a.Workers)
	return err == nil && !slices.ContainsFunc(failures(readings), func(r law.Reading) bool {
		return r.Kind == law.OfPair && slices.ContainsFunc(pairs, func(p law.Pair) bool { return p.I == r.I && p.J == r.J })
	})
}

// pairSubject names some pairs, with a verb. If one coordinate can take the
// blame for them all, alone names it.
func (a *totals) pairSubject(pairs []law.Pair) (subject, alone string) {
	first := pairs[0]
	if len(pairs) == 1 {
		return a.layout.Pair(first.I, first.J) + " are", "one"
	}
	for _, i := range []int{first.I, first.J} {
		if !slices.ContainsFunc(pairs, func(p law.Pair) bool { return p.I != i && p.J != i }) {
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

// explainSets takes the failed readings of a coordinate on two sets.
func (a *totals) explainSets(failed []law.Reading) []string {
	if len(failed) == 0 {
		return nil
	}
	worst := law.Furthest(failed)
	return []string{fmt.Sprintf("the sets are not independent: %s are %s correlated", a.layout.Pair(worst.I, worst.J), pick(worst.Gap > 0, "positively", "negatively"))}
}
