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
// A list of atoms has no place for the remainder's mean, so the remainder is
// always dropped, and a tolerance allows for that.
type AtomSampler struct {
	schedule  stream.Schedule
	set       *truncated
	dim       int
	base      Base
	normalize bool
}

// NewAtoms prepares to draw the model's atoms. A nil base is uniform on (0, 1).
// With opt.Normalize, each coordinate's jumps sum to 1 in every draw.
func NewAtoms(model crv.Model, base Base, opt Options) (*AtomSampler, error) {
	if err := checkRequest(model, opt); err != nil {
		return nil, err
	}
	if len(opt.Sets) > 0 {
		return nil, errors.New("ask for atoms or for sets, not both: the atoms' locations give any set's measure")
	}
	opt.Truncation.Drop = true
	set, err := truncate(model, opt.Truncation, opt.Normalize)
	if err != nil {
		return nil, err
	}
	if base == nil {
		base = stream.Uniform
	}
	s := &AtomSampler{schedule: opt.schedule(), set: set, dim: model.Dim(), base: base, normalize: opt.Normalize}
	s.schedule.Jumps, s.schedule.Work = set.jumps, set.work+set.jumps*float64(s.dim+2)
	// Sorting and encoding hold each number several times over.
	if limit := MaxHeld / 32 / float64(s.dim+2); s.schedule.Jumps > limit {
		return nil, fmt.Errorf("a draw would have %.3g atoms, and the limit for this model is %.3g: raise the tolerance, or give a number of jumps", s.schedule.Jumps, limit)
	}
	return s, nil
}

// JumpsPerDraw returns the expected number of atoms in a draw.
func (s *AtomSampler) JumpsPerDraw() float64 { return s.schedule.Jumps }

// RelativeError returns the root mean squared error of a coordinate's total, as
// a share of its standard deviation.
func (s *AtomSampler) RelativeError() float64 { return s.set.series.Relative(s.set.meanSquaredError()) }

// Sample returns n draws.
func (s *AtomSampler) Sample(ctx context.Context, n int) ([]Atoms, error) {
	if held := float64(n) * (s.schedule.Jumps*float64(s.dim+1) + 6); held > MaxHeld {
		return nil, fmt.Errorf("%d draws have %.3g atoms, more than the %d numbers that a sample may hold: stream them", n, float64(n)*s.schedule.Jumps, MaxHeld)
	}
	draws := make([]Atoms, max(n, 0))
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		maker := s.newMaker()
		return func(source rand.Source, first, count int) func() error {
			var err error
			for i := first; i < first+count && err == nil; i++ {
				err = maker.draw(source, &draws[i])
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
// number of its draw from 1, its location, and its coordinates.
func (s *AtomSampler) Stream(ctx context.Context, n int, encode Encoder, w io.Writer) error {
	return write(ctx, s.schedule, n, encode, w, func() rowMaker {
		maker := s.newMaker()
		var atoms Atoms
		return func(source rand.Source, first, count int, rows []float64) ([]float64, error) {
			for i := range count {
				if err := maker.draw(source, &atoms); err != nil {
					return nil, err
				}
				for a, location := range atoms.Locations {
					rows = append(append(rows, float64(first+i+1), location), atoms.Jumps[a*s.dim:][:s.dim]...)
				}
			}
			return rows, nil
		}
	})
}

// An atomMaker holds one worker's scratch space.
type atomMaker struct {
	*AtomSampler
	drawer *drawer
	found  []foundAtom
	logs   []float64
	totals []logSum
}

type foundAtom struct {
	logSize float64
	start   int // of its coordinates in logs
	group   []int
}

func (s *AtomSampler) newMaker() *atomMaker {
	return &atomMaker{AtomSampler: s, drawer: newDrawer(s.set.parts, s.set.cut), totals: make([]logSum, s.dim)}
}

func (m *atomMaker) draw(source rand.Source, atoms *Atoms) error {
	m.found, m.logs = m.found[:0], m.logs[:0]
	m.drawer.eachLogJump(source, func(group []int, logSize float64, logJump []float64) {
		m.found = append(m.found, foundAtom{logSize, len(m.logs), group})
		m.logs = append(m.logs, logJump...)
	})
	slices.SortFunc(m.found, func(a, b foundAtom) int { return cmp.Compare(b.logSize, a.logSize) })
	if err := m.findTotals(); err != nil {
		return err
	}
	atoms.Jumps = append(atoms.Jumps[:0], make([]float64, len(m.found)*m.dim)...)
	atoms.Locations = slices.Grow(atoms.Locations[:0], len(m.found))
	for a, atom := range m.found {
		for j, c := range atom.group {
			atoms.Jumps[a*m.dim+c] = m.totals[c].share(m.logs[atom.start+j])
		}
		atoms.Locations = append(atoms.Locations, m.base(source))
	}
	return nil
}

// findTotals sets what each coordinate's jumps are divided by.
func (m *atomMaker) findTotals() error {
	clear(m.totals)
	if !m.normalize {
		for c := range m.totals {
			m.totals[c] = logSum{scaled: 1}
		}
		return nil
	}
	for _, atom := range m.found {
		for j, c := range atom.group {
			m.totals[c].add(m.logs[atom.start+j])
		}
	}
	if c := slices.IndexFunc(m.totals, func(s logSum) bool { return s.scaled == 0 }); c >= 0 {
		return errNoJumps(c)
	}
	return nil
}
