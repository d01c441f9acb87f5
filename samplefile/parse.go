package samplefile

import (
	"fmt"
	"slices"
	"strings"
)

// part is the parsed form of one chunk.
type part struct {
	values, weights []float64
	rows, lines     int
	bytes           int
	fault           *fault // why parsing stopped
	gap             *fault // a row of empty cells after the last row of numbers
	summary         *fault // the first row that is named as one of totals
	oddName         *fault // the first row whose name breaks the series of the others
	thousands       *fault // the first mark that may separate thousands; see noteMarks
	decimal         bool   // another mark cannot
	warmups         []int  // the rows above each end of a warm-up
}

// fault is an error at a place in a chunk.
type fault struct {
	row, line int // from 1
	column    int // from 0; -1 for the whole row
	problem   string
}

// parse fills p from a chunk, and keeps p's buffers.
func (l *layout) parse(p *part, chunk string) {
	*p = part{values: p.values[:0], weights: p.weights[:0], bytes: len(chunk)}
	s := scanner{rest: chunk, eol: l.eol, delimiter: l.delimiter, mayBeRow: l.mayBeRow}
	row := make([]float64, len(l.roles))
	for p.fault == nil {
		l.parseQuickly(p, &s, row)
		more := s.next()
		for len(p.warmups) < s.warmups {
			p.warmups = append(p.warmups, p.rows)
		}
		if !more {
			break
		}
		switch {
		case l.header != nil && slices.Equal(filled(s.cells), l.header):
			p.fault = &fault{p.rows + 1, s.line, -1, "the header comes again, as when files are joined: delete the line"}
		case s.marked:
			p.fault = &fault{p.rows + 1, s.line, -1, excerpt(s.cells[0].text) +
				" may name a row or start a comment: put the name in quotes, or delete the line"}
		case len(filled(s.cells)) == 0:
			// Spreadsheets end a file with such rows, but among the data
			// they may be missing values, which is how pandas writes them.
			if p.gap == nil {
				const problem = "the cell is empty, like the rest of its row: fill or delete the row"
				p.gap = &fault{p.rows + 1, s.line, l.coords[0], problem}
			}
		case p.gap != nil:
			p.fault = p.gap
		default:
			p.rows++
			if column, problem := l.parseRow(p, s.cells); problem != "" {
				p.fault = &fault{p.rows, s.line, column, problem}
			} else {
				l.noteName(p, s.cells, s.line)
				l.noteMarks(p, s.cells, s.line)
			}
		}
	}
	if s.err != nil {
		p.fault = &fault{p.rows + 1, s.line, -1, s.err.Error()}
	}
	p.lines = s.lines
}

// noteName records in p a row whose name may be that of a summary.
func (l *layout) noteName(p *part, cells []cell, line int) {
	if name := l.summaryName(cells); name != "" && p.summary == nil {
		p.summary = &fault{p.rows, line, -1, "the row is named " + excerpt(name) + ", " + footerAdvice}
	}
	if l.series >= 0 && p.oddName == nil && breaksSeries(cells[l.series].text) {
		problem := "the row is named " + excerpt(cells[l.series].text) + ", unlike those above, " + footerAdvice
		p.oddName = &fault{p.rows, line, -1, problem}
	}
}

// parseQuickly takes rows from s for as long as quickRow does, and they are good.
func (l *layout) parseQuickly(p *part, s *scanner, row []float64) {
	if l.mark == commaMark || l.margin > 0 || l.eol != '\n' || p.gap != nil {
		return
	}
	tens, values := allPowersOfTen(), p.values
	for {
		n := quickRow(row, s.rest, l.delimiter, tens)
		if n == 0 || l.weight >= 0 && row[l.weight] < 0 || row[l.coords[0]] == l.headerStart ||
			l.mark == eitherMark && !p.decimal && strings.IndexByte(s.rest[:n], '.') >= 0 {
			p.values = values
			return
		}
		for _, j := range l.coords {
			values = append(values, row[j])
		}
		if l.weight >= 0 {
			p.weights = append(p.weights, row[l.weight])
		}
		s.rest, s.lines, p.rows = s.rest[n:], s.lines+1, p.rows+1
	}
}

// mayBeRow reports whether a line that starts like a comment is also a good row,
// with a name such as #a in a column of row names.
func (l *layout) mayBeRow(line string) bool {
	if !slices.Contains(l.labels, 0) || len(line) < 2 || line[1] == ' ' {
		return false
	}
	s := scanner{rest: line[1:], eol: l.eol, delimiter: l.delimiter}
	if !s.next() {
		return false
	}
	_, problem := l.parseRow(new(part), s.cells)
	return problem == ""
}

// parseRow appends a row's numbers to p, or says what is wrong and where.
func (l *layout) parseRow(p *part, cells []cell) (column int, problem string) {
	width := len(l.roles)
	if len(cells) < width {
		return len(cells), fmt.Sprintf("the row ends after %d of %d columns", len(cells), width)
	}
	if n := len(filled(cells)); n > width {
		return n - 1, fmt.Sprintf("%s stands beyond the table's last column, %d", excerpt(cells[n-1].text), width)
	}
	if n := len(filled(cells[:l.margin])); n > 0 {
		return n - 1, excerpt(cells[n-1].text) + " stands in a column that is empty above"
	}
	for _, j := range l.coords {
		x, ok := l.mark.parse(cells[j].text)
		if !ok {
			return j, l.mark.problem(cells[j])
		}
		p.values = append(p.values, x)
	}
	if j := l.weight; j >= 0 {
		w, ok := l.mark.parse(cells[j].text)
		if !ok {
			return j, l.mark.problem(cells[j])
		}
		if w < 0 {
			return j, negativeWeight(w)
		}
		p.weights = append(p.weights, w)
	}
	return 0, ""
}
