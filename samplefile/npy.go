package samplefile

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/sys/cpu"
)

func readNPY(ctx context.Context, r *bufio.Reader, size int64, opt Options) (*Table, error) {
	h, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	if isYes(opt.Transpose) {
		h.rows, h.cols, h.fortran, h.names = h.cols, h.rows, !h.fortran, nil
	}
	if err := h.checkShape(); err != nil {
		return nil, err
	}
	data, finite, err := h.readData(ctx, r, size)
	if err != nil {
		return nil, err
	}
	s := h.schema(data, opt)
	sel, err := s.choose(opt)
	if err != nil {
		return nil, err
	}
	if !finite {
		for k, x := range h.gather(data, sel.all()) {
			if n := len(sel.all()); notFinite(x) {
				return nil, fmt.Errorf("row %d, %s: %g%s", k/n+1, s.label(sel.all()[k%n]), x, isNotFinite)
			}
		}
	}
	t := s.table(sel)
	if t.Values = h.gather(data, sel.coords); sel.weight >= 0 {
		t.Weights = h.gather(data, []int{sel.weight})
	}
	if i := slices.IndexFunc(t.Weights, func(w float64) bool { return w < 0 }); i >= 0 {
		return nil, fmt.Errorf("row %d, %s: %s", i+1, s.label(sel.weight), negativeWeight(t.Weights[i]))
	}
	if opt.Footer == nil && h.names == nil {
		opt.Footer = new(false) // no program adds totals to a bare array
	}
	return t, s.settle(t, sel, opt)
}

// schema gives the fields of a record their roles.
func (h npyHeader) schema(data []float64, opt Options) schema {
	s := schema{h.names, make([]role, h.cols)}
	for j, name := range h.names {
		if h.cols > 1 && isBookkeeping(name, true, opt) && isBookkeeping(name, allWhole(h.gather(data, []int{j})), opt) {
			s.roles[j] = roleBookkeeping
		}
	}
	return s
}

// readData reads the whole array in the file's order, and tells whether all its
// numbers are finite. It trusts the header for no more memory than a file of the
// given size could fill.
func (h npyHeader) readData(ctx context.Context, r *bufio.Reader, size int64) (data []float64, finite bool, err error) {
	total := h.rows * h.cols
	promise := fmt.Sprintf("the %d × %d numbers that its .npy header promises", h.rows, h.cols)
	if size > 0 && size < int64(total)*int64(h.itemSize) {
		return nil, false, cutShort(io.EOF, "before "+promise)
	}
	if size > 0 {
		data = grow(nil, total)
	}
	const block = 1 << 15 // stays in the cache between reading and checking
	buf := make([]byte, min(total, block)*h.itemSize)
	for finite = true; len(data) < total; {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		done, n := len(data), min(total-len(data), block)
		data = grow(data, n)[:done+n]
		if err := h.readBlock(r, data[done:], buf[:n*h.itemSize]); err != nil {
			return nil, false, cutShort(err, "before "+promise)
		}
		finite = finite && allFinite(data[done:])
	}
	if _, err = r.ReadByte(); err == nil {
		err = fmt.Errorf("goes on after %s: save one array in a file", promise)
	}
	if !errors.Is(err, io.EOF) { // a packed file's checksum is tested at its end
		return nil, false, err
	}
	return data, finite, nil
}

// readBlock fills dst: directly if the items are this machine's float64, and
// otherwise by way of buf.
func (h npyHeader) readBlock(r io.Reader, dst []float64, buf []byte) error {
	if h.dtype == "f8" && h.bigEndian == cpu.IsBigEndian {
		_, err := io.ReadFull(r, bytesOf(dst))
		return err
	}
	_, err := io.ReadFull(r, buf)
	h.decode(dst, buf)
	return err
}

// decode fills dst from the items at the start of src, which it may alter.
func (h npyHeader) decode(dst []float64, src []byte) {
	if h.bigEndian {
		reverseItems(src, h.itemSize)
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

// gather returns the given columns of the array, row by row. That is data itself
// if it already has this form.
func (h npyHeader) gather(data []float64, columns []int) []float64 {
	if len(columns) == h.cols && slices.IsSorted(columns) && (!h.fortran || h.cols == 1) {
		return data
	}
	rowStep, colStep := h.cols, 1
	if h.fortran {
		rowStep, colStep = 1, h.rows
	}
	out := grow(nil, h.rows*len(columns))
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
