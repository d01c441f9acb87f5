package posterior

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/sim"
)

// A Sampler makes independent posterior draws. A row holds the first species' coordinates, then
// the second's, and so on, and last the total of all unseen species. It is safe for concurrent use.
type Sampler struct{ *draws }

// NewSampler prepares to draw rows. They are normalized, unless the data have an exposure and the
// options do not ask for that. Of a truncation, it takes the Tolerance.
func (p *Posterior) NewSampler(ctx context.Context, opt sim.Options) (*Sampler, error) {
	if opt.RemainderRow {
		return nil, errors.New("a row for the remainder needs atoms")
	}
	d, err := p.newDraws(ctx, opt, counts.UnseenOptions{})
	if err != nil {
		return nil, err
	}
	return &Sampler{d}, nil
}

// Width returns the number of values in a row.
func (s *Sampler) Width() int { return (len(s.data.Counts) + 1) * len(s.observations) }

func (s *Sampler) newRowMaker() stream.RowMaker {
	w := s.newDrawer()
	return func(source rand.Source, _, count int, rows []float64) ([]float64, error) {
		w.random.Seed(source)
		first, end := len(rows), len(rows)+count*s.Width()
		rows = slices.Grow(rows, end-first)[:end]
		for row := range slices.Chunk(rows[first:], s.Width()) {
			if err := w.drawRow(row); err != nil {
				return nil, err
			}
		}
		return rows, nil
	}
}

// Sample returns n draws, row after row.
func (s *Sampler) Sample(ctx context.Context, n int) ([]float64, error) {
	if err := s.schedule.Check(n); err != nil {
		return nil, err
	}
	width := s.Width()
	if n > sim.MaxHeld/width {
		return nil, fmt.Errorf("%d draws of %d values are more than the %d numbers that a sample may hold: stream them", n, width, sim.MaxHeld)
	}
	rows := slice.Large(n * width)
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		makeRows := s.newRowMaker()
		return func(source rand.Source, first, count int) func() error {
			_, err := makeRows(source, first, count, rows[first*width:first*width])
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Stream writes the same n draws as Sample to w, in constant memory.
func (s *Sampler) Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error {
	return s.schedule.Write(ctx, n, encode, w, s.newRowMaker)
}
