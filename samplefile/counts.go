package samplefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// Limits on a table of counts.
const (
	MaxCount = math.MaxInt32 // in one cell
	MaxCells = 1 << 26       // species times groups
)

var (
	errNoCounts     = errors.New("has no rows of counts")
	errTooManyCells = fmt.Errorf("has more than the limit of %d cells, species times groups", MaxCells)
)

// Counts is a table of counts, with at least one species and one group.
type Counts struct {
	Rows            [][]int  // a row for each species, with a count for each group
	Species, Groups []string // their names, all different; nil if the file gives none

	// Oriented reports whether a heading or an option says which are the groups,
	// so that more than their place in the file tells them from the species.
	Oriented bool

	long       bool
	transposed bool
	// otherReading says how a file with the wrong number of groups could be read instead.
	otherReading string
	doubt        error
}

// Doubt returns an error if a column of whole numbers was not read as a group only because of its
// heading, such as id. A caller that knows the number of groups can use [Counts.CheckDim] instead.
func (c *Counts) Doubt() error { return c.doubt }

// Dim returns the number of groups.
func (c *Counts) Dim() int { return len(c.Rows[0]) }

// CheckDim returns an error unless the table has so many groups. It names the flag,
// if there is one, under which the file would have them.
func (c *Counts) CheckDim(dim int) error {
	if c.Dim() == dim {
		return nil
	}
	advice := c.otherReading
	switch {
	case len(c.Rows) != dim:
	case c.long:
		advice = "; if the groups are in the other column, name it first in --columns"
	case c.transposed:
		advice = "; if the file has a column for each group, leave out --transpose"
	default:
		advice = "; if the file has a row for each group, add --transpose"
	}
	groups := "groups"
	if c.Dim() == 1 {
		groups = "group"
	}
	return fmt.Errorf("has %d species in %d %s, but the model has d = %d%s", len(c.Rows), c.Dim(), groups, dim, advice)
}

// ReadCountsFile reads the table of counts at path, or standard input if path is "-".
func ReadCountsFile(ctx context.Context, path string, opt Options) (*Counts, error) {
	return readPath(path, func(r io.Reader, name string) (*Counts, error) { return ReadCounts(ctx, r, name, opt) })
}

// ReadCounts is [Read] for a table of counts. A wide table has a row for each species and a
// column for each group. A long one has the columns group and species, with a row for each
// observation, or group, species and count. Its groups and species come in the order of their
// first rows or, if they are all numbers, in increasing order.
//
// Options.Columns lists the groups of a wide table, or those two or three columns of a long one.
// Options.Dim, the number of groups expected, only helps to choose between readings: see [Counts.CheckDim].
func ReadCounts(ctx context.Context, r io.Reader, name string, opt Options) (*Counts, error) {
	return untilCancelled(ctx, name, func() (*Counts, error) { return readCounts(ctx, r, opt) })
}

func readCounts(ctx context.Context, r io.Reader, opt Options) (*Counts, error) {
	switch {
	case opt.Weights != "" || opt.Atoms:
		return nil, errors.New("a table of counts has no weights or atoms")
	case isYes(opt.Long) && isYes(opt.Transpose):
		return nil, errors.New("--transpose does not apply to --long: --columns names the group's column, then the species'")
	}
	content, isNPY, err := openContent(r, opt)
	if err != nil {
		return nil, err
	}
	if isNPY {
		return readNPYCounts(ctx, content, opt)
	}
	in := newTextChunker(content)
	if !isYes(opt.Transpose) {
		return readCountRows(ctx, in, 0, opt)
	}
	text, delimiter, err := transpose(ctx, in)
	if err != nil {
		return nil, err
	}
	c, err := readCountRows(ctx, newChunker(bytes.NewReader(text)), delimiter, opt)
	if err != nil {
		return nil, fmt.Errorf("once transposed, %w", err)
	}
	return c, nil
}

// readNPYCounts spells an array as text, so that one set of rules serves both.
func readNPYCounts(ctx context.Context, r source, opt Options) (*Counts, error) {
	h, data, _, err := readArray(ctx, r, opt)
	if err != nil {
		return nil, err
	}
	if len(data) > MaxCells {
		return nil, errTooManyCells
	}
	var text []byte
	opt.Header = HeaderNo
	if h.names != nil {
		for _, name := range h.names {
			text = append(append(text, quote(name)...), ',')
		}
		text[len(text)-1], opt.Header = '\n', HeaderYes
	} else if opt.Footer == nil {
		opt.Footer = new(false) // no program adds totals to a bare array
	}
	columns := make([]int, h.cols)
	for j := range columns {
		columns[j] = j
	}
	encoder := Encoder{CSV, make([]string, h.cols)}
	text = encoder.Append(text, h.gather(data, columns))
	return readCountRows(ctx, newChunker(bytes.NewReader(text)), ',', opt)
}

// readCountRows finds the layout of the first chunk, and adds up all rows. A delimiter of 0 is unknown.
func readCountRows(ctx context.Context, in *chunker, delimiter byte, opt Options) (*Counts, error) {
	var buf bytes.Buffer
	chunk, err := in.next(&buf)
	if err != nil {
		return nil, err
	}
	chunk = strings.Clone(chunk) // the layout and a held row outlive the buffer
	l, err := findCountLayout(chunk, in.eol, delimiter, opt)
	if errors.Is(err, errNoRows) {
		err = errNoCounts
	}
	if err != nil {
		return nil, err
	}
	t := &tally{countLayout: l, opt: opt}
	s := scanner{rest: chunk[l.offset:], eol: in.eol, delimiter: l.delimiter, lines: l.skipped, mayBeRow: l.mayBeRow}
	for more := true; more; more = s.rest != "" {
		for s.next() {
			if err := t.take(&s); err != nil {
				return nil, err
			}
		}
		if s.err != nil {
			return nil, fmt.Errorf("line %d: %w", s.line, s.err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if chunk, err = in.next(&buf); err != nil {
			return nil, err
		}
		s.rest = strings.Clone(chunk)
	}
	return t.finish()
}
