package samplefile

import (
	"fmt"
	"math"
	"slices"
)

// checkAmbiguity leaves out a footer, and refuses a table that could be read in another
// way unless opt says which is meant.
func (s schema) checkAmbiguity(t *Table, sel selection, opt Options) error {
	if isYes(opt.Footer) {
		if err := t.keepRows(0, t.Len()-1); err != nil {
			return err
		}
	}
	typedByHand := t.Len() <= fewRows && allWhole(t.Values)
	if len(opt.Columns) == 0 && t.Dim > 1 {
		if err := s.checkColumns(t, sel, typedByHand, opt); err != nil {
			return err
		}
	}
	if typedByHand || opt.Footer != nil && !*opt.Footer {
		return nil
	}
	row, statistic := t.findSummary()
	switch {
	case statistic == "":
		return nil
	case opt.Footer != nil || row < t.Len()-1:
		return fmt.Errorf("row %d is the %s of the rows above it: "+
			"delete it and the rows below, or keep all rows with --footer=false", row+1, statistic)
	}
	return fmt.Errorf("row %d is the %s of the rows above it, %s", row+1, statistic, footerAdvice)
}

const (
	// fewRows is the most that someone types by hand. So few whole numbers often
	// count or add up by chance.
	fewRows = 4
	// fewColumns is the most that a sample with fewer points than that plausibly has.
	fewColumns = 10
)

// checkColumns refuses a table whose columns may not all be coordinates.
func (s schema) checkColumns(t *Table, sel selection, typedByHand bool, opt Options) error {
	rows := t.Len()
	looksTransposed := t.Dim != opt.Dim && t.Dim > rows && (t.Dim > fewColumns || rows == opt.Dim)
	if looksTransposed && opt.Transpose == nil && !opt.Atoms {
		return fmt.Errorf("has %d columns but only %d rows: "+
			"say --transpose if each column is a point, or --transpose=false if each row is", t.Dim, rows)
	}
	for k, j := range sel.coords {
		if opt.Atoms && k > 0 && isAmong(t.Columns[k], drawNames) {
			return fmt.Errorf("%s is a second counter of draws: "+
				"keep one column, which numbers the draws of all the chains together", s.label(j))
		}
		if why := t.ambiguityOf(k, typedByHand, opt); why != "" {
			return fmt.Errorf("%s %s %s", s.label(j), why, s.columnsAdvice(j))
		}
	}
	return nil
}

// keepRows leaves the rows from first up to, but without, end.
func (t *Table) keepRows(first, end int) error {
	if first >= end {
		return errNoRows
	}
	t.Values = t.Values[first*t.Dim : end*t.Dim]
	if t.Weights != nil {
		t.Weights = t.Weights[first:end]
	}
	return nil
}

// ambiguityOf says why coordinate k of the table may be none, or returns "".
func (t *Table) ambiguityOf(k int, typedByHand bool, opt Options) string {
	switch {
	case opt.Atoms && k == 0:
	case !typedByHand && t.counts(k):
		return fmt.Sprintf("counts %g, %g, %g, ..., so it may hold row numbers or a coordinate:",
			t.at(0, k), t.at(1, k), t.at(2, k))
	case t.identifies(k):
		return "holds whole numbers that never repeat, so it may hold row numbers or a coordinate:"
	case opt.Weights == "" && opt.Dim == 0 && !opt.Atoms && t.mayHoldWeights(k):
		return "may hold weights or a coordinate: name it with --weights, or"
	}
	return ""
}

func (t *Table) at(i, k int) float64 { return t.Values[i*t.Dim+k] }

// counts reports whether coordinate k is a whole number that goes up or down in
// equal steps. Beside fractions it may start over, as with each chain; among
// whole numbers, that would be a grid.
func (t *Table) counts(k int) bool {
	if t.Len() < 3 {
		return false
	}
	start, step := t.at(0, k), t.at(1, k)-t.at(0, k)
	if step == 0 || !allWhole([]float64{start, step}) || t.at(2, k) != start+2*step {
		return false
	}
	startsOver := false
	for i := 3; i < t.Len(); i++ {
		if x := t.at(i, k); x == start {
			startsOver = true
		} else if x != t.at(i-1, k)+step {
			return false
		}
	}
	return !startsOver || !allWhole(t.Values)
}

// identifies reports whether coordinate k starts with many different whole numbers,
// beside fractions, as a counter does once the rows are shuffled or filtered.
func (t *Table) identifies(k int) bool {
	const least, enough = 10, 1000
	rows := min(t.Len(), enough)
	seen := map[float64]bool{}
	for i := range rows {
		x := t.at(i, k)
		if x != math.Trunc(x) || math.Abs(x) >= 1<<53 || seen[x] { // every large float64 is whole
			return false
		}
		seen[x] = true
	}
	return rows >= least && !allWhole(t.Values[:rows*t.Dim])
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) })
}
