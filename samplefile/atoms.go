package samplefile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// remainderMark is the location of a row that stands for the jumps that a draw left out.
const remainderMark = -1

// AtomOptions say what is known of a table of atoms.
type AtomOptions struct {
	// Dim is the number of coordinates that a jump should have, or 0 if that is unknown.
	Dim int
	// Listed says that the columns were chosen by hand, so an ambiguous one holds jumps.
	Listed bool
}

// An AtomTable has a row for each atom: the number of its draw, its location if
// the table is Located, and its jump.
type AtomTable struct {
	*Table
	Located bool
}

// An AtomDraw holds the atoms of one draw, in the order of their rows.
type AtomDraw struct {
	Number int64
	// Jumps holds a row of coordinates for each atom. Locations is nil if the table has none.
	Jumps, Locations []float64
	// Remainder is the jump in the row with the location −1, if there is one.
	Remainder []float64
}

// Atoms finds the draws' numbers, the locations and the jumps in a table that was read
// with Options.Atoms, by the columns' values and names. It refuses a table that can
// be read in two ways.
func (t *Table) Atoms(opt AtomOptions) (AtomTable, error) {
	var rest []atomColumn
	for k := range t.Dim {
		rest = append(rest, t.atomColumn(k))
	}
	at := slices.IndexFunc(rest, func(c atomColumn) bool { return c.whole && !c.isNamed("location") })
	if at < 0 {
		return AtomTable{}, errors.New("no column holds whole numbers, so an atom has no number of a draw: " +
			"list that column first in --columns")
	}
	draw := rest[at]
	rest = slices.Delete(rest, at, at+1)
	if len(rest) == 0 {
		return AtomTable{}, fmt.Errorf("there are no jumps beside the draws' numbers in column %s", draw.label)
	}
	if at := slices.IndexFunc(rest, atomColumn.isCounter); at >= 0 && !opt.Listed {
		return AtomTable{}, fmt.Errorf("columns %s and %s may each number the draws: "+
			"list the one that does, any location and the jumps with --columns",
			draw.label, rest[at].label)
	}
	located := true
	if at := slices.IndexFunc(rest, func(c atomColumn) bool { return c.isNamed("location") }); at >= 0 {
		rest = slices.Concat(rest[at:at+1], rest[:at], rest[at+1:])
	} else {
		var err error
		located, err = t.startsWithLocation(draw, rest, opt)
		if err != nil {
			return AtomTable{}, err
		}
	}
	return AtomTable{t.arranged(slices.Insert(rest, 0, draw)), located}, nil
}

// startsWithLocation reports whether the first of some columns, none of which is
// named location, holds the locations.
func (t *Table) startsWithLocation(draw atomColumn, columns []atomColumn, opt AtomOptions) (bool, error) {
	first, others := columns[0], columns[1:]
	if len(others) == 0 || opt.Dim > 0 && len(others) != opt.Dim {
		return false, nil
	}
	at := slices.IndexFunc(others, func(c atomColumn) bool {
		return c.isEven() && first.isUneven() || opt.Dim > 0 && t.sumsToOne(draw, first) && !t.sumsToOne(draw, c)
	})
	if at >= 0 && !opt.Listed {
		order := slices.Concat([]atomColumn{draw, others[at], first}, others[:at], others[at+1:])
		return false, fmt.Errorf("column %s looks like the locations, and column %s like jumps: "+
			"if so give --columns %s, and if not name the locations' column location",
			others[at].label, first.label, strings.Join(t.labels(order), ","))
	}
	if opt.Dim > 0 {
		return !first.isNamed("x1") || first.isEven(), nil
	}
	aloneEven := first.isEven() && !slices.ContainsFunc(others, func(c atomColumn) bool { return !c.isUneven() })
	aloneSpread := !slices.ContainsFunc(others, func(c atomColumn) bool { return c.spread })
	switch {
	case first.marked, first.spread && (aloneEven || aloneSpread && first.name == ""):
		return true, nil
	case opt.Listed, first.name != "" && (!first.spread || first.isNamed("x1")):
		return false, nil
	}
	return false, fmt.Errorf("column %s may hold locations or jumps: "+
		"name it location in a header, or list the draw's column and then the jumps' with --columns",
		first.label)
}

func (t *Table) labels(columns []atomColumn) (labels []string) {
	for _, c := range columns {
		labels = append(labels, t.Columns[c.at])
	}
	return labels
}

// arranged returns the table with its columns in another order.
func (t *Table) arranged(order []atomColumn) *Table {
	if slices.IsSortedFunc(order, func(a, b atomColumn) int { return a.at - b.at }) {
		return t
	}
	moved := &Table{Dim: t.Dim, Weights: t.Weights, Values: make([]float64, 0, len(t.Values))}
	for _, c := range order {
		moved.Columns = append(moved.Columns, c.label)
		if t.Names != nil {
			moved.Names = append(moved.Names, c.name)
		}
	}
	for row := range slices.Chunk(t.Values, t.Dim) {
		for _, c := range order {
			moved.Values = append(moved.Values, row[c.at])
		}
	}
	return moved
}

// Coordinates returns the number of a jump's coordinates, which are the last columns.
func (t AtomTable) Coordinates() int {
	if t.Located {
		return t.Dim - 2
	}
	return t.Dim - 1
}

// Draws gathers the rows into draws, in the order of their numbers. A draw with no row is not listed.
// It refuses numbers that start again, as those of joined files do.
func (t AtomTable) Draws() ([]AtomDraw, error) {
	if i := t.restart(); i > 0 {
		return nil, fmt.Errorf("the draws' numbers start again in row %d, as when files are joined: "+
			"give each draw its own number, or sort the rows by draw if those with one number belong together", i+1)
	}
	var draws []AtomDraw
	var draw *AtomDraw
	places, dim := map[int64]int{}, t.Coordinates()
	for i := range t.Len() {
		row := t.Values[i*t.Dim:][:t.Dim:t.Dim]
		if !isCount(row[0]) {
			return nil, fmt.Errorf("row %d starts with %g, "+
				"but the first column must hold the number of the atom's draw, a whole number", i+1, row[0])
		}
		if number := int64(row[0]); draw == nil || number != draw.Number {
			if _, seen := places[number]; !seen {
				places[number] = len(draws)
				draws = append(draws, draw.next(number))
			}
			draw = &draws[places[number]]
		}
		jump := row[t.Dim-dim:]
		switch {
		case !t.Located:
			draw.Jumps = append(draw.Jumps, jump...)
		case row[1] != remainderMark:
			draw.Jumps, draw.Locations = append(draw.Jumps, jump...), append(draw.Locations, row[1])
		case draw.Remainder != nil:
			return nil, fmt.Errorf("draw %d has two rows with the location %d, "+
				"which marks its remainder", draw.Number, remainderMark)
		default:
			draw.Remainder = jump
		}
	}
	slices.SortFunc(draws, func(a, b AtomDraw) int { return cmp.Compare(a.Number, b.Number) })
	return draws, nil
}

// restart returns the first row, from 0, that goes back to an earlier draw, if the rows pass
// through the draws in order several times, in runs of one draw's atoms. Otherwise it returns 0:
// shuffled rows make short passes, and rows in the order of the atoms' ranks make runs of one.
func (t AtomTable) restart() (row int) {
	const longPass, longRun, fewRuns = 3, 5, 4 // one run in fewRuns must have several rows
	seen := map[float64]bool{}
	var runs []int
	passes, last := 1, math.Inf(-1)
	for i := range t.Len() {
		if t.Located && t.at(i, 1) == remainderMark {
			continue
		}
		if number := t.at(i, 0); number != last {
			if number < last {
				passes++
			}
			if seen[number] && row == 0 {
				row = i
			}
			seen[number], last, runs = true, number, append(runs, 0)
		}
		runs[len(runs)-1]++
	}
	if row == 0 || slices.Min(runs) >= longRun {
		return row
	}
	all := len(runs)
	several := len(slices.DeleteFunc(runs, func(rows int) bool { return rows == 1 }))
	if all >= longPass*passes && several*fewRuns >= all {
		return row
	}
	return 0
}

// next starts a draw with room for as many atoms as this one, if any, has.
func (d *AtomDraw) next(number int64) AtomDraw {
	const mostRoom = 1 << 10 // rows may alternate between one long draw and many short ones
	next := AtomDraw{Number: number}
	if d != nil {
		next.Jumps = slices.Grow(next.Jumps, min(len(d.Jumps), mostRoom))
		next.Locations = slices.Grow(next.Locations, min(len(d.Locations), mostRoom))
	}
	return next
}

// isCount reports whether x is whole, and not just because every large float64 is.
func isCount(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < 1<<53 }
