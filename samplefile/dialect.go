package samplefile

import (
	"fmt"
	"math"
	"strings"
)

// row is one of the first rows of a file, from which its layout is worked out.
type row struct {
	cells   []judgedCell // never empty, and without empty cells at the end
	width   int          // number of cells, with those empty ones
	line    int
	offset  int    // where to start scanning to meet this row next
	skipped int    // lines before offset
	comment string // the last comment above the row
}

// A judgedCell is a cell with what it holds, which many rules ask.
type judgedCell struct {
	cell
	kind  kind
	whole bool // a whole number, however it is written
}

func judge(cells []cell) []judgedCell {
	judged := make([]judgedCell, len(cells))
	for j, c := range cells {
		if x, ok := eitherMark.parse(c.text); ok {
			judged[j] = judgedCell{c, kindNumber, x == math.Trunc(x)}
		} else {
			judged[j] = judgedCell{c, c.kind(), false}
		}
	}
	return judged
}

// at returns cell j, which is empty beyond the end of the row.
func (r row) at(j int) judgedCell {
	if j < len(r.cells) {
		return r.cells[j]
	}
	return judgedCell{}
}

// firstRows scans enough rows of text to judge it by. The error is that of the
// row after the last one returned.
func firstRows(text string, eol, delimiter byte) ([]row, error) {
	const enoughRows, enoughCells = 200, 10_000
	s := scanner{rest: text, eol: eol, delimiter: delimiter}
	var rows []row
	var r row
	for cells := 0; len(rows) < enoughRows && (cells < enoughCells || len(rows) < 5) && s.next(); {
		r.cells = judge(filled(s.cells))
		if len(r.cells) > 0 {
			r.width, r.line, r.comment = len(s.cells), s.line, s.comment
			rows = append(rows, r)
			cells += len(r.cells)
			r = row{offset: len(text) - len(s.rest), skipped: s.lines}
		}
	}
	if s.err != nil {
		return rows, fmt.Errorf("line %d: %w", s.line, s.err)
	}
	return rows, nil
}

// fit measures how well a delimiter splits rows into numbers.
type fit struct {
	digits int // digits in the cells that are numbers
	others int // cells that are neither numbers nor marks of a missing one
}

func fitOf(rows []row) fit {
	var f fit
	for i, r := range rows {
		for _, c := range r.cells {
			switch k := c.kind; {
			case k == kindNumber:
				for _, b := range []byte(c.text) {
					if '0' <= b && b <= '9' {
						f.digits++
					}
				}
			case k >= kindGarbled && i > 0: // a header may hold anything
				f.others++
			}
		}
	}
	return f
}

const anyDelimiter = ",;\t| "

// findDelimiter returns the candidate that makes most of the text into numbers,
// and the first rows as it splits them.
func findDelimiter(text string, eol byte, candidates string) (delimiter byte, rows []row, err error) {
	var best fit
	for _, d := range []byte(candidates) {
		if delimiter != 0 && strings.IndexByte(text, d) < 0 && (d != ' ' || !strings.Contains(text, "\t")) {
			continue
		}
		split, splitErr := firstRows(text, eol, d)
		f := fitOf(split)
		better := f.digits > best.digits
		if d == ' ' && best.digits > 0 && err == nil {
			// Spaces also split a number off a label such as "run 1".
			better = better && f.others < best.others
		}
		if delimiter == 0 || better {
			best, delimiter, rows, err = f, d, split, splitErr
		}
	}
	switch {
	case delimiter == ',' && len(candidates) > 1 && isDecimalCommaColumn(rows):
		return findDelimiter(text, eol, ";")
	case err != nil && len(rows) < 2: // later rows are blamed when they are parsed
		return 0, nil, err
	case len(rows) == 0:
		return 0, nil, errNoRows
	}
	return delimiter, rows, nil
}

// isDecimalCommaColumn reports whether rows that were split at commas are
// really one column of numbers such as 1,25. They are if they all have that
// shape, and either stand under a single name or include one like 1,05.
func isDecimalCommaColumn(rows []row) bool {
	if len(rows) == 0 {
		return false
	}
	named := len(rows[0].cells) == 1 && rows[0].cells[0].kind == kindText
	if named {
		rows = rows[1:]
	}
	leadingZero := false
	counting := len(rows) >= 5 // row numbers from write.table, which get no name
	for i, r := range rows {
		whole, fraction := r.at(0), r.at(1).text
		if r.width > len(r.cells) || len(r.cells) > 2 || isZeroPadded(whole.text) || strings.Contains(fraction, ".") ||
			fraction != "" && (whole.quoted || !isInteger(whole.text) || !isInteger(fraction[:1])) {
			return false
		}
		leadingZero = leadingZero || isZeroPadded(fraction)
		counting = counting && whole.text == fmt.Sprint(i+1)
	}
	return leadingZero || named && !counting
}

func isZeroPadded(s string) bool { return len(s) > 1 && s[0] == '0' && isInteger(s) }
