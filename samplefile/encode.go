package samplefile

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"
)

// Format is a way to write a sample.
type Format int

// The formats that an [Encoder] writes.
const (
	CSV Format = iota // a header, then the shortest decimals that read back exactly
	NPY               // a NumPy array of little-endian float64, a row a point
)

// FormatOf returns NPY for a path that ends in .npy, and CSV for any other.
func FormatOf(path string) Format {
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		return NPY
	}
	return CSV
}

// Encoder turns rows of numbers into the bytes of a sample file. It is safe for
// concurrent use.
type Encoder struct {
	format Format
	names  []string
}

// NewEncoder returns an encoder for rows with one number for each name. A .npy
// file keeps only the number of names.
func NewEncoder(format Format, names []string) (*Encoder, error) {
	if format != CSV && format != NPY {
		return nil, fmt.Errorf("format is %d, but must be CSV or NPY", format)
	}
	if len(names) < 1 || len(names) > MaxColumns {
		return nil, fmt.Errorf("a sample file has 1 to %d columns, not %d", MaxColumns, len(names))
	}
	if j := slices.Index(names, ""); j >= 0 {
		return nil, fmt.Errorf("column %d has no name", j+1)
	}
	return &Encoder{format, slices.Clone(names)}, nil
}

// Header returns the bytes that start a file with the given number of rows.
//
// CSV ignores the number. A .npy header has the same length for every number,
// so a writer that learns it only at the end can start with Header(0) and then
// write the true header over it, at offset 0.
func (e *Encoder) Header(rows int64) []byte {
	if e.format == NPY {
		const dictBytes = 118 // puts the data at offset 128, aligned as NumPy asks
		dict := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", rows, len(e.names))
		b := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), dictBytes)
		return fmt.Appendf(b, "%-*s\n", dictBytes-1, dict)
	}
	cells := make([]string, len(e.names))
	for j, name := range e.names {
		cells[j] = headerCell(name)
	}
	return []byte(strings.Join(cells, ",") + "\n")
}

// headerCell writes a name so that a reader takes it for one name, and a
// spreadsheet does not take it for a formula.
func headerCell(name string) string {
	if strings.IndexByte("=+-@\t\r", name[0]) >= 0 {
		name = "'" + name
	}
	if (cell{text: name}).kind() == kindText && !strings.ContainsAny(name, "\",;|#% \t\r\n") {
		return name
	}
	return quote(name)
}

// Append appends the encoding of whole rows, laid end to end, to dst. It
// allocates only if dst is too small, and panics if the last row is incomplete.
func (e *Encoder) Append(dst []byte, rows []float64) []byte {
	dim := len(e.names)
	if len(rows)%dim != 0 {
		panic("samplefile: Append needs whole rows")
	}
	if e.format == NPY {
		start := len(dst)
		dst = append(dst, bytesOf(rows)...)
		if cpu.IsBigEndian {
			reverseItems(dst[start:], 8)
		}
		return dst
	}
	for ; len(rows) > 0; rows = rows[dim:] {
		for _, x := range rows[:dim] {
			dst = append(appendNumber(dst, x), ',')
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

// appendNumber writes counts, such as the number of a draw, without an exponent.
func appendNumber(dst []byte, x float64) []byte {
	if 1 <= x && x < 1e15 && x == math.Trunc(x) {
		return strconv.AppendInt(dst, int64(x), 10)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}
