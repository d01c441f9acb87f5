package cuts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// nested cuts one series of jumps at several levels, to show what truncation
// does to a draw. The whole draw is stood in for by a reference: the same series
// cut further down, with its remainder's mean added. It is safe for concurrent use.
type nested struct {
	dim     int
	inLogs  bool // for shares, which must outlast underflow
	parts   []timedPart
	byCount []mark // in increasing order
	byTime  []mark
	markOf  []int // the number of each cut's mark: both remainders share one
	// horizon is the expected number of jumps in the reference, which in any case
	// goes as deep as the deepest cut.
	horizon float64
	// logUnseen is the log variance of the jumps after a time, over all coordinates.
	logUnseen *lookup.Table
	schedule  stream.Schedule
}

// A mark is where a cut falls: after so many jumps, or at an arrival time of all the series together.
type mark struct {
	number int
	at     float64
}

// A timedPart relates a part's arrivals to those of all the series together.
type timedPart struct {
	series.Part
	size, logSize *lookup.Table // by the part's own time
	time          *lookup.Table // the common time by the part's own
	logMean       *lookup.Table // of each place's later jumps, before its factor, by common time
	lastTime      float64       // of the part's own arrivals
	perSeries     float64       // one over the number of groups
}

// newNested prepares to draw the model under the cuts, which are in order of their jumps.
func newNested(model crv.Model, cuts []*Cut, horizon float64, opt Options) (*nested, error) {
	inLogs := opt.Observations > 0
	if !inLogs && model.Marginal().Tail(1e300) > 1e-12 {
		return nil, fmt.Errorf("the jumps of %s can exceed 1e300: lower the mass", model)
	}
	series := series.New(model, false)
	s := &nested{inLogs: inLogs, dim: model.Dim(), horizon: min(horizon, series.Sizes.Activity())}
	s.logUnseen = logByTime(series.LogErrorAfter)
	var jumps, work float64
	for _, c := range cuts {
		s.addMark(c)
		jumps = max(jumps, s.horizon, min(c.Jumps, series.Sizes.Activity()))
	}
	for i, p := range series.Parts {
		s.parts = append(s.parts, timedPart{
			Part: p, size: lookup.New(p.Size.InverseTail), logSize: lookup.NewLog(p.Size.LogInverseTail), lastTime: p.Size.Activity(), perSeries: 1 / float64(len(p.Groups)),
			time:    lookup.New(func(own float64) float64 { return series.Arrival(i, own) }),
			logMean: logByTime(func(time float64) float64 { return series.After(time)(i, 1) }),
		})
		// A jump takes a look at the parts' clocks, three look-ups, and its uniforms.
		work = max(work, jumps*float64(len(series.Parts)/4+3+p.Uniforms()))
	}
	work += float64((s.marks() + 1) * (s.dim + 4*len(s.parts)))
	if inLogs {
		work *= 4
	}
	s.schedule = stream.Schedule{Seed: opt.Seed, Workers: opt.Workers, Jumps: jumps, Work: work}
	return s, stream.CheckDraw(jumps, work, "")
}

func (s *nested) addMark(c *Cut) {
	marks := &s.byCount
	if c.Method.stopsAtTime() {
		marks, s.horizon = &s.byTime, max(s.horizon, c.Jumps)
	}
	place, found := slices.BinarySearchFunc(*marks, c.Jumps, func(m mark, at float64) int { return cmp.Compare(m.at, at) })
	if !found {
		*marks = slices.Insert(*marks, place, mark{s.marks(), c.Jumps})
	}
	s.markOf = append(s.markOf, (*marks)[place].number)
}

func (s *nested) marks() int { return len(s.byCount) + len(s.byTime) }

// logByTime tabulates the logarithm of a moment of the remainder.
func logByTime(f func(time float64) float64) *lookup.Table { return lookup.Within(f, 1e-13, 1e-9) }

// commonTime converts one of the part's own arrival times. It is +Inf after the last jump.
func (p *timedPart) commonTime(own float64) float64 {
	switch {
	case own >= p.lastTime:
		return math.Inf(1)
	case p.Share > 0:
		return own / p.Share
	}
	return p.time.At(own)
}

// sums makes n draws, and lets add put each one's terms into the totals. add is
// called from all workers at once, each with totals of its own; those are summed
// in a fixed order, so the number of workers changes no digit.
func (s *nested) sums(ctx context.Context, n int, totals []float64, progress study.Progress, add func(d *draw, totals []float64)) error {
	schedule := s.schedule
	schedule.Progress = progress
	return schedule.Run(ctx, n, func() stream.Worker {
		d, own := newDraw(s), scratch(len(totals))
		return func(source rand.Source, first, count int) func() error {
			clear(own)
			for d.number = first; d.number < first+count; d.number++ {
				d.next(source)
				add(d, own)
			}
			return func() error { floats.Add(totals, own); return nil }
		}
	})
}
