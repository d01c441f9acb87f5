package cuts

import (
	"cmp"
	"context"
	"fmt"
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
	series  *series.Representation
	byCount []mark // in increasing order
	byTime  []mark
	markOf  []int // the number of each cut's mark: both remainders share one
	// referenceJumps is the expected number of jumps in the reference, which in any case
	// goes as deep as the deepest cut.
	referenceJumps float64
	// logUnseen is the log variance of the jumps after a time, over all coordinates.
	logUnseen *lookup.Table
	schedule  stream.Schedule
}

// A mark is where a cut falls: after so many jumps, or at an arrival time of all the series together.
type mark struct {
	number int
	at     float64
}

// newNested prepares to draw the model under the cuts, which are in order of their jumps.
func newNested(model crv.Model, cuts []*Cut, referenceJumps float64, opt Options) (*nested, error) {
	inLogs := opt.Observations > 0
	if !inLogs && model.Marginal().Tail(1e300) > 1e-12 {
		return nil, fmt.Errorf("the jumps of %s can exceed 1e300: lower the mass", model)
	}
	s := &nested{inLogs: inLogs, dim: model.Dim(), series: series.New(model, false)}
	parts, activity := s.series.Parts, s.series.Sizes.Activity()
	s.referenceJumps = min(referenceJumps, activity)
	s.logUnseen = lookup.Within(s.series.LogErrorAfter, 1e-13, 1e-9)
	var jumps, work float64
	for _, c := range cuts {
		s.addMark(c)
		jumps = max(jumps, s.referenceJumps, min(c.Jumps, activity))
	}
	for _, p := range parts {
		// A jump takes a look at the parts' clocks, three look-ups, and its uniforms.
		work = max(work, jumps*float64(len(parts)/4+3+p.Uniforms()))
	}
	work += float64((s.marks() + 1) * (s.dim + 4*len(parts)))
	if inLogs {
		work *= 4 // for the logarithms and exponentials
	}
	s.schedule = stream.Schedule{Seed: opt.Seed, Workers: opt.Workers, Jumps: jumps, Work: work}
	return s, stream.CheckDraw(jumps, work, "")
}

func (s *nested) addMark(c *Cut) {
	marks := &s.byCount
	if c.Method.stopsAtTime() {
		marks, s.referenceJumps = &s.byTime, max(s.referenceJumps, c.Jumps)
	}
	place, found := slices.BinarySearchFunc(*marks, c.Jumps, func(m mark, at float64) int { return cmp.Compare(m.at, at) })
	if !found {
		*marks = slices.Insert(*marks, place, mark{s.marks(), c.Jumps})
	}
	s.markOf = append(s.markOf, (*marks)[place].number)
}

func (s *nested) marks() int { return len(s.byCount) + len(s.byTime) }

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
