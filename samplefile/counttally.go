package samplefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A tally adds up the rows of a table of counts.
type tally struct {
	*countLayout
	opt Options

	rows                       [][]int // in a long table, each ends at its last group
	speciesLevels, groupLevels levels
	read                       int    // rows of the file so far
	held                       []cell // the latest row, which may be a footer
	heldLine                   int
	gap                        error // a row of empty cells, if any row follows it
}

// levels numbers names in the order of their first use.
type levels struct {
	names []string
	index map[string]int
}

func (v *levels) number(name string) (k int, known bool) {
	if k, known = v.index[name]; known {
		return k, true
	}
	if v.index == nil {
		v.index = map[string]int{}
	}
	name = strings.Clone(name)
	v.index[name] = len(v.names)
	v.names = append(v.names, name)
	return len(v.names) - 1, false
}

// sorted returns the names, in increasing order if all are numbers.
func (v *levels) sorted() []string {
	if slices.ContainsFunc(v.names, func(name string) bool { return math.IsNaN(numberIn(name)) }) {
		return v.names
	}
	return slices.SortedStableFunc(slices.Values(v.names), func(a, b string) int { return cmp.Compare(numberIn(a), numberIn(b)) })
}

// take adds the row before the scanner's, and holds that one back.
func (t *tally) take(s *scanner) error {
	cells := filled(s.cells)
	switch {
	case s.marked && s.line < t.firstLine && t.header == nil:
		return nil
	case s.marked:
		return fmt.Errorf("line %d: %s may be a name or start a comment: put the name in quotes, or delete the line", s.line, excerpt(cells[0].text))
	case len(cells) == 0:
		if t.gap == nil && t.held != nil {
			t.gap = fmt.Errorf("line %d: all the cells are empty: fill or delete the row", s.line)
		}
		return nil
	case t.gap != nil:
		return t.gap
	}
	if err := t.addHeld(); err != nil {
		return err
	}
	t.held, t.heldLine = append(t.held[:0], s.cells...), s.line
	return nil
}

func (t *tally) addHeld() error {
	if t.held == nil {
		return nil
	}
	t.read++
	column, problem := t.add(t.held)
	if problem == "" {
		return nil
	}
	where := fmt.Sprintf("row %d (line %d)", t.read, t.heldLine)
	if column != noColumn {
		where += ", " + t.label(column)
	}
	return fmt.Errorf("%s: %s", where, problem)
}

// add counts a row, or says what is wrong and where.
func (t *tally) add(cells []cell) (column int, problem string) {
	width, used := len(t.roles), filled(cells)
	for _, j := range [...]int{t.species, t.group} {
		if j != noColumn && j < len(cells) && isAmong(cells[j].text, summaryNames) && (t.opt.Footer == nil || *t.opt.Footer) {
			return noColumn, "the row is named " + excerpt(cells[j].text) + ", " + totalsAdvice
		}
	}
	switch {
	case len(cells) < width:
		return len(cells), fmt.Sprintf("the row ends after %d of %d columns", len(cells), width)
	case len(used) > width:
		return len(used) - 1, fmt.Sprintf("%s stands beyond the table's last column, %d", excerpt(used[len(used)-1].text), width)
	case t.long && slices.EqualFunc(used, t.header, func(c cell, name string) bool { return c.text == name }):
		return noColumn, "the header comes again, as when files are joined: delete the line"
	case t.long:
		return t.addLong(cells)
	}
	return t.addWide(cells)
}

func (t *tally) addWide(cells []cell) (column int, problem string) {
	if t.read*len(t.counts) > MaxCells {
		return noColumn, "the table " + errTooManyCells.Error()
	}
	row := make([]int, len(t.counts))
	for k, j := range t.counts {
		if row[k], problem = t.parseCount(cells[j]); problem != "" {
			return j, problem
		}
	}
	t.rows = append(t.rows, row)
	if t.species == noColumn {
		return noColumn, ""
	}
	name := cells[t.species].text
	if name == "" {
		return t.species, "the species has no name: name it or, if this is a last row of totals, leave it out with --footer"
	}
	if k, known := t.speciesLevels.number(name); known {
		return t.species, fmt.Sprintf("%s is also the species of row %d: give each species one row, "+
			"or say --long if a row holds a group, a species and perhaps a count", excerpt(name), k+1)
	}
	return noColumn, ""
}

// absentNames are how programs write a name that is missing. Words such as none may name a group.
var absentNames = []string{"NA", "NaN", "nan", "<NA>", "#N/A", "NULL"}

func (t *tally) addLong(cells []cell) (column int, problem string) {
	for _, j := range [...]int{t.group, t.species} {
		switch {
		case j == noColumn:
		case cells[j].text == "":
			return j, "the cell is empty: fill it, or delete the row"
		case !cells[j].quoted && slices.Contains(absentNames, cells[j].text):
			return j, excerpt(cells[j].text) + " marks a missing value: delete the row or, if it is a name, put it in quotes"
		}
	}
	count, group := 1, 0
	for _, j := range t.counts {
		if count, problem = t.parseCount(cells[j]); problem != "" {
			return j, problem
		}
	}
	if t.group != noColumn {
		group, _ = t.groupLevels.number(cells[t.group].text)
	}
	species, known := t.speciesLevels.number(cells[t.species].text)
	if !known {
		t.rows = append(t.rows, nil)
	}
	if len(t.rows) > MaxCells/max(1, len(t.groupLevels.names)) {
		return noColumn, "the table " + errTooManyCells.Error()
	}
	row := t.rows[species]
	row = append(row, make([]int, max(0, group+1-len(row)))...)
	switch {
	case row[group] > 0 && len(t.counts) > 0 && len(t.opt.Columns) == 0 && !isAmong(t.name(t.counts[0]), countNames):
		return t.counts[0], "this group and species have an earlier row, so the column may hold no counts: " +
			"list the group, the species and any count with --columns"
	case count > MaxCount-row[group]:
		return noColumn, fmt.Sprintf("the counts of this group and species add up to more than the limit of %d", MaxCount)
	}
	row[group] += count
	t.rows[species] = row
	return noColumn, ""
}

// parseCount returns the count in a cell, or says why there is none.
func (l *countLayout) parseCount(c cell) (count int, problem string) {
	if count, err := strconv.Atoi(c.text); err == nil && 0 <= count && count <= MaxCount {
		return count, ""
	}
	x, ok := eitherMark.parse(c.text)
	switch {
	case c.text == "":
		return 0, "the cell is empty: write 0 for a species that was not seen"
	case !ok && isMissing(c.text):
		return 0, excerpt(c.text) + " is not a count: write 0 for a species that was not seen"
	case !ok:
		return 0, excerpt(c.text) + " is not a count; --columns chooses the columns to read"
	case x < 0:
		return 0, "the count " + excerpt(c.text) + " is negative"
	case mayBeThousands(c.text) && !l.decimals:
		return 0, excerpt(c.text) + " has decimals or a thousands separator: write a count with digits alone"
	case x != math.Trunc(x):
		return 0, "the count " + excerpt(c.text) + " is not a whole number"
	case x > MaxCount:
		return 0, fmt.Sprintf("the count %s is above the limit of %d", excerpt(c.text), MaxCount)
	}
	return int(x), ""
}

// finish returns the table, once all rows are taken.
func (t *tally) finish() (c *Counts, err error) {
	if !isYes(t.opt.Footer) {
		if err := t.addHeld(); err != nil {
			return nil, err
		}
	}
	if len(t.rows) == 0 {
		return nil, errNoCounts
	}
	c = &Counts{Rows: t.rows, Species: t.speciesLevels.names, Oriented: t.oriented, long: t.long, transposed: isYes(t.opt.Transpose)}
	if t.long {
		t.arrangeLong(c)
		if t.opt.Long != nil {
			return c, nil
		}
		return c, cmp.Or(checkSpelling("groups", c.Groups), checkSpelling("species", c.Species))
	}
	if c.Groups, err = t.groupNamesOf(); err != nil {
		return nil, err
	}
	return c, t.checkWide(c, t.opt)
}

// arrangeLong puts the species and groups in order, and fills the rows with zeros.
func (t *tally) arrangeLong(c *Counts) {
	c.Species, c.Groups = t.speciesLevels.sorted(), t.groupLevels.sorted()
	source := make([]int, max(1, len(c.Groups)))
	for i, name := range c.Groups {
		source[i] = t.groupLevels.index[name]
	}
	c.Rows = make([][]int, len(t.rows))
	for k, name := range c.Species {
		row := t.rows[t.speciesLevels.index[name]]
		c.Rows[k] = make([]int, len(source))
		for i, from := range source {
			if from < len(row) {
				c.Rows[k][i] = row[from]
			}
		}
	}
	if t.opt.Long == nil && len(t.opt.Columns) == 0 && len(t.counts) == t.opt.Dim {
		c.otherReading = "; if a row holds one species' counts, say --long=false"
	}
}
