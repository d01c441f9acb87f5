package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/stream"
)

// Atoms is one draw of a vector of random measures: its jumps, from the
// largest size down, and where they sit.
type Atoms struct {
	// Jumps holds a row of Dim coordinates for each atom.
	Jumps     []float64
	Locations []float64
	// Remainder is the mean of the jumps left out, if Options.RemainderRow asks for it.
	Remainder []float64
}

// RemainderLocation marks the row that ends a streamed draw with its Remainder.
const RemainderLocation = -1

// A Base draws a location from the base distribution. It is called from all
// workers at once.
type Base func(source rand.Source) float64

// An AtomSampler draws atoms. It is safe for concurrent use.
//
// The remainder is dropped, and a tolerance allows for that, unless
// Options.RemainderRow asks for its mean.
type AtomSampler struct {
	schedule                 stream.Schedule
	set                      *truncated
	dim                      int
	base                     Base
	normalize, withRemainder bool
}

// NewAtoms prepares to draw the model's atoms. With a nil base their locations are
// the model's own, within its Set. With opt.Normalize, each coordinate's jumps and
// remainder sum to 1 in every draw.
func NewAtoms(model crv.Model, base Base, opt Options) (*AtomSampler, error) {
	if err := errors.Join(checkRequest(model, opt), opt.Check(true)); err != nil {
		return nil, err
	}
	if base != nil && !model.Homogeneous() {
		return nil, fmt.Errorf("%s depends on the location, so it takes no base distribution", model)
	}
	s := &AtomSampler{schedule: opt.schedule(), dim: model.Dim(), base: base, normalize: opt.Normalize, withRemainder: opt.RemainderRow || opt.Truncation.Mean}
	opt.Truncation.Mean, opt.Truncation.Drop = s.withRemainder, !s.withRemainder
	set, err := truncate(model, plan{Truncation: opt.Truncation, atoms: true, normalizing: opt.Normalize, sets: 1})
	if err != nil {
		return nil, err
	}
	s.set, s.schedule.Jumps, s.schedule.Work = set, set.jumps, set.work+set.jumps*float64(s.dim+2)
	// Sorting and encoding hold each number several times over.
	if limit := MaxHeld / 32 / float64(s.dim+2); set.jumps > limit {
		advice := "raise --tolerance, or give --jumps"
		if !s.withRemainder {
			advice = "keep the remainder's mean by --remainder mean, " + advice
		}
		return nil, fmt.Errorf("a draw would have %.3g atoms, and the limit for this model is %.3g: %s", set.jumps, limit, advice)
	}
	set.ready(1)
	return s, nil
}

// JumpsPerDraw returns the expected number of atoms in a draw.
func (s *AtomSampler) JumpsPerDraw() float64 { return s.schedule.Jumps }

// RelativeError returns the root mean squared error of a coordinate's total, as
// a share of its standard deviation, for the coordinate where that is largest.
func (s *AtomSampler) RelativeError() float64 { return s.set.error().Relative }

// ShareLeftOut returns the share of a coordinate's mean mass that lies in the jumps left
// out, for the coordinate where that is largest. About that share of the observations
// from the normalized measure would fall on those jumps, mostly each on one of its own.
func (s *AtomSampler) ShareLeftOut() float64 {
	series := s.set.series
	thresholds, ok := s.set.cut.(thresholdCut)
	if !ok {
		return series.ShareAfter(s.set.jumps)
	}
	return series.ShareOf(func(part, k int) float64 { return series.Below(thresholds[part].logSize)(part, k) })
}

// Sample returns n draws.
func (s *AtomSampler) Sample(ctx context.Context, n int) ([]Atoms, error) {
	if held := float64(n) * (s.schedule.Jumps*float64(s.dim+1) + 6); held > MaxHeld {
		return nil, fmt.Errorf("%d draws have %.3g atoms, more than the %d numbers that a sample may hold: stream them", n, float64(n)*s.schedule.Jumps, MaxHeld)
	}
	draws := make([]Atoms, max(n, 0))
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		maker := s.newMaker()
		return func(source rand.Source, first, count int) func() error {
			maker.drawer.seed(source)
			var err error
			for i := first; i < first+count && err == nil; i++ {
				err = maker.draw(&draws[i])
			}
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return draws, nil
}

// Stream writes the same n draws as Sample to w, a row for each atom: the
// number of its draw from 1, its location, and its coordinates. A Remainder
// follows its draw's atoms, at RemainderLocation.
func (s *AtomSampler) Stream(ctx context.Context, n int, encode Encoder, w io.Writer) error {
	return write(ctx, s.schedule, n, encode, w, func() rowMaker {
		maker := s.newMaker()
		var atoms Atoms
		return func(source rand.Source, first, count int, rows []float64) ([]float64, error) {
			maker.drawer.seed(source)
			for i := range count {
				if err := maker.draw(&atoms); err != nil {
					return nil, err
				}
				for a, location := range atoms.Locations {
					rows = append(append(rows, float64(first+i+1), location), atoms.Jumps[a*s.dim:][:s.dim]...)
				}
				if s.withRemainder {
					rows = append(append(rows, float64(first+i+1), RemainderLocation), atoms.Remainder...)
				}
			}
			return rows, nil
		}
	})
}

// An atomMaker holds one worker's scratch space.
type atomMaker struct {
	*AtomSampler
	drawer       drawer
	found        []foundAtom
	logs         []float64
	rest, totals []logSum
}

type foundAtom struct {
	logSize, arrival float64
	start            int32 // of its coordinates in logs
	part, group      int32
}

func (s *AtomSampler) newMaker() *atomMaker {
	return &atomMaker{AtomSampler: s, drawer: drawer{batch: 1}, rest: make([]logSum, s.dim), totals: make([]logSum, s.dim)}
}

func (m *atomMaker) coordinates(atom foundAtom) []int {
	return m.set.parts[atom.part].Groups[atom.group]
}

// find draws the jumps, from the largest down, and the remainder.
func (m *atomMaker) find() {
	d := &m.drawer
	m.found, m.logs = m.found[:0], m.logs[:0]
	clear(m.rest)
	d.open(m.set)
	for i := range d.parts {
		d.walkLogs(i, func(group int, arrival, logSize float64) {
			m.found = append(m.found, foundAtom{logSize, arrival, int32(len(m.logs)), int32(i), int32(group)})
			m.logs = append(m.logs, d.fillLog(&d.parts[i], arrival, logSize)...)
		})
		if m.withRemainder {
			d.addLogMeans(i, 0, m.rest)
		}
	}
	slices.SortFunc(m.found, func(a, b foundAtom) int {
		switch {
		case a.logSize > b.logSize:
			return -1
		case a.logSize < b.logSize:
			return 1
		}
		return cmp.Compare(a.arrival, b.arrival) // sizes round to the end of a bounded support
	})
}

func (m *atomMaker) draw(atoms *Atoms) error {
	m.find()
	if err := m.findTotals(); err != nil {
		return err
	}
	atoms.Jumps, atoms.Locations = resized(atoms.Jumps, len(m.found)*m.dim), resized(atoms.Locations, len(m.found))
	clear(atoms.Jumps)
	for a, atom := range m.found {
		for j, c := range m.coordinates(atom) {
			atoms.Jumps[a*m.dim+c] = m.totals[c].share(m.logs[int(atom.start)+j])
		}
		if m.base != nil {
			atoms.Locations[a] = m.base(m.drawer.source)
		} else {
			atoms.Locations[a] = m.set.parts[atom.part].Locate(atom.logSize, m.drawer.uniform())
		}
	}
	if m.withRemainder {
		atoms.Remainder = resized(atoms.Remainder, m.dim)
		for c, rest := range m.rest {
			atoms.Remainder[c] = m.totals[c].share(rest.log())
		}
	}
	return nil
}

// findTotals sets what each coordinate's jumps are divided by.
func (m *atomMaker) findTotals() error {
	if !m.normalize {
		for c := range m.totals {
			m.totals[c] = logSum{scaled: 1}
		}
		return nil
	}
	copy(m.totals, m.rest)
	for _, atom := range m.found {
		for j, c := range m.coordinates(atom) {
			m.totals[c].add(m.logs[int(atom.start)+j])
		}
	}
	if c := slices.IndexFunc(m.totals, func(s logSum) bool { return s.scaled == 0 }); c >= 0 {
		return errNoJumps(c)
	}
	return nil
}
