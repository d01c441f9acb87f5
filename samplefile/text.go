package samplefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	chunkBytes   = 256 << 10
	maxLineBytes = 8 << 20
)

var errBinary = errors.New("is neither text nor a .npy array: unpack it, or save it as CSV in UTF-8")

// readText parses the first chunk's layout, then all chunks in parallel.
func readText(ctx context.Context, r io.Reader, opt Options) (*Table, error) {
	in := chunker{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
	text, err := in.next()
	if err != nil {
		return nil, err
	}
	l, err := findLayout(text, in.eol, opt)
	if errors.Is(err, errNoRows) && in.total >= chunkBytes {
		return nil, fmt.Errorf("%w in its first %d KiB, the limit for comments and titles", err, chunkBytes>>10)
	}
	if err != nil {
		return nil, err
	}

	var parts []*part
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	lines := 0
	for text = text[l.offset:]; running.Err() == nil; {
		p, chunk, n := new(part), text, strings.Count(text, string(l.eol))
		if lines += n; lines > MaxValues/len(l.coords) {
			err = errTooManyValues
			break
		}
		parts = append(parts, p)
		group.Go(func() error { return l.parse(p, chunk, n+1) })
		if text, err = in.next(); text == "" {
			break
		}
	}
	_ = group.Wait() // join reports the first fault in the file, not the first found.
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	t, err := l.join(parts)
	if err == nil && len(opt.Columns) == 0 {
		err = l.checkRowNumbers(t)
	}
	return t, err
}

// chunker cuts a stream into pieces that hold whole rows.
type chunker struct {
	r     io.Reader
	buf   bytes.Buffer
	eol   byte // 0 until the first chunk is read
	total int64
}

// next returns the next chunk, or "" at the end or on an error.
func (c *chunker) next() (string, error) {
	for {
		n, err := io.CopyN(&c.buf, c.r, chunkBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
		b, last := c.buf.Bytes(), err != nil
		if c.total += n; c.total > MaxBytes {
			return "", errTooManyBytes
		}
		first := c.total == int64(len(b))
		if first {
			if bytes.IndexByte(b, 0) >= 0 {
				return "", errBinary
			}
			if c.eol = '\n'; bytes.Count(b, []byte{'\r'}) > 2*bytes.Count(b, []byte{'\n'}) {
				c.eol = '\r' // as Excel for the Mac writes
			}
		}
		if last {
			return string(c.buf.Next(len(b))), nil
		}
		// The layout needs a few rows, however long they are.
		enough := !first || bytes.Count(b, []byte{c.eol}) > 4 || len(b) > maxLineBytes
		if end := rowsEnd(b, c.eol); end > 0 && enough {
			return string(c.buf.Next(end)), nil
		}
		if len(b) > maxLineBytes {
			return "", fmt.Errorf("has a line longer than the limit of %d MiB: write one point in each row", maxLineBytes>>20)
		}
	}
}

// rowsEnd returns the end of the last line in b that does not end inside
// quotes. If a stray quote hides them all, it returns the end of the last line.
func rowsEnd(b []byte, eol byte) int {
	last := bytes.LastIndexByte(b, eol) + 1
	quotes := bytes.Count(b[:last], []byte{'"'})
	for end := last; end > 0; {
		if quotes%2 == 0 {
			return end
		}
		start := bytes.LastIndexByte(b[:end-1], eol) + 1
		quotes -= bytes.Count(b[start:end], []byte{'"'})
		end = start
	}
	return last
}

// part is the parsed form of one chunk.
type part struct {
	values, weights []float64
	rows, lines     int
	fault           *fault // why parsing stopped
	gap             *fault // a row of empty cells after the last row of numbers
}

// fault is an error at a place in a chunk.
type fault struct {
	row, line int // from 1
	column    int // from 0; -1 for the whole row
	problem   string
}

func (f *fault) Error() string { return f.problem }

// parse fills p from a chunk of at most the given number of lines.
func (l *layout) parse(p *part, chunk string, lines int) error {
	s := scanner{rest: chunk, eol: l.eol, delimiter: l.delimiter}
	p.values = make([]float64, 0, min(lines*len(l.coords), len(chunk)/2+1))
	for p.fault == nil && s.next() {
		switch {
		case len(filled(s.cells)) == 0:
			// Spreadsheets end a file with such rows, but among the data
			// they may be missing values, which is how pandas writes them.
			if p.gap == nil {
				p.gap = &fault{p.rows + 1, s.line, l.coords[0], "the cell is empty, like the rest of its row: fill or delete the row"}
			}
		case p.gap != nil:
			p.fault = p.gap
		default:
			p.rows++
			if column, problem := l.parseRow(p, s.cells); problem != "" {
				p.fault = &fault{p.rows, s.line, column, problem}
			}
		}
	}
	if s.err != nil {
		p.fault = &fault{p.rows + 1, s.line, -1, s.err.Error()}
	}
	if p.lines = s.lines; p.fault != nil {
		return p.fault
	}
	return nil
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

// join makes one table of the parts, or reports the first fault in them.
func (l *layout) join(parts []*part) (*Table, error) {
	rows, lines := 0, l.skipped
	locate := func(f *fault) error {
		where := fmt.Sprintf("row %d (line %d)", rows+f.row, lines+f.line)
		if f.column >= 0 {
			where += ", " + l.label(f.column)
		}
		return fmt.Errorf("%s: %w", where, f)
	}
	var gap error
	for _, p := range parts {
		switch {
		case gap != nil && (p.rows > 0 || p.fault != nil):
			return nil, gap
		case p.fault != nil:
			return nil, locate(p.fault)
		case gap == nil && p.gap != nil:
			gap = locate(p.gap)
		}
		rows += p.rows
		lines += p.lines
	}
	t := l.table(l.selection)
	t.Values = make([]float64, 0, rows*t.Dim)
	if l.weight >= 0 {
		t.Weights = make([]float64, 0, rows)
	}
	for _, p := range parts {
		t.Values = append(t.Values, p.values...)
		t.Weights = append(t.Weights, p.weights...)
	}
	return t, nil
}
