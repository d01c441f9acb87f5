package samplefile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crvsim/crvsim/internal/blocks"
)

func newTextChunker(r source) *chunker {
	return newChunker(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

func readText(ctx context.Context, r source, opt Options) (*Table, error) {
	in := newTextChunker(r)
	if !isYes(opt.Transpose) {
		return readRows(ctx, in, r.size, anyDelimiter, opt)
	}
	text, delimiter, err := transpose(ctx, in)
	if err != nil {
		return nil, err
	}
	t, err := readRows(ctx, newChunker(bytes.NewReader(text)), int64(len(text)), string(delimiter), opt)
	if err != nil {
		return nil, fmt.Errorf("once transposed, %w", err)
	}
	return t, nil
}

// readRows finds the layout of the first chunk, then parses all chunks in parallel.
func readRows(ctx context.Context, in *chunker, size int64, delimiters string, opt Options) (*Table, error) {
	var buf bytes.Buffer
	first, err := in.next(&buf)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(first, in.eol, delimiters, opt)
	if errors.Is(err, errNoRows) && in.total >= chunkBytes {
		return nil, fmt.Errorf("%w in its first %d KiB, the limit for comments and titles", err, chunkBytes>>10)
	}
	if err != nil {
		return nil, err
	}
	all := assembly{layout: l, Table: l.table(l.selection), size: size, lines: l.skipped}
	err = blocks.Run(ctx, math.MaxInt, 0, func() blocks.Worker {
		var buf bytes.Buffer
		var p part
		return func(i int) func() error {
			chunk, err := first[l.offset:], error(nil)
			if i > 0 {
				chunk, err = in.take(i-1, &buf)
			}
			if chunk == "" {
				return func() error { return cmp.Or(err, io.EOF) }
			}
			l.parse(&p, chunk)
			return func() error { return all.add(&p) }
		}
	})
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := all.checkWholeFile(opt); err != nil {
		return nil, err
	}
	if err := l.stan.keepDraws(all.Table, all.warmups); err != nil {
		return nil, err
	}
	return all.Table, l.checkAmbiguity(all.Table, l.selection, opt)
}

// An assembly makes one table of the parts of a file.
type assembly struct {
	*Table
	layout *layout
	size   int64 // of the file, or 0
	lines  int   // so far

	// These are as in part, for the whole file.
	gap, summary, oddName, thousands error
	summaryRow, oddNameRow           int
	decimal                          bool
	warmups                          []int
}

// checkWholeFile refuses what only the whole file shows to be ambiguous.
func (a *assembly) checkWholeFile(opt Options) error {
	unsettled := func(row int) bool { return opt.Footer == nil || *opt.Footer && row < a.Len() }
	switch {
	case a.thousands != nil && !a.decimal:
		return a.thousands
	case a.summary != nil && unsettled(a.summaryRow):
		return a.summary
	case a.oddName != nil && a.Len()-a.oddNameRow < summaryRows && unsettled(a.oddNameRow):
		return a.oddName
	}
	return nil
}

// add appends the next part, or reports its fault.
func (a *assembly) add(p *part) error {
	switch {
	case a.gap != nil && (p.rows > 0 || p.fault != nil):
		return a.gap
	case p.fault != nil:
		return a.locate(p.fault)
	case len(a.Values)+len(p.values) > MaxValues:
		return errTooManyValues
	}
	if a.gap == nil && p.gap != nil {
		a.gap = a.locate(p.gap)
	}
	if a.summary == nil && p.summary != nil {
		a.summary, a.summaryRow = a.locate(p.summary), a.Len()+p.summary.row
	}
	if a.oddName == nil && p.oddName != nil {
		a.oddName, a.oddNameRow = a.locate(p.oddName), a.Len()+p.oddName.row
	}
	if a.thousands == nil && p.thousands != nil {
		a.thousands = a.locate(p.thousands)
	}
	a.decimal = a.decimal || p.decimal
	for _, rows := range p.warmups {
		a.warmups = append(a.warmups, a.Len()+rows)
	}
	if a.Values == nil && a.size > chunkBytes {
		// Room that is never filled takes no memory, and growing would double it.
		const spare = 1.1
		a.Values = grow(nil, int(min(spare*float64(len(p.values))*float64(a.size)/float64(p.bytes), MaxValues)))
	}
	a.Values = append(grow(a.Values, len(p.values)), p.values...)
	a.Weights = append(grow(a.Weights, len(p.weights)), p.weights...)
	a.lines += p.lines
	return nil
}

// locate words a fault of the next part.
func (a *assembly) locate(f *fault) error {
	where := fmt.Sprintf("row %d (line %d)", a.Len()+f.row, a.lines+f.line)
	if f.column >= 0 {
		where += ", " + a.layout.label(f.column)
	}
	return fmt.Errorf("%s: %s", where, f.problem)
}
