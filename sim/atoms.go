package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/stream"
)

// Atoms is one draw of a vector of random measures: its jumps, from the
// largest size down or in the order of its sticks, and where they sit.
type Atoms struct {
	// Jumps holds a row of Dim coordinates for each atom.
	Jumps     []float64
	Locations []float64
	// Remainder is the mean of the jumps left out, if Options.RemainderRow asks for it.
	Remainder []float64
}

// RemainderLocation marks the row that ends a streamed draw with its Remainder.
const RemainderLocation = -1

// AppendRows appends a row for each atom: the number of its draw, its location, and its
// coordinates. A Remainder follows, at RemainderLocation.
func (a *Atoms) AppendRows(rows []float64, draw int) []float64 {
	dim := len(a.Jumps) / max(len(a.Locations), 1)
	start, width, number := len(rows), dim+2, float64(draw)
	rows = slices.Grow(rows, len(a.Locations)*width)[:start+len(a.Locations)*width]
	own, jumps := rows[start:], a.Jumps
	for k, location := range a.Locations {
		row := own[k*width:][:3]
		row[0], row[1], row[2] = number, location, jumps[k*dim]
	}
	for k := 0; dim > 1 && k < len(a.Locations); k++ {
		row := own[k*width+3:][:dim-1]
		for c, value := range jumps[k*dim+1:][:len(row)] {
			row[c] = value
		}
	}
	if a.Remainder != nil {
		rows = append(append(rows, float64(draw), RemainderLocation), a.Remainder...)
	}
	return rows
}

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

	batch int // the draws that are made together
	logs  logarithms
	// The locations lie between from and to: uniformly, or else by a locator for each part.
	from, to float64
	locators []*series.LocationTable
}

// NewAtoms prepares to draw the model's atoms. With a nil base their locations are
// the model's own, within its Set. With opt.Normalize, each coordinate's jumps and
// remainder sum to 1 in every draw, except that Sticks whose remainder is dropped sum to less.
func NewAtoms(model crv.Model, base Base, opt Options) (*AtomSampler, error) {
	if err := errors.Join(checkRequest(model, opt), opt.Check(true)); err != nil {
		return nil, err
	}
	if base != nil && !model.Homogeneous() {
		return nil, fmt.Errorf("%s depends on the location, so it takes no base distribution", model)
	}
	s := &AtomSampler{
		schedule: opt.schedule(), dim: model.Dim(), base: base,
		normalize: opt.Normalize, withRemainder: opt.RemainderRow || opt.Truncation.Mean,
	}
	r := opt.request(true, 1)
	r.Mean, r.Drop = s.withRemainder, !s.withRemainder
	set, err := truncate(model, r)
	if err != nil {
		return nil, err
	}
	const copies = 32           // merging and encoding hold each number several times over
	width := float64(s.dim + 2) // with the draw's number and the location
	if atoms, limit := max(set.jumps, set.mostJumps), MaxHeld/copies/width; atoms > limit {
		advice := fewerJumps
		if r.Sticks > 0 {
			advice = "break fewer sticks"
		} else if r.Drop {
			advice = "keep the remainder's mean, " + advice
		}
		const format = "a draw would have %.3g atoms, and the limit for this model is %.3g: %s"
		return nil, stream.TooManyJumps(fmt.Sprintf(format, atoms, limit, advice))
	}
	s.set, s.schedule.Jumps, s.schedule.Work = set, set.jumps, set.work+set.jumps*width
	const batchValues, mostDraws = 1 << 13, 256 // a batch stays in the processor's nearest caches
	s.batch = int(max(1, min(mostDraws, batchValues/(s.schedule.Work+1))))
	s.schedule.Block = max(1, s.schedule.BlockDraws()/s.batch) * s.batch
	set.prepare(s.batch, 1)
	s.logs = chooseLogarithms(set, s.normalize, model.Homogeneous())
	s.from, s.to = model.Set()
	if !model.Homogeneous() {
		s.locators = set.series.LocationTables()
	}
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
func (s *AtomSampler) ShareLeftOut() float64 { return s.set.cut.shareLeftOut() }

// Sample returns n draws. They share large arrays, so copy a draw to keep it alone.
func (s *AtomSampler) Sample(ctx context.Context, n int) ([]Atoms, error) {
	const headers = 6 // of a draw's slices, in numbers
	if held := float64(n) * (s.schedule.Jumps*float64(s.dim+1) + headers); held > MaxHeld {
		return nil, fmt.Errorf("%d draws have %.3g atoms, more than the %d numbers that a sample may hold: stream them",
			n, float64(n)*s.schedule.Jumps, MaxHeld)
	}
	draws := make([]Atoms, max(n, 0))
	schedule := s.schedule
	if schedule.BlockDraws() > 1 { // a longer draw is a long enough turn
		schedule.Together = 32 // blocks that fill about one array of an arena, which takes a while to get
	}
	err := schedule.Run(ctx, n, func() stream.Worker {
		maker, memory := s.newMaker(), arena{expected: int(float64(n) * s.schedule.Jumps * float64(s.dim+1))}
		var atoms Atoms
		return func(source rand.Source, first, count int) func() error {
			maker.seed(source)
			var err error
			for i := first; i < first+count && err == nil; i++ {
				err = maker.draw(&atoms)
				draws[i].Jumps, draws[i].Locations = memory.clone(atoms.Jumps), memory.clone(atoms.Locations)
				draws[i].Remainder = memory.clone(atoms.Remainder)
			}
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return draws, nil
}

// arenaValues is the length of an arena's arrays, unless one slice or all of them call for another.
const arenaValues = 1 << 21

// An arena cuts small slices from large arrays, which the system provides much faster.
type arena struct {
	expected int // numbers still to come
	free     []float64
}

// clone returns a copy with no room to grow, or nil for no values.
func (a *arena) clone(values []float64) []float64 {
	const least = 1 << 8
	n := len(values)
	if n == 0 {
		return nil
	}
	if n > len(a.free) {
		a.free = slice.Large(max(n, min(max(a.expected, least), arenaValues)))
		a.expected -= len(a.free)
	}
	own := a.free[:n:n]
	a.free = a.free[n:]
	copy(own, values)
	return own
}

// Stream writes the same n draws as Sample to w, in the rows of Atoms.AppendRows, numbered from 1.
func (s *AtomSampler) Stream(ctx context.Context, n int, encode Encoder, w io.Writer) error {
	return s.schedule.Write(ctx, n, encode, w, func() stream.RowMaker {
		maker := s.newMaker()
		var atoms Atoms
		return func(source rand.Source, first, count int, rows []float64) ([]float64, error) {
			maker.seed(source)
			for i := range count {
				if err := maker.draw(&atoms); err != nil {
					return nil, err
				}
				rows = atoms.AppendRows(rows, first+i+1)
			}
			return rows, nil
		}
	})
}
