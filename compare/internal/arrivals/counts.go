package arrivals

import (
	"fmt"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// counts tests the number of arrivals in an interval of time against its exposure: the
// time that all the draws together spent in it. Under the model the rate is 1.
type counts struct {
	*timeline
	// below and exposure hold, for each edge of the cells, the arrivals and the exposure before it.
	below    tally.Below
	exposure []float64
	// edges are the ends of the intervals that are tested.
	edges []int
	// hidden holds, for each of those, the mean number of jumps that may be missing before it.
	hidden map[int]float64
}

// leastPlanned is the least share of its length that a draw is expected to spend in an interval.
// It only tunes the margin of an interval that few draws get to: see tally.Margin.
const leastPlanned = 0.1

func newCounts(t *timeline) counts {
	const longestStep = cells / 48 // with the short steps, this makes about 55 edges
	c := counts{timeline: t, below: tally.Cumulate(t.byTime), exposure: t.exposures(), hidden: map[int]float64{}}
	// The steps double from one cell, so that they are short among the largest jumps.
	for edge := 0; edge <= cells; edge += min(max(edge, 1), longestStep) {
		c.edges = append(c.edges, edge)
	}
	c.edges[len(c.edges)-1] = cells
	if t.Hidden != nil {
		for _, edge := range c.edges[1:] {
			c.hidden[edge] = t.draws * t.Hidden(t.size(edge))
		}
	}
	return c
}

// poisson tests a Poisson count against its mean, of which planned is a guess made beforehand.
func poisson(count, mean tally.Span, planned, sideLevel float64) tally.Count {
	return tally.NewCount(count, mean, tally.Margin(mean.High, planned, 1, sideLevel))
}

// between tests the arrivals between two edges against a rate.
func (c counts) between(from, to int, sideLevel, rate float64) tally.Count {
	mean := tally.Around(rate*(c.exposure[to]-c.exposure[from]), rate*c.endError)
	mean.Low -= c.hidden[to] // hidden jumps leave a Poisson count with a lower mean
	start, end := c.time(from), c.time(to)
	planned := c.draws * max(min(end, c.usual)-start, leastPlanned*(end-start))
	return poisson(c.below.Between(from, to), mean, planned, sideLevel)
}

// testSizes tests every interval against a rate, and returns the one that is furthest out.
func (c counts) testSizes(level, rate float64) verdict.Statistic {
	worst := tally.Scan(c.edges, level, func(from, to int, sideLevel float64) tally.Count {
		return c.between(from, to, sideLevel, rate)
	})
	where := c.sizeRange(worst.From, worst.To)
	finding := fmt.Sprintf("are too %s %s (%.0f for %.0f)", manyOrFew(worst), where, worst.Estimate, worst.Target)
	return asRatio(worst, "jumps "+where, finding)
}

// fitsRate reports whether the counts by size and by rank would pass at another rate.
func (c counts) fitsRate(rate, level float64) bool {
	if c.testSizes(level, rate).Failed() {
		return false
	}
	return c.Hidden != nil || !c.testRanks(level, rate).Failed()
}

// detectableEffect returns the relative error in the rate that the count of all arrivals catches 9 times in 10.
func (c counts) detectableEffect(all tally.Count, sideLevel float64) tally.Effect {
	exposure := max(c.exposure[cells], 1e-300)
	ofChance := tally.CountMargin(exposure, sideLevel)
	ofRounding := max(0, all.Margin-ofChance)
	forPower := tally.CountMargin(exposure+2*ofChance, verdict.Miss)
	return tally.Effect{Noise: (ofChance + forPower) / exposure, Floor: 2 * ofRounding / exposure}
}
