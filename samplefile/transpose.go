package samplefile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// transpose returns the text with its rows as columns, so that row names become
// a header, and a header row names. Titles and comments are left out.
func transpose(ctx context.Context, in *chunker) (text []byte, delimiter byte, err error) {
	var buf bytes.Buffer
	chunk, err := in.next(&buf)
	if err != nil {
		return nil, 0, err
	}
	found, rows, err := findDelimiter(chunk, in.eol, anyDelimiter)
	if err != nil {
		return nil, 0, err
	}
	rows = dropTitles(rows)
	header, _ := startsWithHeader(rows[0], rows[1:], found) // an ambiguous row will be an ambiguous column
	delimiter = found
	if found == ' ' {
		delimiter = '\t' // spaces cannot hold an empty cell
	}
	lines := make([][]byte, usualWidth(rows))
	s := scanner{rest: chunk[rows[0].offset:], eol: in.eol, delimiter: found, lines: rows[0].skipped}
	for s.rest != "" {
		for ; s.next(); header = false {
			cells := filled(s.cells)
			if header && len(cells) == len(lines)-1 {
				cells = slices.Insert(cells, 0, cell{}) // write.table gives the row names no heading
			}
			if len(cells) > 0 && len(cells) != len(lines) {
				return nil, 0, fmt.Errorf("line %d has %d cells, but most have %d", s.line, len(cells), len(lines))
			}
			for j, c := range cells {
				c.quoted = c.quoted || header || isComment(c.text)
				lines[j] = append(c.appendTo(lines[j]), delimiter)
			}
		}
		if s.err != nil {
			return nil, 0, fmt.Errorf("line %d: %w", s.line, s.err)
		}
		s.rest, err = in.next(&buf)
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return nil, 0, err
		}
	}
	return bytes.Join(lines, []byte{'\n'}), delimiter, nil
}

// appendTo writes the cell as a scanner would read it.
func (c cell) appendTo(line []byte) []byte {
	if c.quoted {
		return append(line, quote(c.text)...)
	}
	return append(line, c.text...)
}

func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
