package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
)

var atomColumns = []string{"draw", "location"}

// columns returns the header of the rows that simulate writes.
func (s *simulation) columns(dim int) []string {
	var names []string
	if s.atoms {
		names = slices.Clone(atomColumns)
	}
	for set := range max(1, len(s.opt.Sets), s.opt.Path) {
		prefix := "x"
		if s.opt.Sets != nil {
			prefix = fmt.Sprintf("set%d_x", set+1)
		} else if s.opt.Path > 0 {
			prefix = fmt.Sprintf("t%d_x", set+1)
		}
		for i := range dim {
			names = append(names, prefix+strconv.Itoa(i+1))
		}
	}
	return names
}

// stream writes the draws as CSV or .npy, and their names to --names.
func (s *simulation) stream(ctx context.Context, sampler rowSource, names []string, w io.Writer) error {
	format := samplefile.CSV
	if s.format == "npy" {
		format = samplefile.NPY
	}
	encoder, err := samplefile.NewEncoder(format, names)
	if err != nil {
		return err
	}
	if err := s.namesFile.write(func(w io.Writer) error { return json.NewEncoder(w).Encode(names) }); err != nil {
		return err
	}
	if file, ok := w.(*outfile.File); ok && format == samplefile.NPY {
		file.Reserve(8 * s.knownRows(sampler) * int64(len(names)))
	}
	var values atomic.Int64
	out := &headedWriter{w, encoder.Header(int64(*s.draws))}
	err = sampler.Stream(ctx, *s.draws, func(dst []byte, rows []float64) []byte {
		values.Add(int64(len(rows)))
		return encoder.Append(dst, rows)
	}, out)
	if err == nil {
		_, err = out.Write(nil) // there may have been no atoms
	}
	if err == nil && format == samplefile.NPY && s.ragged() {
		_, err = w.(io.WriterAt).WriteAt(encoder.Header(values.Load()/int64(len(names))), 0)
	}
	return err
}

// A headedWriter holds its header back, so that a refused request prints nothing.
type headedWriter struct {
	w      io.Writer
	header []byte
}

func (h *headedWriter) Write(p []byte) (int, error) {
	if h.header != nil {
		if _, err := h.w.Write(h.header); err != nil {
			return 0, err
		}
		h.header = nil
	}
	if len(p) == 0 {
		return 0, nil
	}
	return h.w.Write(p)
}
