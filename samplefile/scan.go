package samplefile

import (
	"errors"
	"strings"
)

var errQuote = errors.New("a quoted cell does not end at its closing quote, or has none")

// scanner splits text into rows of cells. Unlike encoding/csv it tells which
// cells were quoted, splits at runs of spaces, and allocates nothing per row.
type scanner struct {
	rest      string
	eol       byte
	delimiter byte // ' ' stands for any run of spaces and tabs
	// mayBeRow, if set, picks out the comments to return as marked rows.
	mayBeRow func(line string) bool

	lines   int    // lines consumed so far
	line    int    // line, from 1, on which the current row starts
	cells   []cell // the current row, valid until the next one
	comment string // the latest comment, without its # or %
	marked  bool   // the current row starts as a comment does
	warmups int    // comments so far that end a warm-up of Stan
	err     error
}

// next moves to the next row, past blank lines and comments. It returns false
// at the end of the text or on an error.
func (s *scanner) next() bool {
	for s.rest != "" {
		s.lines++
		s.line = s.lines
		end := s.lineEnd(0)
		line := trim(s.rest[:end])
		s.marked = isComment(line)
		switch {
		case line == "":
		case s.marked && (s.mayBeRow == nil || !s.mayBeRow(line)):
			s.comment = line[1:]
			if trim(s.comment) == endOfWarmup {
				s.warmups++
			}
		default:
			s.err = s.split(end)
			return s.err == nil
		}
		s.rest = s.rest[min(end+1, len(s.rest)):]
	}
	return false
}

func (s *scanner) lineEnd(from int) int {
	if i := strings.IndexByte(s.rest[from:], s.eol); i >= 0 {
		return from + i
	}
	return len(s.rest)
}

// split consumes the row whose first line ends at end.
func (s *scanner) split(end int) error {
	text := s.rest
	s.cells = s.cells[:0]
	for at := 0; at <= end; {
		for at < end && (text[at] == ' ' || s.delimiter != '\t' && isSpace(text[at])) {
			at++
		}
		if at == end && s.delimiter == ' ' {
			break
		}
		if len(s.cells) > MaxColumns {
			return errTooWide
		}
		if at == end || text[at] != '"' {
			n := s.cellLength(text[at:end])
			s.cells = append(s.cells, cell{text: trim(text[at : at+n])})
			at += n + 1
			continue
		}
		inner, n := s.unquote(text[at:])
		if n == 0 {
			return errQuote
		}
		at += n
		if at > end { // the cell holds line breaks
			s.lines += strings.Count(inner, string(s.eol))
			end = s.lineEnd(at)
		}
		n = s.cellLength(text[at:end])
		if trim(text[at:at+n]) != "" {
			return errQuote
		}
		s.cells = append(s.cells, cell{text: trim(inner), quoted: true})
		at += n + 1
	}
	s.rest = text[min(end+1, len(text)):]
	return nil
}

// cellLength returns the number of bytes before the first delimiter in line.
func (s *scanner) cellLength(line string) int {
	if i := strings.IndexByte(line, s.delimiter); i >= 0 {
		line = line[:i]
	}
	if s.delimiter == ' ' {
		if i := strings.IndexByte(line, '\t'); i >= 0 {
			return i
		}
	}
	return len(line)
}

// unquote returns the content and the length of the quoted cell at the start
// of text. The length is 0 if the quote is not closed.
func (s *scanner) unquote(text string) (string, int) {
	for at := 1; ; {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return "", 0
		}
		at += i + 1
		switch {
		case s.delimiter == ' ' && text[at-2] == '\\': // write.table's escape
		case strings.HasPrefix(text[at:], `"`):
			at++
		default:
			return strings.ReplaceAll(text[1:at-1], `""`, `"`), at
		}
	}
}

func isComment(line string) bool {
	return line != "" && (line[0] == '%' || line[0] == '#' && !startsWithErrorValue(line))
}

// startsWithErrorValue tells a row that starts with #N/A from a comment.
func startsWithErrorValue(line string) bool {
	if i := strings.IndexAny(line, ",;|\t "); i >= 0 {
		line = line[:i]
	}
	return isMissing(line)
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' }

// trim is strings.TrimSpace with the usual case inlined.
func trim(s string) string {
	if s != "" && s[0]-'!' < 94 && s[len(s)-1]-'!' < 94 {
		return s
	}
	return strings.TrimSpace(s)
}

// filled returns cells without the empty ones at the end.
func filled(cells []cell) []cell {
	for len(cells) > 0 && cells[len(cells)-1].text == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
