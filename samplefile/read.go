package samplefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Limits on a sample file. Input past one of them is refused.
const (
	MaxBytes   = 4 << 30 // size of the file, unpacked
	MaxValues  = 1 << 28 // numbers read from it, which take 2 GiB
	MaxColumns = 1_000_000
)

var (
	errNoRows        = errors.New("has no rows of numbers")
	errTooManyBytes  = fmt.Errorf("is larger than the limit of %d GiB", MaxBytes>>30)
	errTooManyValues = fmt.Errorf("holds more than the limit of %d numbers", MaxValues)
	errTooWide       = fmt.Errorf("has more than the limit of %d columns: write one point in each row", MaxColumns)
)

// Header says whether the first row of a text file holds column names. Its
// values are those of the --header flag.
type Header string

// The choices for [Options.Header].
const (
	HeaderAuto Header = "" // decide from the file, or report that it is ambiguous
	HeaderYes  Header = "yes"
	HeaderNo   Header = "no"
)

// Options says how to read a file. The zero value reads every column of numbers
// but those named as counters, and refuses a file that can be read in two ways.
//
// A column is given by its name, in any case, or by its position in the file,
// counted from 1 with any row names included. "col2" always means the second
// position, which helps when the names are themselves numbers.
type Options struct {
	Columns   []string // the coordinates, in the order wanted; "A:B" is all from A to B
	Weights   string   // the column of weights, if any
	Header    Header
	Footer    *bool // whether the last row holds totals, to be left out; nil if unknown
	Transpose *bool // whether rows and columns change places before all else; nil if unknown

	// Dim is the number of coordinates that the caller expects, or 0. A table
	// with that many is not suspected of being transposed, and none is suspected
	// of holding weights. A table with another number is not an error. With Dim
	// or Atoms, columns named x1, x2, ... come in that order unless Columns is given.
	Dim int

	// Atoms says that each row is an atom: the number of its draw, its location
	// and its jump. The number of the draw is then kept as a coordinate. Unless
	// Columns is given, the columns named draw and location come first.
	Atoms bool

	// Long says whether a table of counts has a row for each observation or cell,
	// and not for each species; nil if unknown. Only [ReadCounts] uses it.
	Long *bool
}

func isYes(answer *bool) bool { return answer != nil && *answer }

// Table is a sample with at least one row and one coordinate. All its numbers
// are finite.
type Table struct {
	Names   []string  // a name for each coordinate; nil if the file has no header
	Columns []string  // the column of each coordinate: its name, or else its position
	Dim     int       // number of coordinates
	Values  []float64 // row i is Values[i*Dim : (i+1)*Dim]
	Weights []float64 // one for each row, not negative and not normalised; nil unless asked for
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.Values) / t.Dim }

// ReadFile reads the sample at path, or standard input if path is "-".
func ReadFile(ctx context.Context, path string, opt Options) (*Table, error) {
	return readPath(path, func(r io.Reader, name string) (*Table, error) { return Read(ctx, r, name, opt) })
}

func readPath[T any](path string, read func(r io.Reader, name string) (*T, error)) (*T, error) {
	if path == "-" {
		return read(os.Stdin, "standard input")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // The file is only read.
	return read(f, path)
}

// Read reads a sample from r, on all cores. Errors begin with name.
//
// When ctx is cancelled Read returns at once, even if r is waiting for a
// terminal or a pipe. A last read from r may then still be under way.
func Read(ctx context.Context, r io.Reader, name string, opt Options) (*Table, error) {
	return untilCancelled(ctx, name, func() (*Table, error) { return read(ctx, r, opt) })
}

func untilCancelled[T any](ctx context.Context, name string, read func() (*T, error)) (*T, error) {
	var t *T
	done := make(chan error, 1)
	go func() {
		var err error
		t, err = read()
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func read(ctx context.Context, r io.Reader, opt Options) (*Table, error) {
	in, isNPY, err := openContent(r, opt)
	switch {
	case err != nil:
		return nil, err
	case isNPY:
		return readNPY(ctx, in, opt)
	}
	return readText(ctx, in, opt)
}

// openContent unpacks r, and tells an array from text.
func openContent(r io.Reader, opt Options) (in source, isNPY bool, err error) {
	if opt.Header != HeaderAuto && opt.Header != HeaderYes && opt.Header != HeaderNo {
		return in, false, fmt.Errorf("--header is %q, but must be yes or no", opt.Header)
	}
	in, err = open(r).unpack()
	if err != nil {
		return in, false, err
	}
	start, err := in.start()
	switch {
	case err != nil:
		return in, false, err
	case in.size > MaxBytes:
		return in, false, errTooManyBytes
	}
	return in, strings.HasPrefix(start, npyMagic), refuseForeign(start)
}
