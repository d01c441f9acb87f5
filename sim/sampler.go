package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/vec"
)

// NewSource returns the PCG stream that a seed and a stream number name.
// Different pairs give unrelated streams: the generator's whole state is a hash
// of the pair. A Source is not safe for concurrent use.
func NewSource(seed, number uint64) rand.Source { return stream.New(seed, number) }

// An Encoder appends whole rows to dst as bytes. It is called from all workers at once.
type Encoder func(dst []byte, rows []float64) []byte

// A Sampler draws a model's evaluations. It is safe for concurrent use.
type Sampler struct {
	schedule   stream.Schedule
	batch, dim int
	layout     layout.Row
	sets       []*truncated // one for each of the layout's Shares
	// together is the number of sets if they are all alike, and otherwise 1. A batch of rows on
	// equal sets is so many times as long a batch of totals.
	together int
	factor   series.Factor
	inLogs   bool // normalize from log-jumps
}

// New prepares to draw from the model. It refuses a truncation that would take
// an absurd number of jumps.
func New(model crv.Model, opt Options) (*Sampler, error) {
	if err := errors.Join(checkRequest(model, opt), opt.Check(false)); err != nil {
		return nil, err
	}
	s := &Sampler{schedule: opt.schedule(), dim: model.Dim(), layout: opt.layout(false), factor: series.FactorOf(model)}
	distinct, err := s.truncateSets(model, opt)
	if err != nil {
		return nil, err
	}
	for _, set := range s.sets {
		s.schedule.Jumps += set.jumps
		s.schedule.Work += set.work + float64(s.dim)
	}
	if err := stream.CheckDraw(s.schedule.Jumps, s.schedule.Work, ""); err != nil {
		return nil, err
	}
	shareTables(distinct)
	s.together = 1
	if len(distinct) == 1 {
		s.together = len(s.sets)
	}
	s.chooseBatch()
	largeTotals := opt.Normalize && hasLargeTotals(model)
	for _, set := range distinct {
		set.prepare(s.batch*s.together, len(distinct))
		harmless := largeTotals && set.byLaw
		s.inLogs = s.inLogs || opt.Normalize && (set.mayOverflow() || !harmless && set.mayUnderflow())
	}
	return s, nil
}

// hasLargeTotals reports whether every total is sure to exceed 1e-8, so that a set's measure
// underflows only if its weight is below 1e-300.
func hasLargeTotals(model crv.Model) bool {
	const least = 1e-8
	_, _, random := model.RandomMass()
	return !random && model.EqualMarginals() == nil && model.Marginal().Tail(least) > -math.Log(underflowChance)
}

// truncateSets fills in the sets, and returns the different ones.
func (s *Sampler) truncateSets(model crv.Model, opt Options) ([]*truncated, error) {
	shares := s.layout.Shares()
	var firsts []int // the first set of each kind
	kinds := make([]int, len(shares))
	for i, share := range shares {
		kinds[i] = slices.IndexFunc(firsts, func(first int) bool { return shares[first] == share })
		if kinds[i] < 0 || !model.Homogeneous() {
			kinds[i], firsts = len(firsts), append(firsts, i)
		}
	}
	r := opt.request(false, len(firsts))
	distinct := make([]*truncated, len(firsts))
	err := blocks.Run(context.Background(), len(firsts), opt.Workers, func() blocks.Worker {
		return func(kind int) func() error {
			on, err := s.layout.ModelOn(model, firsts[kind])
			distinct[kind] = noJumps()
			if layout.HasMass(on) {
				distinct[kind], err = truncate(on, r)
			}
			return func() error { return err }
		}
	})
	for _, kind := range kinds {
		s.sets = append(s.sets, distinct[kind])
	}
	return distinct, err
}

// chooseBatch makes a batch on one set fit the fastest cache, and a block take about
// a millisecond and hold about a megabyte.
func (s *Sampler) chooseBatch() {
	const batchCost, blockCost, valueCost = 1 << 14, 1 << 21, 14
	// Rounded away from the whole and half numbers, so that the last digit of the work cannot matter.
	cost := math.Floor(s.schedule.Work+0.63) + valueCost*float64(s.dim*len(s.sets))
	s.batch = 1
	if s.together >= vec.Lanes {
		s.batch = max(1, int(batchCost/cost))
	} else if most := int(blockCost / cost); most >= vec.Lanes {
		s.batch = max(1, min(int(batchCost*float64(len(s.sets)/s.together)/cost), most)/vec.Lanes) * vec.Lanes
	}
	s.schedule.Block = s.batch * max(1, int(blockCost/cost)/s.batch)
}

// Width returns the number of values in a row.
func (s *Sampler) Width() int { return s.layout.Width(s.dim) }

// JumpsPerDraw returns the expected number of jumps in a draw.
func (s *Sampler) JumpsPerDraw() float64 { return s.schedule.Jumps }

// WorkPerDraw returns the expected work of a draw, in the unit of MaxWork.
func (s *Sampler) WorkPerDraw() float64 { return s.schedule.Work }

// ByLaw reports whether some remainder is drawn from its own law. The errors are
// then computed bounds, and otherwise exact.
func (s *Sampler) ByLaw() bool {
	return slices.ContainsFunc(s.sets, func(set *truncated) bool { return set.byLaw })
}

// MeanSquaredError returns E‖X − X̃‖² between a row and its untruncated value,
// before any normalizing. For a path it is that of the steps.
func (s *Sampler) MeanSquaredError() float64 {
	total := 0.0
	for _, set := range s.sets[:s.layout.SetCount()] {
		total += set.error().MeanSquared
	}
	return total
}

// RelativeError returns a coordinate's root mean squared error as a share of its
// standard deviation, for the coordinate and the set where that is largest.
func (s *Sampler) RelativeError() float64 {
	worst := 0.0
	for _, set := range s.sets[:s.layout.SetCount()] {
		worst = max(worst, set.error().Relative)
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
		return nil, fmt.Errorf("%d draws of %d values are more than the %d numbers that a sample may hold: stream them",
			n, width, MaxHeld)
	}
	rows := make([]float64, n*width)
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		f := s.newFiller()
		return func(source rand.Source, first, count int) func() error {
			err := f.fill(source, rows[first*width:(first+count)*width])
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Stream writes the same n draws as Sample to w, in constant memory.
func (s *Sampler) Stream(ctx context.Context, n int, encode Encoder, w io.Writer) error {
	return s.schedule.Write(ctx, n, encode, w, func() stream.RowMaker {
		f := s.newFiller()
		return func(source rand.Source, _, count int, rows []float64) ([]float64, error) {
			rows = resized(rows, count*s.Width())
			return rows, f.fill(source, rows)
		}
	})
}
