package cuts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/truncation"
	"github.com/crvsim/crvsim/sim"
	"gonum.org/v1/gonum/floats"
)

// NestedOptions say where to cut each draw. The cuts are numbered in the order
// given, Jumps first.
type NestedOptions struct {
	// Jumps lists numbers of largest jumps, and Thresholds sizes, in any order.
	Jumps      []int
	Thresholds []float64
	// Horizon is the expected number of jumps in the reference draw, which in any
	// case goes as deep as the deepest cut.
	Horizon  float64
	Seed     uint64
	Workers  int
	Progress func(done, total int64)
}

// Nested cuts one series of jumps at several levels, to show what truncation
// does to a draw. The whole draw is stood in for by a reference: the same series
// cut further down, with its remainder's mean added. It is safe for concurrent use.
type Nested struct {
	opt     NestedOptions
	work    float64 // expected in a draw
	dim     int
	parts   []timedPart
	byCount []mark // in increasing order
	byTime  []mark
	horizon float64
	// logUnseen is the log variance of the jumps after a time, over all coordinates.
	logUnseen *lookup.Table
}

// A mark is a cut: after so many jumps, or at an arrival time of all the series together.
type mark struct {
	cut int
	at  float64
}

// A timedPart relates a part's arrivals to those of all the series together.
type timedPart struct {
	crv.Part
	size      *lookup.Table // by the part's own time
	pace      float64       // common time over the part's own, if that is constant
	time      *lookup.Table // otherwise, the common time by the part's own
	logMean   *lookup.Table // of each coordinate's later jumps, by common time
	lastTime  float64       // of the part's own arrivals
	perSeries float64       // one over the number of groups
}

// NewNested prepares to draw the model and to cut each draw as opt says.
func NewNested(model crv.Model, opt NestedOptions) (*Nested, error) {
	if model.Marginal().Tail(1e300) > 1e-12 {
		return nil, fmt.Errorf("the jumps of %s can exceed 1e300: lower the mass", model)
	}
	if !(opt.Horizon >= 0) {
		return nil, fmt.Errorf("horizon = %g is out of range: it must be at least 0", opt.Horizon)
	}
	series := truncation.New(model, false)
	sizes := series.Sizes
	s := &Nested{opt: opt, dim: model.Dim(), horizon: min(opt.Horizon, sizes.Activity())}
	deepest := 0.0 // the expected number of jumps in a draw
	for i, jumps := range opt.Jumps {
		if jumps < 1 {
			return nil, fmt.Errorf("jumps = %d is out of range: it must be at least 1", jumps)
		}
		s.byCount = append(s.byCount, mark{i, float64(jumps)})
		deepest = max(deepest, min(float64(jumps), sizes.Activity()))
	}
	for i, threshold := range opt.Thresholds {
		if !(threshold > 0) {
			return nil, fmt.Errorf("threshold = %g is out of range: it must be above 0", threshold)
		}
		s.byTime = append(s.byTime, mark{len(opt.Jumps) + i, sizes.Tail(threshold)})
		s.horizon = max(s.horizon, sizes.Tail(threshold))
	}
	for _, marks := range [][]mark{s.byCount, s.byTime} {
		slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.at, b.at) })
	}
	deepest = max(deepest, s.horizon)
	for i, p := range series.Parts {
		s.parts = append(s.parts, newTimedPart(p, sizes, func(t float64) float64 { return series.After(t)(i, 1) }))
		s.work = max(s.work, deepest*float64(len(series.Parts)/4+3+p.Uniforms()))
	}
	s.work += float64((s.cuts() + 1) * (s.dim + 4*len(s.parts)))
	s.logUnseen = logByTime(series.LogErrorAfter)
	if !(s.work <= sim.MaxWorkPerDraw) {
		return nil, fmt.Errorf("a draw would take %.3g jumps, and the limit for this model is %.3g", deepest, sim.MaxWorkPerDraw*deepest/s.work)
	}
	return s, nil
}

func newTimedPart(p crv.Part, sizes crv.Measure, logMean func(time float64) float64) timedPart {
	t := timedPart{Part: p, size: lookup.New(p.Size.InverseTail), lastTime: p.Size.Activity(), perSeries: 1 / float64(len(p.Groups))}
	t.logMean = logByTime(logMean)
	if share, ok := p.Size.ShareOf(sizes); ok {
		t.pace = 1 / share
	} else {
		t.time = lookup.New(func(own float64) float64 { return sizes.TailAtLog(p.Size.LogInverseTail(own)) })
	}
	return t
}

// logByTime tabulates the logarithm of a moment of the remainder.
func logByTime(f func(time float64) float64) *lookup.Table { return lookup.Within(f, 1e-13, 1e-9) }

// commonTime converts one of the part's own arrival times. It is +Inf after the last jump.
func (p *timedPart) commonTime(own float64) float64 {
	switch {
	case own >= p.lastTime:
		return math.Inf(1)
	case p.time == nil:
		return own * p.pace
	}
	return p.time.At(own)
}

func (s *Nested) cuts() int { return len(s.byCount) + len(s.byTime) }

// WorkPerDraw returns the expected number of values computed for a draw, the
// unit of sim.MaxWork.
func (s *Nested) WorkPerDraw() float64 { return s.work }

// SquaredErrors makes n draws and hands visit their squared errors, in order and
// one call at a time. A draw has two for each cut: with the remainder's mean
// added, then with the remainder dropped. A call holds whole draws, and its
// slice is reused.
//
// Each is the squared distance from the reference plus the variance that the
// reference itself lacks. That is the conditional mean of the true squared error
// given the jumps drawn, so it has no bias, and no more variance.
func (s *Nested) SquaredErrors(ctx context.Context, n int, visit func(squared []float64)) error {
	return s.run(ctx, n, func() blockWorker {
		d := newNestedDrawer(s)
		var squared []float64
		return func(source rand.Source, _, count int) func() error {
			squared = squared[:0]
			for range count {
				unseen := d.draw(source)
				for gap := range slices.Chunk(d.gaps, s.dim) {
					squared = append(squared, floats.Dot(gap, gap)+unseen)
				}
			}
			return func() error { visit(squared); return nil }
		}
	})
}

// Sample returns the same n draws as SquaredErrors, row after row: the reference
// draws, and two samples for each cut, in the order of the errors.
func (s *Nested) Sample(ctx context.Context, n int) (reference []float64, truncated [][]float64, err error) {
	if n > sim.MaxHeld/s.dim/(2*s.cuts()+1) {
		return nil, nil, fmt.Errorf("%d draws at %d cuts are more than the %d numbers that a sample may hold", n, s.cuts(), sim.MaxHeld)
	}
	reference = make([]float64, n*s.dim)
	for range 2 * s.cuts() {
		truncated = append(truncated, make([]float64, n*s.dim))
	}
	err = s.run(ctx, n, func() blockWorker {
		d := newNestedDrawer(s)
		return func(source rand.Source, first, count int) func() error {
			for i := first; i < first+count; i++ {
				d.draw(source)
				copy(reference[i*s.dim:], d.whole)
				for k, sample := range truncated {
					floats.SubTo(sample[i*s.dim:][:s.dim], d.whole, d.gaps[k*s.dim:][:s.dim])
				}
			}
			return func() error { return nil }
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return reference, truncated, nil
}

// A blockWorker makes count draws, from number first on. See blocks.Worker.
type blockWorker func(source rand.Source, first, count int) (finish func() error)

// run splits n draws into blocks of about a millisecond, each with its own random stream.
func (s *Nested) run(ctx context.Context, n int, newWorker func() blockWorker) error {
	if float64(n)*s.work > sim.MaxWork {
		return fmt.Errorf("%d draws are too many: the limit for this model and these cuts is %.3g", n, sim.MaxWork/s.work)
	}
	size := max(1, int(1<<17/(s.work+8)))
	return blocks.Run(ctx, (n+size-1)/size, s.opt.Workers, func() blocks.Worker {
		work := newWorker()
		return func(block int) func() error {
			first := block * size
			count := min(size, n-first)
			finish := work(sim.NewSource(s.opt.Seed, uint64(block)), first, count)
			return func() error {
				if s.opt.Progress != nil {
					s.opt.Progress(int64(first+count), int64(n))
				}
				return finish()
			}
		}
	})
}
