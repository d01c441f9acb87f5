package samplefile

import (
	"fmt"
	"slices"
	"strings"
)

// layout is all that is needed to parse any part of a text file.
type layout struct {
	schema
	selection
	eol, delimiter byte
	mark           decimalMark
	margin         int   // number of blank columns on the left
	labels         []int // columns that may hold the name of a row
	offset         int   // bytes above the data
	skipped        int   // lines above the data
}

// findLayout works out the layout of a file from its first chunk.
func findLayout(text string, eol byte, delimiters string, opt Options) (*layout, error) {
	delimiter, rows, err := findDelimiter(text, eol, delimiters)
	if err != nil {
		return nil, err
	}
	l := &layout{eol: eol, delimiter: delimiter}
	if rows, err = l.readHeader(dropTitles(rows), opt.Header); err != nil {
		return nil, err
	}
	if len(l.roles) > MaxColumns {
		return nil, errTooWide
	}
	l.offset, l.skipped = rows[0].offset, rows[0].skipped
	if err := l.assignRoles(rows, opt); err != nil {
		return nil, err
	}
	if err := l.checkSecondHeader(rows); err != nil {
		return nil, err
	}
	if l.selection, err = l.choose(opt); err != nil {
		return nil, err
	}
	l.mark, err = findDecimalMark(rows, l.all(), delimiter)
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

// assignRoles finds the columns that hold no coordinate.
func (l *layout) assignRoles(rows []row, opt Options) error {
	leading := true // no coordinate stands to the left
	for j := range l.roles {
		name, col := l.name(j), summarise(rows, j)
		// Row names stand to the left of the coordinates, and have no heading.
		mayNameRows := leading && name == "" && j < len(l.roles)-1
		switch {
		case j == l.margin && name == "" && col.kinds[kindEmpty] == col.rows:
			l.roles[j] = roleBlank
			l.margin++
		case len(l.roles) == 1:
		case col.holdsWords(),
			mayNameRows && l.names != nil && looksLikeRowNames(col),
			mayNameRows && col.quoted == col.rows && col.integers == col.rows && summarise(rows, j+1).quoted == 0:
			l.roles[j] = roleWords
			l.labels = append(l.labels, j)
		case isBookkeeping(name, col.whole == col.kinds[kindNumber] && col.kinds[kindMissing] < col.rows, opt):
			l.roles[j] = roleBookkeeping
			l.labels = append(l.labels, j)
		case mayNameRows && l.names != nil && len(opt.Columns) == 0:
			return fmt.Errorf("column %d has no name, so it may hold row names or a coordinate: %s", j+1, l.columnsAdvice(j))
		default:
			leading = false
		}
	}
	return nil
}

// checkSecondHeader refuses a first row of data that may be a second row of
// names, as pandas writes for columns with two levels.
func (l *layout) checkSecondHeader(rows []row) error {
	first, body := rows[0], rows[1:]
	if l.roles[0] == roleWords && hasEmptyCorner(first, body) {
		return fmt.Errorf("line %d has no row name, so it may hold names of columns: keep one row of names, or name the row", first.line)
	}
	named := slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return name == "" })
	if len(body) == 0 || !repeats(named) {
		return nil
	}
	if top := survey(first, body); allIntegers(top.numbers) && top.overFractions() {
		return fmt.Errorf("line %d may be a second row of names, since the first repeats a name: keep one row, with a different name for each column", first.line)
	}
	return nil
}
