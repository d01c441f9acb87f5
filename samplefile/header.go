package samplefile

import (
	"fmt"
	"math"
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
		if rows[i].at(0).kind() == kindNumber || len(rows[i].cells) >= width && hasKind(rows[i], kindNumber) {
			break
		}
		next := rows[i+1]
		isHeader := next.at(0).kind() == kindEmpty && len(next.cells) == width && len(rows[i].cells) < width-1 ||
			!hasKind(next, kindNumber) && !hasKind(next, kindMissing) && hasKind(next, kindText)
		if isHeader && (len(rows[i].cells) < len(next.cells) || next.line > rows[i].line+1) {
			start = i + 1
		}
	}
	return rows[start:]
}

func hasKind(r row, k kind) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool { return c.kind() == k })
}

// usualWidth returns the most common number of cells; the larger in a tie.
func usualWidth(rows []row) int {
	count := map[int]int{}
	best := 0
	for _, r := range rows {
		w := len(r.cells)
		if count[w]++; count[w] > count[best] || count[w] == count[best] && w > best {
			best = w
		}
	}
	return best
}

// column summarises the first cells of one column.
type column struct {
	kinds    [kindText + 1]int
	integers int // numbers written without a decimal mark or an exponent
	whole    int // whole numbers, however they are written
	machine  int // numbers that no one would type: very long, or like 2.0
	quoted   int
	rows     int
}

func summarise(rows []row, j int) column {
	col := column{rows: len(rows)}
	for _, r := range rows {
		c := r.at(j)
		k := c.kind()
		col.kinds[k]++
		if c.quoted {
			col.quoted++
		}
		if x, ok := eitherMark.parse(c.text); ok && x == math.Trunc(x) {
			col.whole++
		}
		if isInteger(c.text) {
			col.integers++
		} else if k == kindNumber && (len(c.text) > 7 || strings.HasSuffix(c.text, ".0")) {
			col.machine++
		}
	}
	return col
}

// startsWithHeader decides whether first holds the names of the rows in body.
func startsWithHeader(first row, body []row, delimiter byte) (bool, error) {
	if len(body) == 0 {
		return !hasKind(first, kindNumber) && hasKind(first, kindText), nil
	}
	shift := 0
	if len(first.cells) == usualWidth(body)-1 && summarise(body, 0).quoted == len(body) {
		shift = 1 // write.table gives the row names no heading
	}
	// Only cells above numbers tell: any word can stand above row names.
	var words, missing int
	var numbers []string
	var below []column
	for j, c := range first.cells {
		col := summarise(body, j+shift)
		switch k := c.kind(); {
		case k == kindEmpty, col.kinds[kindText] == col.rows:
		case k == kindText, c.quoted && col.quoted == 0:
			words++
		case k == kindMissing:
			missing++
		case col.kinds[kindGarbled] < col.rows:
			numbers, below = append(numbers, c.text), append(below, col)
		}
	}
	ambiguous := func(why string) error {
		return fmt.Errorf("line %d may be a header or data, since %s: say which with --header yes or --header no", first.line, why)
	}
	rowNames := summarise(body, 0)
	overRowNames := first.at(0).text == "" && (rowNames.whole == len(body) || rowNames.kinds[kindText] == len(body))
	switch {
	case len(numbers) == 0:
		return words > 0 || missing == 0 && hasKind(first, kindText), nil
	case countsFromZero(numbers) && first.at(0).text == "" && rowNames.kinds[kindEmpty] == 0,
		countsFromZero(numbers) && words > 0 && !slices.ContainsFunc(below, func(c column) bool { return c.integers > 0 }):
		return true, nil // pandas, with its index or some named columns
	case overRowNames && (words > 0 || !slices.ContainsFunc(numbers, func(s string) bool { return !isInteger(s) })):
		return true, nil
	case words > 0:
		return false, ambiguous("it holds both words and numbers")
	case missing > 0 || !countsFromZero(numbers):
		return false, nil
	}
	header, sure := arePandasNames(below, delimiter)
	if !sure {
		return false, ambiguous("pandas names its columns 0, 1, ...")
	}
	return header, nil
}

func countsFromZero(numbers []string) bool {
	for i, s := range numbers {
		if s != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// arePandasNames judges a first row 0,1,... by the columns below it. pandas
// writes every float with a point or an exponent, so in its files a whole
// number stands only among whole numbers, or in the header.
func arePandasNames(below []column, delimiter byte) (header, sure bool) {
	var floats, machine int
	for _, col := range below {
		switch {
		case col.integers == 0:
			floats++
			machine += col.machine
		case col.integers < col.kinds[kindNumber]:
			return false, true
		}
	}
	if floats == 0 && (len(below) == 1 || delimiter == ' ') {
		return false, true
	}
	return true, floats >= 2 && machine > 0
}

// namesIn splits a line of free text, such as the header that savetxt writes in
// a comment, into width names. It returns nil if no separator gives that many.
func namesIn(line string, delimiter byte, width int) []string {
	for _, d := range []byte{delimiter, ',', ' '} {
		s := scanner{rest: line, eol: '\n', delimiter: d}
		if s.next() && len(filled(s.cells)) == width {
			return texts(s.cells[:width])
		}
	}
	return nil
}

func texts(cells []cell) []string {
	out := make([]string, len(cells))
	for j, c := range cells {
		out[j] = c.text
	}
	return out
}
