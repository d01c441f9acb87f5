package samplefile

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// layout is all that is needed to parse any part of a text file.
type layout struct {
	schema
	selection
	eol, delimiter byte
	mark           decimalMark
	margin         int // number of blank columns on the left
	offset         int // bytes above the data
	skipped        int // lines above the data
}

// findLayout works out the layout of a file from its first chunk.
func findLayout(text string, eol byte, opt Options) (*layout, error) {
	delimiter, rows, err := findDelimiter(text, eol)
	if err != nil && len(rows) < 2 {
		return nil, err // later rows are blamed when they are parsed
	}
	if len(rows) == 0 {
		return nil, errNoRows
	}
	l := &layout{eol: eol, delimiter: delimiter}
	if rows, err = l.readHeader(dropTitles(rows), opt.Header); err != nil {
		return nil, err
	}
	if len(l.roles) > MaxColumns {
		return nil, errTooWide
	}
	l.offset, l.skipped = rows[0].offset, rows[0].skipped
	if err := l.assignRoles(rows, len(opt.Columns) > 0); err != nil {
		return nil, err
	}
	if l.selection, err = l.choose(opt); err != nil {
		return nil, err
	}
	columns := l.coords
	if l.weight >= 0 {
		columns = append(slices.Clone(columns), l.weight)
	}
	l.mark, err = findDecimalMark(rows, columns, delimiter)
	return l, err
}

// readHeader sets the number of columns and their names, and returns the rows
// of data.
func (l *layout) readHeader(rows []row, choice Header) ([]row, error) {
	first, body := rows[0], rows[1:]
	width := usualWidth(rows)
	var commented []string
	if first.width > width && strings.IndexByte(first.comment, l.delimiter) >= 0 {
		commented = namesIn(first.comment, l.delimiter, first.width) // it may name an empty column
	}
	if commented == nil {
		commented = namesIn(first.comment, l.delimiter, width)
	}
	header, err := startsWithHeader(first, body, l.delimiter)
	switch {
	case choice == HeaderNo:
		header, commented = false, nil
	case choice == HeaderYes:
		header = header || err != nil || commented == nil
	case err != nil:
		return nil, err
	}
	if !header {
		l.names, l.roles = commented, make([]role, max(width, len(commented)))
		return rows, nil
	}
	if len(body) == 0 {
		return nil, errNoRows
	}
	l.names = texts(first.cells)
	width = usualWidth(body)
	if len(l.names) == 1 && width > 1 && !first.cells[0].quoted {
		if names := namesIn(l.names[0], l.delimiter, width); names != nil {
			l.names = names
		}
	}
	if len(l.names) == width-1 && startsWithRowNames(body) {
		l.names = slices.Insert(l.names, 0, "")
	}
	if len(l.names) < width {
		return nil, fmt.Errorf("line %d names %d of the %d columns below it: name them all, or start the line with # to skip it",
			first.line, len(l.names), width)
	}
	l.roles = make([]role, len(l.names))
	return body, nil
}

// startsWithRowNames reports whether a header that is one name short is that of
// write.table. Among other whole numbers, bare row numbers must start 1, 2.
func startsWithRowNames(body []row) bool {
	col := summarise(body, 0)
	if col.quoted == 0 && col.whole == col.rows && summarise(body, 1).whole == col.rows {
		return len(body) > 1 && body[0].at(0).text == "1" && body[1].at(0).text == "2"
	}
	return looksLikeRowNames(col)
}

// looksLikeRowNames reports whether a column without a name can hold row names.
func looksLikeRowNames(col column) bool {
	return col.quoted == col.rows || col.whole == col.kinds[kindNumber] && col.kinds[kindMissing] < col.rows
}

// idNames are the headings that people and programs give to row numbers.
var idNames = []string{"id", "index", "idx", "row", "rowid", "row_id", "rowname", "rownames", "row.names", "obs", "#", "...1", "unnamed: 0", "unnamed: 0.1"}

// assignRoles finds the columns that hold no coordinate.
func (l *layout) assignRoles(rows []row, chosen bool) error {
	leading := true // no coordinate stands to the left
	for j := range l.roles {
		name := ""
		if l.names != nil {
			name = strings.ToLower(l.names[j])
		}
		isID := slices.Contains(idNames, name)
		if !leading && !isID {
			continue
		}
		col := summarise(rows, j)
		last := j == len(l.roles)-1
		unnamed := l.names != nil && name == ""
		switch {
		case j == l.margin && name == "" && col.kinds[kindEmpty] == col.rows:
			l.roles[j] = roleBlank
			l.margin++
		case isID && len(l.roles) > 1 && looksLikeRowNames(col):
			l.roles[j] = roleID
		case !leading || last:
		case unnamed && looksLikeRowNames(col),
			j == l.margin && col.kinds[kindText] > 0 && col.kinds[kindNumber] == 0,
			j == l.margin && l.names == nil && col.quoted == col.rows && col.integers == col.rows && summarise(rows, j+1).quoted == 0:
			l.roles[j] = roleRowNames
		case unnamed && !chosen:
			return fmt.Errorf("column %d has no name, so it may hold row names or a coordinate: %s", j+1, l.columnsAdvice(j))
		default:
			leading = false
		}
	}
	return nil
}

// checkRowNumbers refuses a table whose first coordinate counts its rows. A few
// points typed in whole numbers often do so by chance, and are let through.
func (l *layout) checkRowNumbers(t *Table) error {
	n, start := t.Len(), t.Values[0]
	if t.Dim == 1 || n < 3 || start != 0 && start != 1 {
		return nil
	}
	for i := range n {
		if t.Values[i*t.Dim] != start+float64(i) {
			return nil
		}
	}
	if n < 5 && !slices.ContainsFunc(t.Values, func(x float64) bool { return x != math.Trunc(x) }) {
		return nil
	}
	j := l.coords[0]
	return fmt.Errorf("%s counts %g, %g, %g, ..., so it may hold row numbers or a coordinate: %s",
		l.label(j), start, start+1, start+2, l.columnsAdvice(j))
}

// columnsAdvice tells how to leave out, or keep, the doubtful column j.
func (l *layout) columnsAdvice(j int) string {
	return fmt.Sprintf("list the coordinates with --columns, from %d to leave it out or from %d to keep it", j+2, j+1)
}
