package samplefile

import (
	"fmt"
	"regexp"
	"strings"
)

const thousandsAdvice = "may mark decimals or thousands: save with a decimal point and no thousands separator"

var thousandsPattern = regexp.MustCompile(`^[-+\x{2212}]?[1-9]\d{0,2}[.,]\d{3}$`)

// mayBeThousands reports whether the mark in a number may be a thousands separator.
func mayBeThousands(number string) bool {
	n := len(number)
	return n > 4 && (number[n-4] == '.' || number[n-4] == ',') && thousandsPattern.MatchString(number)
}

// markUse describes the numbers that are written with one mark, a point or a comma.
type markUse struct {
	count   int
	first   string
	line    int  // of the first
	decimal bool // one of them, such as 0.125 or 1.5, cannot hold thousands
	// A column has both 596 and 1.250: neither a fixed number of decimals nor the fewest.
	uneven bool
}

func useOf(mark string, rows []row, columns []int) (use markUse) {
	for _, j := range columns {
		var bare, padded bool
		for _, r := range rows {
			switch c := r.at(j); {
			case c.kind != kindNumber:
			case strings.Contains(c.text, mark):
				if use.count == 0 {
					use.first, use.line = c.text, r.line
				}
				use.count++
				use.decimal = use.decimal || !mayBeThousands(c.text)
				padded = padded || strings.HasSuffix(c.text, "0")
			case c.text != "0" && len(strings.TrimPrefix(c.text, "-")) <= 3:
				bare = true
			}
		}
		use.uneven = use.uneven || padded && bare
	}
	return use
}

// findDecimalMark returns the mark that most numbers in the columns use. It refuses
// one that may separate thousands, unless the delimiter makes it the usual decimal mark.
func findDecimalMark(rows []row, columns []int, delimiter byte) (decimalMark, error) {
	points, commas := useOf(".", rows, columns), useOf(",", rows, columns)
	semicolons := delimiter == ';' && rows[0].width > 1
	mark, use, usual := pointMark, points, !semicolons
	if commas.count > points.count {
		mark, use, usual = commaMark, commas, semicolons
	}
	switch {
	case use.count == 0 && delimiter == ';':
		return eitherMark, nil
	case use.decimal, usual && !use.uneven:
		return mark, nil
	}
	return 0, fmt.Errorf("line %d: the mark in %s %s", use.line, excerpt(use.first), thousandsAdvice)
}

// noteMarks records in p what the marks in a row mean, if the first rows had none.
func (l *layout) noteMarks(p *part, cells []cell, line int) {
	if l.mark != eitherMark || p.decimal {
		return
	}
	for _, j := range l.all() {
		switch text := cells[j].text; {
		case !strings.ContainsAny(text, ".,"):
		case !mayBeThousands(text):
			p.decimal = true
		case p.thousands == nil:
			p.thousands = &fault{p.rows, line, j, "the mark in " + excerpt(text) + " " + thousandsAdvice}
		}
	}
}
