package audit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/verdict"
)

// checkRange fails a negative value, and one too large for any of so many
// draws. The other tests hardly see a few of either.
func (t *rows) checkRange(level float64) verdict.Statistic {
	values, width := t.sample.Points, t.sample.Dim
	cell := func(at int) string { return fmt.Sprintf("row %d, %s", at/width*t.Thin+1, t.layout.Name(at%width)) }
	at := floats.MinIdx(values)
	s := verdict.Statistic{Estimate: values[at], Side: verdict.AtLeast, Note: cell(at) + " is the smallest value"}
	if s.Failed() {
		s.Note = fmt.Sprintf("%s is negative (%.6g), which no draw can be", cell(at), values[at])
		s.Finding = s.Note + pick(t.Path > 1 && at%width >= t.layout.Dim, ": a path never falls", "")
		return s
	}
	if t.Normalize {
		return t.checkSums()
	}
	if !t.hasLevyMeasure() {
		return s
	}
	ceilings, highest := t.ceilings(level/float64(len(values))), 0.0
	for first := 0; first < len(values); first += width {
		for c, most := range ceilings {
			if values[first+c] > highest*most {
				at, highest = first+c, values[first+c]/most
			}
		}
	}
	if highest == 0 {
		return s
	}
	most := ceilings[at%width]
	s = verdict.Statistic{Estimate: values[at], Target: most, Margin: t.rounding.ErrorBound(most), Side: verdict.AtMost}
	s.Note = cell(at) + " is the largest value"
	if s.Failed() {
		s.Note = fmt.Sprintf("%s is too large (%.6g): no draw should exceed %.6g", cell(at), values[at], most)
		s.Finding = s.Note
	}
	return s
}

// ceilings returns the ceiling of each column.
func (t *rows) ceilings(chance float64) []float64 {
	ceilings := make([]float64, t.sample.Dim)
	for s, set := range t.sets {
		for _, class := range series.Classes(set) {
			most := ceiling(set.MarginalOf(class[0]), chance)
			for _, i := range class {
				ceilings[s*t.layout.Dim+i] = most
			}
		}
	}
	return ceilings
}

// checkSums fails weights that sum to more than 1 or, if the sets cover the space, to less.
func (t *rows) checkSums() verdict.Statistic {
	side := verdict.AtMost
	if t.covers {
		side = verdict.TwoSided
	}
	sums := weightSums{side: side, margin: t.rounding.Relative + float64(t.layout.Sets)*t.rounding.Absolute}
	draw := 0
	for row := range slices.Chunk(t.sample.Points, t.sample.Dim) {
		for i := range t.layout.Dim {
			sums.add(draw, i, sumOver(row[i:], t.layout.Dim))
		}
		draw += t.Thin
	}
	return sums.check("row")
}

// weightSums keeps the sum of one coordinate's weights that is furthest from 1, on a side.
type weightSums struct {
	side             verdict.Side
	margin           float64
	draw, coordinate int
	sum, gap         float64
}

func (w *weightSums) add(draw, coordinate int, sum float64) {
	gap := sum
	if w.side == verdict.TwoSided {
		gap = math.Abs(sum - 1)
	}
	if gap >= w.gap {
		w.draw, w.coordinate, w.sum, w.gap = draw, coordinate, sum, gap
	}
}

func (w *weightSums) check(unit string) verdict.Statistic {
	// A sampler that works in float32 loses this much in a long sum.
	const summation = 1e-5
	note := fmt.Sprintf("in %s %d, the weights of coordinate %d sum to %.6g", unit, w.draw+1, w.coordinate+1, w.sum)
	return verdict.Statistic{
		Estimate: w.sum, Target: 1, Margin: w.margin + summation, Side: w.side,
		Note: note, Finding: note + ", so they are not normalised",
	}
}

// ceiling returns a value that a coordinate exceeds with at most the given
// chance, by Markov's inequality on the best even central moment. The moments
// of the Lévy measure are the cumulants, and truncation only lowers them.
func ceiling(m crv.Measure, chance float64) float64 {
	const highest = 16
	cumulant, central := [highest + 1]float64{}, [highest + 1]float64{1}
	deviation := math.Inf(1)
	for k := 2; k <= highest; k++ {
		cumulant[k] = m.Moment(float64(k))
		if !(cumulant[k] > 1e-290 && cumulant[k] < 1e290) {
			break
		}
		for j := 2; j <= k; j++ {
			central[k] += float64(combin.Binomial(k-1, j-1)) * cumulant[j] * central[k-j]
		}
		if k%2 == 0 {
			deviation = min(deviation, math.Pow(central[k]/chance, 1/float64(k)))
		}
	}
	return m.Moment(1) + deviation
}
