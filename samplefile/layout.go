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
	margin         int     // number of blank columns on the left
	labels         []int   // columns that may hold the name of a row
	series         int     // one of them that names the rows in a series, or -1
	header         []cell  // nil if there is none, or if a point may be written the same
	headerStart    float64 // the first coordinate's name as a number, or NaN
	stan           stanStart
	offset         int // bytes above the data
	skipped        int // lines above the data
}

// findLayout works out the layout of a file from its first chunk.
func findLayout(text string, eol byte, delimiters string, opt Options) (*layout, error) {
	delimiter, rows, err := findDelimiter(text, eol, delimiters)
	if err != nil {
		return nil, err
	}
	l := &layout{eol: eol, delimiter: delimiter}
	rows, err = l.readHeader(dropTitles(rows), opt.Header)
	if err != nil {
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
	number := func(i, j int) float64 { return numberIn(rows[i].at(j).text) }
	if opt.Atoms {
		l.keepDrawNumbers(len(rows), number)
	}
	l.selection, err = l.choose(opt)
	if err != nil {
		return nil, err
	}
	if l.header != nil && l.namesMayBePoint(l.selection, opt) {
		return nil, errNamesArePoint
	}
	if l.header != nil && opt.Header == HeaderAuto && l.startsUnlikeDraws(rows) {
		return nil, fmt.Errorf("line %d is written unlike the rows below, so it may be a second row of names: "+
			"delete it, or say with --header yes that only the first row holds names", rows[0].line)
	}
	l.watchForHeader(rows)
	l.series = l.findSeries(rows)
	l.stan = l.stanStart(text[:l.offset], len(rows), number)
	l.mark, err = findDecimalMark(rows, l.all(), delimiter)
	return l, err
}

// readHeader sets the number of columns and their names, and returns the rows
// of data.
func (l *layout) readHeader(rows []row, choice Header) ([]row, error) {
	first, below := rows[0], rows[1:]
	width := usualWidth(rows)
	var commented []string
	if first.width > width && strings.IndexByte(first.comment, l.delimiter) >= 0 {
		commented = namesIn(first.comment, l.delimiter, first.width) // it may name an empty column
	}
	if commented == nil {
		commented = namesIn(first.comment, l.delimiter, width)
	}
	header, err := startsWithHeader(first, below, l.delimiter)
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
	if len(below) == 0 {
		return nil, errNoRows
	}
	l.names = texts(first.cells)
	for _, c := range first.cells {
		l.header = append(l.header, c.cell)
	}
	width = usualWidth(below)
	if len(l.names) == 1 && width > 1 && !first.cells[0].quoted {
		if names := namesIn(l.names[0], l.delimiter, width); names != nil {
			l.names = names
		}
	}
	if len(l.names) == width-1 && startsWithRowNames(below) {
		l.names = slices.Insert(l.names, 0, "")
	}
	if len(l.names) < width {
		return nil, fmt.Errorf("line %d names %d of the %d columns below it: name them all, or start the line with # to skip it",
			first.line, len(l.names), width)
	}
	l.roles = make([]role, len(l.names))
	return below, nil
}

// startsWithRowNames reports whether a header that is one name short is that of
// write.table. Among other whole numbers, bare row numbers must start 1, 2.
func startsWithRowNames(below []row) bool {
	col := summarise(below, 0)
	if col.quoted == 0 && col.whole == col.rows && summarise(below, 1).whole == col.rows {
		return len(below) > 1 && below[0].at(0).text == "1" && below[1].at(0).text == "2"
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
	first, below := rows[0], rows[1:]
	if l.roles[0] == roleWords && hasEmptyCorner(first, below) {
		return fmt.Errorf("line %d has no row name, so it may hold names of columns: "+
			"keep one row of names, or name the row", first.line)
	}
	named := slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return name == "" })
	if len(below) == 0 || !repeats(named) {
		return nil
	}
	if top := describeTopRow(first, below); allIntegers(top.numbers) && top.overFractions() {
		return fmt.Errorf("line %d may be a second row of names, since the first repeats a name: "+
			"keep one row, with a different name for each column", first.line)
	}
	return nil
}

// startsUnlikeDraws reports whether the first row of data has coordinates that are
// quoted or whole, where the rows below show that no draw would be.
func (l *layout) startsUnlikeDraws(rows []row) bool {
	const rare = 1e-4
	first, below := rows[0], rows[1:]
	quoted, whole, machine := len(below) > 1, len(below) > 0, false
	chance := 1.0 // that a draw is whole in every coordinate
	var total, nextTotal float64
	for _, j := range l.coords {
		c, col := first.at(j), summarise(below, j)
		quoted = quoted && c.quoted && c.kind == kindNumber && col.quoted == 0
		whole = whole && isInteger(c.text) && col.integers == 0
		if !whole {
			continue
		}
		digit := 1.0
		for _, r := range below {
			if x := numberIn(r.at(j).text); math.Abs(x) >= 0.1 { // a small number has many decimals in any format
				digit = min(digit, lastDigit(x))
			}
		}
		chance, machine = chance*digit, machine || col.machine > 0
		total, nextTotal = total+math.Abs(numberIn(c.text)), nextTotal+numberIn(below[0].at(j).text)
	}
	// The origin, and a corner of the simplex, may be atoms of the law.
	atom := total == 0 || total == 1 && math.Abs(nextTotal-1) < 0.01
	// So may a whole number be for one total of a beta process, which a few rows cannot rule out.
	atom = atom || slices.Equal(l.names, []string{"x1"}) && len(below) < digitRows
	return quoted || whole && !atom && chance <= rare && (machine || len(below) >= fewRows)
}

// watchForHeader prepares for a header that comes again. One of bare numbers is told
// from a point only where no point is written with whole numbers.
func (l *layout) watchForHeader(rows []row) {
	plain := !slices.ContainsFunc(l.header, func(c cell) bool {
		return c.kind() != kindNumber || c.quoted && !rows[0].at(l.coords[0]).quoted
	})
	mayBePoint := func(r row) bool {
		return slices.ContainsFunc(l.coords, func(j int) bool { return isInteger(r.at(j).text) }) && !r.spells(l.header)
	}
	if plain && slices.ContainsFunc(rows, mayBePoint) {
		l.header = nil
	}
	l.headerStart = math.NaN()
	if l.header != nil {
		l.headerStart = numberIn(l.name(l.coords[0]))
	}
}

// spells reports whether the row has just these cells.
func (r row) spells(cells []cell) bool {
	return slices.EqualFunc(r.cells, cells, func(a judgedCell, b cell) bool { return a.cell == b })
}

// numberIn returns the number that text spells, or NaN.
func numberIn(text string) float64 {
	if x, ok := eitherMark.parse(text); ok {
		return x
	}
	return math.NaN()
}
