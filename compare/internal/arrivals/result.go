package arrivals

import (
	"fmt"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// result runs every test on the arrivals of all the draws, and puts the failures into words.
func (t *timeline) result(level float64) Result {
	counts := newCounts(t)
	massLevel, otherLevel := massAlpha*level/2, otherAlpha*level // the first is for one side

	mass := counts.between(0, cells, massLevel, 1)
	r := Result{Mass: counts.detectableEffect(mass, massLevel)}
	r.Checks = append(r.Checks, asRatio(mass, "jumps "+t.sizeRange(0, cells), "").Check("mass"))
	r.add(t.testLargest(otherLevel))
	r.addStatistic("sizes", counts.testSizes(otherLevel, 1))
	if t.Hidden == nil { // a hidden jump would shift the ranks, and join two gaps
		ranks := t.testRanks(otherLevel, 1)
		r.addStatistic("ranks", ranks)
		r.LargestLost = ranks.Failed() && t.firstWaitIsDouble()
		r.addStatistic("gaps", t.testGaps(otherLevel))
		evenness := counts.testEvenness(otherLevel)
		if ranks.Failed() {
			evenness.Finding = "" // a wrong rank explains it
		}
		r.addStatistic("evenness", evenness)
	}

	// The mass alone is blamed if nothing else failed, or if nothing else would at the rate that was seen.
	rate := mass.Estimate / mass.Target
	if mass.Failed() && (len(r.Findings) == 0 || counts.fitsRate(rate, otherLevel)) {
		r.Findings = []string{fmt.Sprintf("are too %s (%.0f for %.0f)", manyOrFew(mass), mass.Estimate, mass.Target)}
		r.MassFactor = rate
	}
	return r
}

func (r *Result) addStatistic(name string, s verdict.Statistic) { r.add(s.Check(name), s.Finding) }

func (r *Result) add(check verdict.Check, finding string) {
	r.Checks = append(r.Checks, check)
	if check.Verdict == verdict.Fail && finding != "" {
		r.Findings = append(r.Findings, finding)
	}
}

// asRatio reports a count as a multiple of the number expected.
func asRatio(c tally.Count, counted, finding string) verdict.Statistic {
	s := c.Relative().Statistic
	s.Note, s.Finding = counted+", over the number expected", finding
	return s
}

func manyOrFew(c tally.Count) string {
	if c.Gap() > 0 {
		return "many"
	}
	return "few"
}

// sizeRange names the sizes of the jumps that arrive between two edges.
func (t *timeline) sizeRange(from, to int) string {
	switch {
	case t.Jumps > 0 && from == 0 && to == cells:
		return fmt.Sprintf("down to rank %d", t.Jumps)
	case from == 0:
		return fmt.Sprintf("above %.3g", t.size(to))
	}
	return fmt.Sprintf("between %.3g and %.3g", t.size(to), t.size(from))
}
