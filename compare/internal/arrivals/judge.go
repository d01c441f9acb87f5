package arrivals

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A judgement holds a finished timeline's sums.
type judgement struct {
	*timeline
	below   tally.Below
	watched []float64
	// hidden holds, for each edge that is tested, the mean number of jumps missing before it.
	hidden map[int]float64
	edges  []int
}

func (t *timeline) judge(level float64) Result {
	j := judgement{timeline: t, below: tally.Cumulate(t.byTime), watched: t.watched(), hidden: map[int]float64{}}
	// Equal steps, but short ones among the largest jumps.
	for edge := 0; edge <= cells; edge += min(max(edge, 1), cells/48) {
		j.edges = append(j.edges, edge)
	}
	j.edges[len(j.edges)-1] = cells
	if t.Hidden != nil {
		for _, edge := range j.edges[1:] {
			j.hidden[edge] = t.draws * t.Hidden(t.size(edge))
		}
	}

	var r Result
	add := func(check verdict.Check, finding string) {
		r.Checks = append(r.Checks, check)
		if check.Verdict == verdict.Fail {
			r.Findings = append(r.Findings, finding)
		}
	}
	other := otherAlpha * level
	mass := j.count(0, cells, massAlpha*level/2, 1)
	r.Mass = j.effect(mass, massAlpha*level/2)
	add(j.largest(other))
	add(j.sizes(other, 1))
	if t.Hidden == nil {
		ranks, atRank := j.rankCheck(other, 1)
		first := j.ranks[0]
		r.LargestLost = ranks.Verdict == verdict.Fail && math.Abs(first.wait/first.count-2) < 0.25
		add(ranks, atRank)
		add(j.gapCheck(other))
		if even, uneven := j.evenness(other); ranks.Verdict == verdict.Pass {
			add(even, uneven)
		} else {
			r.Checks = append(r.Checks, even) // a wrong rank explains it
		}
	}
	r.Checks = slices.Insert(r.Checks, 0, relative(mass, "mass", "jumps "+j.between(0, cells)))
	if len(r.Findings) == 0 && mass.Excess() > 1 || len(r.Findings) > 0 && j.fitsMass(mass, other) {
		r.Findings = []string{fmt.Sprintf("are too %s (%.0f for %.0f)", manyOrFew(mass), mass.Seen, mass.Expected)}
		r.MassFactor = mass.Seen / mass.Expected
	}
	return r
}

func relative(c tally.Count, name, counted string) verdict.Check {
	return c.Relative().Check(name, counted+", over the number expected")
}

func manyOrFew(c tally.Count) string {
	if c.Seen > c.Expected {
		return "many"
	}
	return "few"
}

// fitsMass reports whether the counts by size and by rank would pass at the mass that was seen.
func (j judgement) fitsMass(mass tally.Count, level float64) bool {
	sizes, _ := j.sizes(level, mass.Seen/mass.Expected)
	ranks, _ := j.rankCheck(level, mass.Seen/mass.Expected)
	return mass.Excess() > 1 && sizes.Verdict == verdict.Pass && (j.Hidden != nil || ranks.Verdict == verdict.Pass)
}

// poisson holds a count against the time that was spent waiting for it.
func poisson(count, wait tally.Span, planned, sideLevel float64) tally.Count {
	return tally.NewCount(count, wait, tally.Margin(wait.High, planned, 1, sideLevel))
}

// count tests the arrivals between two edges against a rate.
func (j judgement) count(from, to int, sideLevel, rate float64) tally.Count {
	wait := tally.Around(rate*(j.watched[to]-j.watched[from]), rate*j.endError)
	// Hidden jumps leave a Poisson count with a lower mean.
	wait.Low -= j.hidden[to]
	reached := max(min(j.time(to), j.usual)-j.time(from), (j.time(to)-j.time(from))/10)
	return poisson(j.below.Between(from, to), wait, j.draws*reached, sideLevel)
}

// effect returns the error in the rate that the count of all arrivals catches 9 times in 10.
func (j judgement) effect(mass tally.Count, sideLevel float64) tally.Effect {
	wait := max(j.watched[cells], 1e-300)
	noise := tally.CountMargin(wait, sideLevel)
	deviation := tally.CountMargin(wait+2*noise, verdict.Miss)
	return tally.Effect{Noise: (noise + deviation) / wait, Floor: 2 * max(0, mass.Margin-noise) / wait}
}

func (j judgement) between(from, to int) string {
	switch {
	case j.Jumps > 0 && from == 0 && to == cells:
		return fmt.Sprintf("down to rank %d", j.Jumps)
	case from == 0:
		return fmt.Sprintf("above %.3g", j.size(to))
	}
	return fmt.Sprintf("between %.3g and %.3g", j.size(to), j.size(from))
}

func (j judgement) sizes(level, rate float64) (verdict.Check, string) {
	c := tally.Scan(j.edges, level, func(from, to int, sideLevel float64) tally.Count { return j.count(from, to, sideLevel, rate) })
	where := j.between(c.From, c.To)
	return relative(c, "sizes", "jumps "+where), fmt.Sprintf("are too %s %s (%.0f for %.0f)", manyOrFew(c), where, c.Seen, c.Expected)
}

// largest fails a single jump that is too large, which no count would notice.
func (j judgement) largest(level float64) (verdict.Check, string) {
	ceiling := j.Measure.InverseTail(level / j.draws)
	size := j.Measure.InverseTail(j.first)
	check := verdict.Judge("largest", min(size, math.MaxFloat64), min(ceiling, math.MaxFloat64), 0, verdict.AtMost)
	if check.Verdict = verdict.Pass; j.first < level/j.draws {
		check.Verdict = verdict.Fail
	}
	check.Note = fmt.Sprintf("the largest jump is in draw %d", j.firstDraw+1)
	return check, fmt.Sprintf("include one that is too large, in draw %d: none should exceed %.6g", j.firstDraw+1, ceiling)
}

func (j judgement) rankCheck(level, rate float64) (verdict.Check, string) {
	var worst tally.Count
	for k, r := range j.ranks {
		planned := j.draws * max(min(float64(r.to), j.usual)-float64(r.from), min(1, j.usual)/10)
		c := poisson(tally.Span{Low: max(0, r.count-j.unsure), High: r.count}, tally.Around(rate*r.wait, rate*r.errorBound), planned, level/float64(2*len(j.ranks)))
		if c.From, c.To = r.from, r.to; k == 0 || c.Excess() > worst.Excess() {
			worst = c
		}
	}
	ranks := fmt.Sprintf("ranks %d to %d", worst.From+1, worst.To)
	if worst.To == worst.From+1 {
		ranks = fmt.Sprintf("rank %d", worst.To)
	}
	finding := fmt.Sprintf("of %s are too large", ranks)
	if worst.Seen < worst.Expected {
		finding = fmt.Sprintf("of %s are too small or missing", ranks)
	}
	return relative(worst, "ranks", "jumps of "+ranks), finding
}

// gapCheck tests that the times between arrivals are exponential.
func (j judgement) gapCheck(level float64) (verdict.Check, string) {
	below, chances := tally.Cumulate(j.gaps), slices.Concat([]float64{0}, gapChances, []float64{1})
	n, planned := below.Total(), min(mostGaps, j.draws*j.usual)
	c := tally.Scan(below.Edges(), level, func(from, to int, sideLevel float64) tally.Count {
		p := chances[to] - chances[from]
		spread := max(p*(1-p), 1e-9)
		// An arrival too many splits one gap in two.
		return tally.NewCount(below.Between(from, to), tally.Around(n*p, 2*j.unsure), tally.Margin(n*spread, planned*spread, 1, sideLevel))
	})
	what := fmt.Sprintf("gaps between neighbours that lie between the model's %g and %g quantiles", chances[c.From], chances[c.To])
	return relative(c, "gaps", what), fmt.Sprintf("are not spaced as in a Poisson process: there are too %s %s (%.0f for %.0f)", manyOrFew(c), what, c.Seen, c.Expected)
}

// evenness adds up, over blocks of cells of one length, the squared difference
// between the counts in their halves. An arrival is in either half by a fair coin,
// so the sum is no wider than a χ² variable, whose bound is Laurent and Massart's.
func (j judgement) evenness(level float64) (verdict.Check, string) {
	const longest = cellBits - 3
	exponent := math.Log(longest / level)
	counts := make([]float64, cells)
	var worst verdict.Check
	var finding string
	for depth := cellBits; depth >= 1; depth-- {
		for cell, count := range j.byDepth[depth] {
			counts[cell] += float64(count)
		}
		if depth > longest {
			continue
		}
		sum, blocks, peak, at := j.imbalance(counts, 1<<depth)
		check := verdict.Judge("evenness", sum, blocks, 2*math.Sqrt(blocks*exponent)+2*exponent, verdict.AtMost)
		if depth == longest || (sum-blocks)/check.Margin > (worst.Estimate-worst.Target)/worst.Margin {
			check.Note = fmt.Sprintf("χ² between the halves of %d ranges of size", cells>>depth)
			worst, finding = check, "are unevenly spread, most of all "+j.between(at, at+1<<depth)
			if peak < (sum-blocks)/3 {
				finding += ", but also in many other narrow ranges"
			}
		}
	}
	return worst, finding
}

// imbalance returns the sum over blocks, how many are not empty, and the largest term with its first cell.
func (j judgement) imbalance(counts []float64, length int) (sum, blocks, peak float64, at int) {
	astride := func(edge int) float64 { return 2 * j.below[edge].Radius() }
	for first := 0; first < cells; first += length {
		middle, sides := first+length/2, astride(first)+astride(first+length)
		var left, right float64
		for k := range length / 2 {
			left, right = left+counts[first+k], right+counts[middle+k]
		}
		if left+right+sides == 0 {
			continue
		}
		gap := max(0, math.Abs(left-right)-2*astride(middle)-sides)
		term := gap * gap / (left + right + sides)
		if sum, blocks = sum+term, blocks+1; term > peak {
			peak, at = term, first
		}
	}
	return sum, blocks, peak, at
}
