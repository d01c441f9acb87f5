package arrivals

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// testRanks tests the waiting times for the jumps of each range of ranks against a rate,
// and returns the range that is furthest out.
func (t *timeline) testRanks(level, rate float64) verdict.Statistic {
	sideLevel := level / float64(2*len(t.ranks))
	all := make([]tally.Count, len(t.ranks))
	for k, r := range t.ranks {
		count := tally.Span{Low: max(0, r.count-t.unsure), High: r.count}
		planned := t.draws * max(min(float64(r.to), t.usual)-float64(r.from), leastPlanned*min(1, t.usual))
		all[k] = poisson(count, tally.Around(rate*r.wait, rate*r.errorBound), planned, sideLevel)
		all[k].From, all[k].To = r.from, r.to
	}
	worst := verdict.Furthest(all)
	ranks := fmt.Sprintf("of ranks %d to %d", worst.From+1, worst.To)
	if worst.To == worst.From+1 {
		ranks = fmt.Sprintf("of rank %d", worst.To)
	}
	if worst.Gap() < 0 {
		return asRatio(worst, "jumps "+ranks, ranks+" are too small or missing")
	}
	return asRatio(worst, "jumps "+ranks, ranks+" are too large")
}

// firstWaitIsDouble reports whether the mean wait for the first arrival is about 2, as that for the second should be.
func (t *timeline) firstWaitIsDouble() bool {
	const tolerance = 0.25
	first := t.ranks[0]
	return math.Abs(first.wait/first.count-2) < tolerance
}

// testLargest fails a single jump that is too large, which no count would see. The verdict
// comes from its arrival time, since sizes can round to the upper end of their support.
func (t *timeline) testLargest(level float64) (check verdict.Check, finding string) {
	earliest := level / t.draws
	size, limit := t.Measure.InverseTail(t.first), t.Measure.InverseTail(earliest)
	check = verdict.Check{
		Name: "largest", Estimate: min(size, math.MaxFloat64), Target: min(limit, math.MaxFloat64), Side: verdict.AtMost,
		Verdict: verdict.Pass, Note: fmt.Sprintf("the largest jump is in draw %d", t.firstDraw+1),
	}
	if t.first < earliest {
		check.Verdict = verdict.Fail
	}
	return check, fmt.Sprintf("include one that is too large, in draw %d: none should exceed %.6g", t.firstDraw+1, limit)
}

// testGaps tests that the times between arrivals are exponential, by binomial counts between their quantiles.
func (t *timeline) testGaps(level float64) verdict.Statistic {
	const leastVariance = 1e-9 // a planned variance must be above 0
	below, chances := tally.Cumulate(t.gaps), slices.Concat([]float64{0}, gapChances, []float64{1})
	n, planned := below.Total(), min(mostGaps, t.draws*t.usual)
	worst := tally.Scan(below.Edges(), level, func(from, to int, sideLevel float64) tally.Count {
		p := chances[to] - chances[from]
		variance := max(p*(1-p), leastVariance)
		expected := tally.Around(n*p, 2*t.unsure) // an arrival too many splits one gap in two
		return tally.NewCount(below.Between(from, to), expected, tally.Margin(n*variance, planned*variance, 1, sideLevel))
	})
	counted := fmt.Sprintf("gaps between neighbours that lie between the model's %g and %g quantiles",
		chances[worst.From], chances[worst.To])
	finding := fmt.Sprintf("are not spaced as in a Poisson process: there are too %s %s (%.0f for %.0f)",
		manyOrFew(worst), counted, worst.Estimate, worst.Target)
	return asRatio(worst, counted, finding)
}
