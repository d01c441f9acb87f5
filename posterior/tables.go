package posterior

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/vector"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
	"github.com/crvsim/crvsim/sim"
)

// MaxFurther bounds the further observations of a table or a forecast, in all groups together.
const MaxFurther = 10_000_000

// speciesTolerance is that of the integrals over the size, for further observations.
const speciesTolerance = 1e-11

// A Table holds the counts of further observations, with a row for each species that they show.
type Table struct {
	// Species holds each row's number, from 1. Those of the data keep theirs, and new ones follow.
	Species []int
	Counts  [][]int
}

// A TableSampler draws tables of further observations from the normalized measures. It truncates
// nothing. Under finite activity, the draws are given that there is something to observe. It is
// safe for concurrent use.
type TableSampler struct {
	latent  *latent
	further []int
	rates   *cubature.Sampler // nil if all are known
	// singles holds, for each group, the model with one species that is observed once there.
	singles []*counts.Model
	// finite says which groups have finite activity.
	finite []bool
	// leastMass is a floor for a random mass.
	leastMass float64
	schedule  stream.Schedule
}

// checkFurther returns the number of further observations in each group.
func (p *Posterior) checkFurther(observations []int) ([]int, error) {
	dim := len(p.observations)
	if len(observations) != 1 && len(observations) != dim {
		return nil, fmt.Errorf("there are %d numbers of observations for %d groups: give one, or one for each", len(observations), dim)
	}
	further, all := slices.Repeat(observations, dim/len(observations)), 0.0
	for _, count := range further {
		if count < 0 {
			return nil, fmt.Errorf("observations = %d is out of range: it must be at least 0", count)
		}
		all += float64(count)
	}
	if all < 1 || all > MaxFurther {
		return nil, fmt.Errorf("%.0f further observations in all are out of range: there must be from 1 to %d", all, MaxFurther)
	}
	return further, nil
}

// NewTableSampler prepares to draw so many further observations in each group. One number stands
// for each group. Of the options it takes the seed, Workers and Progress.
func (p *Posterior) NewTableSampler(ctx context.Context, observations []int, opt sim.Options) (*TableSampler, error) {
	switch {
	case len(opt.Sets) > 0 || opt.Path != 0 || opt.RemainderRow:
		return nil, errors.New("a table of counts has no sets, no path and no remainder")
	case opt.Truncation != sim.Truncation{}:
		return nil, errors.New("a table of counts is drawn exactly, so it takes no truncation")
	}
	further, err := p.checkFurther(observations)
	if err != nil {
		return nil, err
	}
	s := &TableSampler{latent: p.newLatent(noGroup), further: further}
	s.schedule = stream.Schedule{Seed: stream.ChooseSeed(opt.Seed, opt.FixedSeed), Workers: opt.Workers, Progress: opt.Progress}
	for group := range further {
		row := counts.Row{Cells: []counts.Cell{{Coordinate: group, Count: 1}}, Species: []int{0}}
		single, err := counts.New(vector.Of(p.model), []counts.Row{row}, speciesTolerance)
		if err != nil {
			return nil, err
		}
		s.singles = append(s.singles, single)
		s.finite = append(s.finite, !math.IsInf(p.model.MarginalOf(group).Activity(), 1))
	}
	if p.mass.shape > 0 && p.seen == 0 {
		s.leastMass = s.findLeastMass()
	}
	if len(s.latent.free) > 0 {
		peak, err := s.latent.findPeak(ctx)
		if err != nil {
			return nil, err
		}
		if s.rates, err = peak.NewSampler(ctx); err != nil {
			return nil, s.latent.explain(ctx, err)
		}
	}
	if err := s.measureWork(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// findLeastMass returns a mass at which each group is sure to be observed before its farthest rate,
// or 0 if tables could tell it from a smaller one. A vague prior on the mass of a gamma measure needs it.
func (s *TableSampler) findLeastMass() float64 {
	const sure, negligible = 40, 1e-7 // expected numbers of species
	const ordinary = 700              // the logarithm of a rate beyond every scale and feature of a model
	least, most := 0.0, 0.0
	for group, single := range s.singles {
		rates, logRates := single.NewRates(), slices.Repeat([]float64{counts.LogNoRate}, len(s.singles))
		exponentAt := func(logRate float64) float64 {
			logRates[group] = logRate
			return rates.SetExponent(logRates)
		}
		axis, _ := single.Axis(group)
		most = max(most, exponentAt(ordinary))
		least = max(least, sure/exponentAt(logRateAt(axis, farthestOn(axis))))
	}
	if least*most < negligible {
		return least
	}
	return 0
}

// nanosecondsPerWork is the unit of a schedule's work.
const nanosecondsPerWork = 8

// measureWork makes a few draws, from a stream of their own.
func (s *TableSampler) measureWork(ctx context.Context) error {
	const trials, enough, perCell = 16, 5e7, 80 // the last two in nanoseconds
	u, made, cells := s.newUrn(), 0.0, 0.0
	u.random.Seed(stream.New(0, 0))
	for ; made < trials && u.spent+perCell*cells < enough; made++ {
		if err := u.draw(); err != nil {
			return err
		}
		cells += float64(len(u.table))
	}
	work := (u.spent + perCell*cells) / made
	if s.rates != nil {
		work += s.rates.Work()
	}
	s.schedule.Jumps, s.schedule.Work = cells/made/float64(len(s.further)), work/nanosecondsPerWork
	return ctx.Err()
}

// Seed returns the seed that repeats the draws.
func (s *TableSampler) Seed() uint64 { return s.schedule.Seed }

// Width returns the number of values in a row of Stream.
func (s *TableSampler) Width() int { return 2 + len(s.further) }

// JumpsPerDraw returns about how many species a draw has, those of the data included.
func (s *TableSampler) JumpsPerDraw() float64 { return s.schedule.Jumps }

// WorkPerDraw returns about how much work a draw takes, in the unit of sim.MaxWork.
func (s *TableSampler) WorkPerDraw() float64 { return s.schedule.Work }

// LatentError is as for a Sampler.
func (s *TableSampler) LatentError() float64 {
	if s.rates == nil {
		return 0
	}
	return s.rates.Error
}

// observed visits the rows of the last draw that have a count.
func (u *urn) observed(visit func(species int, row []int)) {
	dim := len(u.further)
	for k := range len(u.table) / dim {
		if row := u.table[k*dim:][:dim]; slices.Max(row) > 0 {
			visit(k+1, row)
		}
	}
}

// each makes n draws, and shows each to a function that may run on any goroutine.
func (s *TableSampler) each(ctx context.Context, n int, visit func(draw int, u *urn)) error {
	return s.schedule.Run(ctx, n, func() stream.Worker {
		u := s.newUrn()
		return func(source rand.Source, first, count int) func() error {
			u.random.Seed(source)
			for k := first; k < first+count; k++ {
				if err := u.draw(); err != nil {
					return func() error { return err }
				}
				visit(k, u)
			}
			return func() error { return nil }
		}
	})
}

// Sample returns n draws.
func (s *TableSampler) Sample(ctx context.Context, n int) ([]Table, error) {
	if float64(n)*(s.schedule.Jumps+1)*float64(s.Width()) > sim.MaxHeld {
		return nil, fmt.Errorf("%d draws have about %.3g rows, more than the %d numbers that a sample may hold: stream them",
			n, float64(n)*s.schedule.Jumps, sim.MaxHeld)
	}
	tables := make([]Table, max(n, 0))
	err := s.each(ctx, n, func(draw int, u *urn) {
		t := &tables[draw]
		u.observed(func(species int, row []int) {
			t.Species, t.Counts = append(t.Species, species), append(t.Counts, slices.Clone(row))
		})
	})
	if err != nil {
		return nil, err
	}
	return tables, nil
}

// Stream writes the same n draws as Sample to w. A row holds the draw's number from 1, the
// species' number, and its count in each group.
func (s *TableSampler) Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error {
	return s.schedule.Write(ctx, n, encode, w, func() stream.RowMaker {
		u := s.newUrn()
		return func(source rand.Source, first, count int, rows []float64) ([]float64, error) {
			u.random.Seed(source)
			for k := first; k < first+count; k++ {
				if err := u.draw(); err != nil {
					return nil, err
				}
				u.observed(func(species int, row []int) {
					rows = append(rows, float64(k+1), float64(species))
					for _, count := range row {
						rows = append(rows, float64(count))
					}
				})
			}
			return rows, nil
		}
	})
}
