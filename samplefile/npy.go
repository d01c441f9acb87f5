package samplefile

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The format is that of numpy.lib.format. The header is parsed here because
// npyio allocates whatever length a file claims and panics on a malformed one.
const (
	npyMagic     = "\x93NUMPY"
	npyMaxHeader = 1 << 16
)

// npyHeader describes the array in a .npy file.
type npyHeader struct {
	rows, cols int
	fortran    bool
	bigEndian  bool
	dtype      string // kind and size, such as "f8"
	itemSize   int
}

func readNPY(ctx context.Context, r *bufio.Reader, size int64, opt Options) (*Table, error) {
	h, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	s := schema{roles: make([]role, h.cols)}
	sel, err := s.choose(opt)
	if err != nil {
		return nil, err
	}
	data, err := h.readData(ctx, r, size)
	if err != nil {
		return nil, err
	}

	// Take the array as it is where it already has the table's layout.
	t := s.table(sel)
	inPlace := !h.fortran && t.Dim == h.cols && slices.IsSorted(sel.coords)
	if t.Values = data; !inPlace {
		t.Values = h.gather(data, sel.coords)
	}
	cellError := func(i, j int, problem string) error {
		return fmt.Errorf("row %d, %s: %s", i+1, s.label(j), problem)
	}
	if k := slices.IndexFunc(t.Values, notFinite); k >= 0 {
		return nil, cellError(k/t.Dim, sel.coords[k%t.Dim], fmt.Sprint(t.Values[k], isNotFinite))
	}
	if sel.weight >= 0 {
		t.Weights = h.gather(data, []int{sel.weight})
	}
	for i, w := range t.Weights {
		if notFinite(w) {
			return nil, cellError(i, sel.weight, fmt.Sprint(w, isNotFinite))
		}
		if w < 0 {
			return nil, cellError(i, sel.weight, negativeWeight(w))
		}
	}
	return t, nil
}

func readNPYHeader(r io.Reader) (npyHeader, error) {
	var prefix [12]byte // magic, version, and a length of 2 or 4 bytes
	if _, err := io.ReadFull(r, prefix[:10]); err != nil {
		return npyHeader{}, cutShort(err, "inside its .npy header")
	}
	switch version := prefix[6]; version {
	case 1:
	case 2, 3:
		if _, err := io.ReadFull(r, prefix[10:]); err != nil {
			return npyHeader{}, cutShort(err, "inside its .npy header")
		}
	default:
		return npyHeader{}, fmt.Errorf("has .npy version %d; versions 1 to 3 are read", version)
	}
	length := binary.LittleEndian.Uint32(prefix[8:])
	if length > npyMaxHeader {
		return npyHeader{}, fmt.Errorf("claims a .npy header of %d bytes; the limit is %d", length, npyMaxHeader)
	}
	dict := make([]byte, length)
	if _, err := io.ReadFull(r, dict); err != nil {
		return npyHeader{}, cutShort(err, "inside its .npy header")
	}
	return parseNPYHeader(string(dict))
}

// parseNPYHeader reads a Python literal such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (10, 2), }.
func parseNPYHeader(dict string) (npyHeader, error) {
	entry := func(key, value string) []string {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindStringSubmatch(dict)
	}
	descr := entry("descr", `(?:['"]([<>|=]?)([^'"]*)['"]|\[)`)
	order := entry("fortran_order", `(True|False)`)
	shape := entry("shape", `\(([\d\s,L]*)\)`)
	if descr == nil || order == nil || shape == nil {
		return npyHeader{}, fmt.Errorf("has a damaged .npy header, %s", excerpt(dict))
	}
	h := npyHeader{fortran: order[1] == "True", bigEndian: descr[1] == ">", dtype: descr[2]}
	if !slices.Contains(strings.Fields("f4 f8 i1 i2 i4 i8 u1 u2 u4 u8"), h.dtype) {
		kind := "dtype " + excerpt(h.dtype)
		if h.dtype == "" {
			kind = "records"
		}
		return h, fmt.Errorf("holds an array of %s: save a plain array of float64, float32 or integers", kind)
	}
	h.itemSize = int(h.dtype[1] - '0')

	lengths := strings.Fields(strings.NewReplacer(",", " ", "L", "").Replace(shape[1]))
	if len(lengths) != 1 && len(lengths) != 2 {
		return h, fmt.Errorf("holds an array with %d axes: save one of shape (rows,) or (rows, columns)", len(lengths))
	}
	// The text is all digits, and on overflow Atoi returns the largest int,
	// which the limits below refuse.
	h.rows, _ = strconv.Atoi(lengths[0])
	if h.cols = 1; len(lengths) == 2 {
		h.cols, _ = strconv.Atoi(lengths[1])
	}
	switch {
	case h.rows == 0 || h.cols == 0:
		return h, errNoRows
	case h.cols > MaxColumns:
		return h, errTooWide
	case h.rows > MaxValues/h.cols:
		return h, errTooManyValues
	}
	return h, nil
}

// readData reads the whole array in the file's order. It trusts the header for
// no more memory than a file of the given size could fill.
func (h npyHeader) readData(ctx context.Context, r *bufio.Reader, size int64) ([]float64, error) {
	total := h.rows * h.cols
	promise := fmt.Sprintf("the %d × %d numbers that its .npy header promises", h.rows, h.cols)
	if size > 0 && size < int64(total)*int64(h.itemSize) {
		return nil, cutShort(io.EOF, "before "+promise)
	}
	const block = 1 << 15
	capacity := total
	if size == 0 {
		capacity = min(total, block)
	}
	data := make([]float64, 0, capacity)
	buf := make([]byte, min(total, block)*h.itemSize)
	for len(data) < total {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		done, n := len(data), min(total-len(data), block)
		if _, err := io.ReadFull(r, buf[:n*h.itemSize]); err != nil {
			return nil, cutShort(err, "before "+promise)
		}
		if done+n > cap(data) {
			data = slices.Grow(data, min(3*done, total-done))
		}
		data = data[:done+n]
		h.decode(data[done:], buf)
	}
	if _, err := r.ReadByte(); err == nil {
		return nil, fmt.Errorf("goes on after %s: save one array in a file", promise)
	}
	return data, nil
}

// decode fills dst from the items at the start of src, which it may alter.
func (h npyHeader) decode(dst []float64, src []byte) {
	if h.bigEndian {
		for item := range slices.Chunk(src, h.itemSize) {
			slices.Reverse(item)
		}
	}
	switch h.dtype {
	case "f8":
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(src[8*i:]))
		}
	case "f4":
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:])))
		}
	default:
		unused := 64 - 8*h.itemSize
		for i := range dst {
			var bits uint64
			for k, b := range src[i*h.itemSize:][:h.itemSize] {
				bits |= uint64(b) << (8 * k)
			}
			if dst[i] = float64(bits); h.dtype[0] == 'i' {
				dst[i] = float64(int64(bits<<unused) >> unused) // extend the sign
			}
		}
	}
}

// gather copies the given columns of the array, row by row.
func (h npyHeader) gather(data []float64, columns []int) []float64 {
	rowStep, colStep := h.cols, 1
	if h.fortran {
		rowStep, colStep = 1, h.rows
	}
	out := make([]float64, 0, h.rows*len(columns))
	for i := range h.rows {
		for _, j := range columns {
			out = append(out, data[i*rowStep+j*colStep])
		}
	}
	return out
}

// cutShort words an early end of the file, and passes other errors on.
func cutShort(err error, where string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("ends " + where)
	}
	return err
}
