package samplefile

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/blocks"
)

// readArray returns an array's shape, once transposed if opt asks, and what readData does.
func readArray(ctx context.Context, r source, opt Options) (h npyHeader, data []float64, sum float64, err error) {
	h, err = readNPYHeader(r)
	if err != nil {
		return h, nil, 0, err
	}
	if isYes(opt.Transpose) {
		h.rows, h.cols, h.fortran, h.names = h.cols, h.rows, !h.fortran, nil
	}
	if err := h.checkShape(); err != nil {
		return h, nil, 0, err
	}
	data, sum, err = h.readData(ctx, r)
	return h, data, sum, err
}

func readNPY(ctx context.Context, r source, opt Options) (*Table, error) {
	h, data, sum, err := readArray(ctx, r, opt)
	if err != nil {
		return nil, err
	}
	s := h.schema(data, opt)
	number := func(i, j int) float64 { return data[i*h.cols+j] } // records are in row order
	if opt.Atoms {
		s.keepDrawNumbers(h.rows, number)
	}
	sel, err := s.choose(opt)
	if err != nil {
		return nil, err
	}
	if s.namesMayBePoint(sel, opt) {
		return nil, errNamesArePoint
	}
	if notFinite(sum) {
		columns := sel.all()
		used := h.gather(data, columns)
		if k := slices.IndexFunc(used, notFinite); k >= 0 {
			return nil, fmt.Errorf("row %d, %s: %g%s", k/len(columns)+1, s.label(columns[k%len(columns)]), used[k], isNotFinite)
		}
	}
	t := s.table(sel)
	t.Values = h.gather(data, sel.coords)
	if sel.weight >= 0 {
		t.Weights = h.gather(data, []int{sel.weight})
	}
	if i := slices.IndexFunc(t.Weights, func(w float64) bool { return w < 0 }); i >= 0 {
		return nil, fmt.Errorf("row %d, %s: %s", i+1, s.label(sel.weight), negativeWeight(t.Weights[i]))
	}
	stan := s.stanStart("", h.rows, number)
	if err := stan.keepDraws(t, nil); err != nil {
		return nil, err
	}
	if opt.Footer == nil && h.names == nil {
		opt.Footer = new(false) // no program adds totals to a bare array
	}
	return t, s.checkAmbiguity(t, sel, opt)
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

// npyBlock is the numbers that are read at a time: one huge page, which is still
// in the cache when they are checked.
const npyBlock = 1 << 18

// readData reads the whole array in the file's order. It also returns the sum of
// its numbers, which is the quickest proof that they are all finite.
func (h npyHeader) readData(ctx context.Context, r source) (data []float64, sum float64, err error) {
	total := h.rows * h.cols
	promise := fmt.Sprintf("the %d × %d numbers that its .npy header promises", h.rows, h.cols)
	switch end := h.offset + int64(total)*int64(h.itemSize); {
	case r.size > 0 && r.size < end:
		err = io.EOF
	case r.file != nil && r.size == end:
		data, sum, err = h.readAtOnce(ctx, r.file)
	default:
		data, sum, err = h.readInOrder(ctx, r)
		if err != nil {
			break
		}
		// A packed file's checksum is tested at its end.
		_, err = r.ReadByte()
		if err == nil {
			err = fmt.Errorf("goes on after %s: save one array in a file", promise)
		} else if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	return data, sum, cutShort(err, "before "+promise)
}

// readAtOnce reads the blocks of a file on all cores.
func (h npyHeader) readAtOnce(ctx context.Context, file io.ReaderAt) (data []float64, sum float64, err error) {
	total := h.rows * h.cols
	data = grow(nil, total)[:total]
	err = blocks.Run(ctx, (total+npyBlock-1)/npyBlock, 0, func() blocks.Worker {
		var buf []byte
		return func(i int) func() error {
			dst := data[i*npyBlock : min((i+1)*npyBlock, total)]
			err := h.readBlock(io.NewSectionReader(file, h.offset+int64(i)*npyBlock*int64(h.itemSize), MaxBytes), dst, &buf)
			part := floats.Sum(dst)
			return func() error {
				sum += part
				return err
			}
		}
	})
	return data, sum, err
}

// readInOrder trusts the header for no more memory than the stream has filled.
func (h npyHeader) readInOrder(ctx context.Context, r io.Reader) (data []float64, sum float64, err error) {
	var buf []byte
	for total := h.rows * h.cols; len(data) < total && err == nil; {
		done, n := len(data), min(total-len(data), npyBlock)
		data = grow(data, n)[:done+n]
		err = cmp.Or(h.readBlock(r, data[done:], &buf), ctx.Err())
	}
	return data, floats.Sum(data), err
}

// readBlock fills dst: directly if the items are this machine's float64, and
// otherwise by way of buf.
func (h npyHeader) readBlock(r io.Reader, dst []float64, buf *[]byte) error {
	if h.dtype == "f8" && h.bigEndian == cpu.IsBigEndian {
		_, err := io.ReadFull(r, bytesOf(dst))
		return err
	}
	*buf = slices.Grow((*buf)[:0], len(dst)*h.itemSize)[:len(dst)*h.itemSize]
	_, err := io.ReadFull(r, *buf)
	h.decode(dst, *buf)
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
			dst[i] = float64(bits)
			if h.dtype[0] == 'i' {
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
