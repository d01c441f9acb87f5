package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/stream"
)

// NewSource returns the PCG stream that a seed and a stream number name.
// Different pairs give unrelated streams: the generator's whole state is a hash
// of the pair. A Source is not safe for concurrent use.
func NewSource(seed, number uint64) rand.Source { return stream.New(seed, number) }

// A Sampler draws a model's evaluations. It is safe for concurrent use.
type Sampler struct {
	schedule  stream.Schedule
	dim       int
	sets      []*truncated // when normalizing, the rest of the space comes last
	shown     int          // how many of the sets a row holds
	normalize bool
	inLogs    bool // normalize from log-jumps
}

// New prepares to draw from the model. It refuses a truncation that would take
// an absurd number of jumps.
func New(model crv.Model, opt Options) (*Sampler, error) {
	if err := errors.Join(checkRequest(model, opt), opt.Check(false)); err != nil {
		return nil, err
	}
	shares, err := opt.shares()
	if err != nil {
		return nil, err
	}
	s := &Sampler{schedule: opt.schedule(), dim: model.Dim(), shown: max(1, len(opt.Sets), opt.Path), normalize: opt.Normalize}
	byShare := map[float64]*truncated{}
	for _, share := range shares {
		if byShare[share] == nil {
			onSet, err := model.WithMass(model.Mass() * share)
			if err != nil {
				return nil, fmt.Errorf("a set with share %g: %w", share, err)
			}
			if byShare[share], err = truncate(onSet, opt.Truncation, opt.Normalize); err != nil {
				return nil, err
			}
			s.inLogs = s.inLogs || opt.Normalize && byShare[share].mayLeaveRange()
		}
		s.sets = append(s.sets, byShare[share])
		s.schedule.Jumps += byShare[share].jumps
		s.schedule.Work += byShare[share].work + float64(s.dim)
	}
	return s, stream.CheckDraw(s.schedule.Jumps, s.schedule.Work, "")
}

func (opt Options) schedule() stream.Schedule {
	return stream.Schedule{Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress}
}

// Width returns the number of values in a row.
func (s *Sampler) Width() int { return s.dim * s.shown }

// JumpsPerDraw returns the expected number of jumps in a draw.
func (s *Sampler) JumpsPerDraw() float64 { return s.schedule.Jumps }

// WorkPerDraw returns the expected work of a draw, in the unit of MaxWork.
func (s *Sampler) WorkPerDraw() float64 { return s.schedule.Work }

// MeanSquaredError returns the exact E‖X − X̃‖² between a row and its
// untruncated value, before any normalizing.
func (s *Sampler) MeanSquaredError() float64 {
	total := 0.0
	for _, set := range s.sets[:s.shown] {
		total += set.meanSquaredError()
	}
	return total
}

// RelativeError returns a coordinate's root mean squared error as a share of its
// standard deviation, on the set where that is largest.
func (s *Sampler) RelativeError() float64 {
	worst := 0.0
	for _, set := range s.sets[:s.shown] {
		worst = max(worst, set.series.Relative(set.meanSquaredError()))
	}
	return worst
}

// Sample returns n draws, row after row.
func (s *Sampler) Sample(ctx context.Context, n int) ([]float64, error) {
	if err := s.schedule.Check(n); err != nil {
		return nil, err
	}
	width := s.Width()
	if n > MaxHeld/width {
		return nil, fmt.Errorf("%d draws of %d values are more than the %d numbers that a sample may hold: stream them", n, width, MaxHeld)
	}
	rows := make([]float64, n*width)
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		fill := s.Filler()
		return func(source rand.Source, first, count int) func() error {
			err := fill(source, rows[first*width:(first+count)*width])
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// An Encoder appends rows to dst as bytes. It is called from all workers at once.
type Encoder func(dst []byte, rows []float64) []byte

// Stream writes the same n draws as Sample to w, in constant memory.
func (s *Sampler) Stream(ctx context.Context, n int, encode Encoder, w io.Writer) error {
	return write(ctx, s.schedule, n, encode, w, func() rowMaker {
		fill := s.Filler()
		return func(source rand.Source, _, count int, rows []float64) ([]float64, error) {
			rows = slices.Grow(rows, count*s.Width())[:count*s.Width()]
			return rows, fill(source, rows)
		}
	})
}

// A rowMaker appends the rows of count draws, from number first on.
type rowMaker func(source rand.Source, first, count int, rows []float64) ([]float64, error)

func write(ctx context.Context, schedule stream.Schedule, n int, encode Encoder, w io.Writer, newMaker func() rowMaker) error {
	return schedule.Run(ctx, n, func() stream.Worker {
		makeRows := newMaker()
		var rows []float64
		var encoded []byte
		return func(source rand.Source, first, count int) func() error {
			var err error
			if rows, err = makeRows(source, first, count, rows[:0]); err != nil {
				return func() error { return err }
			}
			encoded = encode(encoded[:0], rows)
			return func() error {
				_, err := w.Write(encoded)
				return err
			}
		}
	})
}

// Filler returns a function that fills whole rows with draws from a source of
// your own, and allocates nothing. Each goroutine needs its own. It fails only
// if a draw to be normalized has a coordinate with no jumps.
func (s *Sampler) Filler() func(source rand.Source, rows []float64) error {
	drawers := make([]*drawer, len(s.sets))
	for i, set := range s.sets {
		drawers[i] = newDrawer(set.parts, set.cut)
	}
	if s.normalize {
		return newNormalizer(drawers, s.dim, s.Width(), s.inLogs).fill
	}
	return func(source rand.Source, rows []float64) error {
		for len(rows) >= s.Width() {
			for _, d := range drawers {
				d.sum(source, rows[:s.dim])
				rows = rows[s.dim:]
			}
		}
		return nil
	}
}

// mayLeaveRange reports whether a sum of the kept jumps might underflow or overflow.
func (s *truncated) mayLeaveRange() bool {
	return s.series.MayUnderflow(1e-18) || s.series.Sizes.Tail(1e300) > 1e-30
}
