package samplefile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dropTitles removes the rows of text that stand above a header. A title holds
// no number, and is narrower than the header or set off by a blank line.
func dropTitles(rows []row) []row {
	if first := rows[0].cells; len(rows) > 1 && len(first) == 1 && strings.HasPrefix(first[0].text, "sep=") {
		rows = rows[1:] // a hint for Excel
	}
	width := usualWidth(rows)
	start := 0
	for i := 0; i+2 < len(rows) && !hasKind(rows[i], kindMissing); i++ {
		if rows[i].at(0).kind == kindNumber || len(rows[i].cells) >= width && hasKind(rows[i], kindNumber) {
			break
		}
		next := rows[i+1]
		isHeader := next.at(0).kind == kindEmpty && len(next.cells) == width && len(rows[i].cells) < width-1 ||
			!hasKind(next, kindNumber) && !hasKind(next, kindMissing) && hasKind(next, kindText)
		if isHeader && (len(rows[i].cells) < len(next.cells) || next.line > rows[i].line+1) {
			start = i + 1
		}
	}
	return rows[start:]
}

func hasKind(r row, k kind) bool {
	return slices.ContainsFunc(r.cells, func(c judgedCell) bool { return c.kind == k })
}

// usualWidth returns the most common number of cells; the larger in a tie.
func usualWidth(rows []row) int {
	count := map[int]int{}
	best := 0
	for _, r := range rows {
		w := len(r.cells)
		count[w]++
		if count[w] > count[best] || count[w] == count[best] && w > best {
			best = w
		}
	}
	return best
}

// column summarises the first cells of one column.
type column struct {
	kinds    [kindText + 1]int
	integers int // numbers written without a decimal mark or an exponent
	zeros    int // those of them that are 0
	whole    int // whole numbers, however they are written
	machine  int // numbers that no one would type: very long, or like 2.0
	quoted   int
	rows     int
}

func (c column) holdsWords() bool { return c.kinds[kindText] > 0 && c.kinds[kindNumber] == 0 }

func summarise(rows []row, j int) column {
	col := column{rows: len(rows)}
	for _, r := range rows {
		c := r.at(j)
		k := c.kind
		col.kinds[k]++
		if c.quoted {
			col.quoted++
		}
		if c.whole {
			col.whole++
		}
		if isInteger(c.text) {
			col.integers++
			if c.text == "0" {
				col.zeros++
			}
		} else if k == kindNumber && (len(c.text) > 7 || strings.HasSuffix(c.text, ".0")) {
			col.machine++
		}
	}
	return col
}

// startsWithHeader decides whether first holds names for the rows below.
func startsWithHeader(first row, below []row, delimiter byte) (bool, error) {
	if len(below) == 0 {
		return !hasKind(first, kindNumber) && hasKind(first, kindText), nil
	}
	top := describeTopRow(first, below)
	ambiguous := func(why string) error {
		return fmt.Errorf("line %d may be a header or data, since %s: say which with --header yes or --header no", first.line, why)
	}
	whole, pandas := allIntegers(top.numbers), countsFromZero(top.numbers) && top.words+len(top.numbers) > 1
	switch {
	case len(top.numbers) == 0:
		return top.words > 0 || top.missing == 0 && hasKind(first, kindText), nil
	case hasEmptyCorner(first, below) && (whole || top.words > 0),
		pandas && top.integers == 0 && top.machine > 0:
		return true, nil
	case top.words > 0:
		return false, ambiguous("it holds both words and numbers")
	case whole && !repeats(top.numbers) && top.overFractions():
		return false, ambiguous("it holds whole numbers above fractions")
	case pandas && top.fractions == 0 && delimiter != ' ':
		return false, ambiguous("pandas names its columns 0, 1, ...")
	}
	return false, nil
}

var errNamesArePoint = errors.New("has numbers for the names of its columns, " +
	"as when a file with no header is read as if it had one: " +
	"read that file again with header=None or header = FALSE, or say with --header yes that they are names")

// numberAsName is a number that read_csv or read.csv took for a name. R puts X before it and
// a point for each sign, and both add .1 to a repeat. The group is its fraction or exponent.
var numberAsName = regexp.MustCompile(`^(?:X\.{0,2}|[-+]?)\d+((?:[.,]\d+)?(?:[eE][-+.]?\d+)?)(?:\.\d+)?$`)

// namesMayBePoint reports whether the columns of numbers are all named by numbers, not all
// of them whole, and opt does not show that these are meant as names.
func (s schema) namesMayBePoint(sel selection, opt Options) bool {
	if opt.Header == HeaderYes || slices.Contains(s.roles, roleBookkeeping) {
		return false
	}
	fraction := false
	for j, name := range s.names {
		if s.roles[j] != roleData || j == sel.weight {
			continue
		}
		match := numberAsName.FindStringSubmatch(name)
		if match == nil || !isInteger(name) && slices.Contains(opt.Columns, name) {
			return false
		}
		fraction = fraction || match[1] != ""
	}
	return fraction
}

// topRow describes those cells of a row that stand above numbers. Only they tell
// whether it is a header: any word can stand above words.
type topRow struct {
	words, missing int
	numbers        []string
	// These count the cells below the row's numbers, as the fields of a column do.
	integers, zeros, fractions, machine int
}

func describeTopRow(first row, below []row) (top topRow) {
	shift := 0
	if len(first.cells) == usualWidth(below)-1 && summarise(below, 0).quoted == len(below) {
		shift = 1 // write.table gives the row names no heading
	}
	for j, c := range first.cells {
		col := summarise(below, j+shift)
		switch k := c.kind; {
		case k == kindEmpty, col.holdsWords():
		case k == kindText, c.quoted && col.quoted == 0:
			top.words++
		case k == kindMissing:
			top.missing++
		case col.kinds[kindGarbled] < col.rows:
			top.numbers = append(top.numbers, c.text)
			top.integers += col.integers
			top.zeros += col.zeros
			top.fractions += col.kinds[kindNumber] - col.integers
			top.machine += col.machine
		}
	}
	return top
}

// overFractions reports whether most numbers below the row's, zeros aside, are
// written with a decimal mark or an exponent.
func (top topRow) overFractions() bool { return top.fractions > top.integers-top.zeros }

// hasEmptyCorner reports whether first has an empty cell above a full first column.
func hasEmptyCorner(first row, below []row) bool {
	return first.at(0).text == "" && len(below) > 0 && summarise(below, 0).kinds[kindEmpty] == 0
}

func allIntegers(numbers []string) bool {
	return !slices.ContainsFunc(numbers, func(s string) bool { return !isInteger(s) })
}

func repeats(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}

func countsFromZero(numbers []string) bool {
	for i, s := range numbers {
		if s != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// namesIn splits a line of free text, such as the header that savetxt writes in
// a comment, into width names. It returns nil if no separator gives that many.
func namesIn(line string, delimiter byte, width int) []string {
	for _, d := range []byte{delimiter, ',', ' '} {
		s := scanner{rest: line, eol: '\n', delimiter: d}
		if s.next() && len(filled(s.cells)) == width {
			return texts(judge(s.cells[:width]))
		}
	}
	return nil
}

func texts(cells []judgedCell) []string {
	out := make([]string, len(cells))
	for j, c := range cells {
		out[j] = c.text
	}
	return out
}
