package posterior

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/sim"
)

// An AtomSampler draws a posterior's atoms: first the species that were seen, each with its number
// from 1 as its location, and then the unseen, at locations in (0, 1). It is safe for concurrent use.
type AtomSampler struct {
	*draws
	seenSpecies []int
}

// NewAtomSampler is NewSampler for atoms. The remainder is dropped, and the tolerance allows
// for that, unless the options ask for its row.
func (p *Posterior) NewAtomSampler(ctx context.Context, opt sim.Options) (*AtomSampler, error) {
	d, err := p.newDraws(ctx, opt, counts.UnseenOptions{ListAtoms: true, DropRest: !opt.RemainderRow && !opt.Truncation.Mean})
	if err != nil {
		return nil, err
	}
	s := &AtomSampler{draws: d}
	for _, row := range p.counts.Rows {
		s.seenSpecies = append(s.seenSpecies, row.Species...)
	}
	slices.Sort(s.seenSpecies)
	return s, nil
}

// draw reuses the slices of the atoms.
func (s *AtomSampler) draw(w *drawer, atoms *sim.Atoms) error {
	if err := w.drawLogs(); err != nil {
		return err
	}
	dim := len(s.observations)
	atoms.Jumps, atoms.Locations = atoms.Jumps[:0], atoms.Locations[:0]
	for _, species := range s.seenSpecies {
		atoms.Jumps = w.appendValues(atoms.Jumps, w.species[species*dim:][:dim])
		atoms.Locations = append(atoms.Locations, float64(species+1))
	}
	atoms.Jumps = w.appendValues(atoms.Jumps, w.unseen.LogAtoms)
	for range len(w.unseen.LogAtoms) / dim {
		atoms.Locations = append(atoms.Locations, w.random.Uniform())
	}
	if !s.unseen.DropRest {
		atoms.Remainder = w.appendValues(atoms.Remainder[:0], w.unseen.LogRest)
	}
	return nil
}

// Sample returns n draws.
func (s *AtomSampler) Sample(ctx context.Context, n int) ([]sim.Atoms, error) {
	if float64(n)*(s.schedule.Jumps+1)*float64(len(s.observations)+1) > sim.MaxHeld {
		return nil, fmt.Errorf("%d draws have about %.3g atoms, more than the %d numbers that a sample may hold: stream them",
			n, float64(n)*s.schedule.Jumps, sim.MaxHeld)
	}
	all := make([]sim.Atoms, max(n, 0))
	err := s.schedule.Run(ctx, n, func() stream.Worker {
		w := s.newDrawer()
		return func(source rand.Source, first, count int) func() error {
			w.random.Seed(source)
			var err error
			for k := first; k < first+count && err == nil; k++ {
				err = s.draw(w, &all[k])
			}
			return func() error { return err }
		}
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Stream writes the same n draws as Sample to w, in the rows of sim.AtomSampler.Stream.
func (s *AtomSampler) Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error {
	return s.schedule.Write(ctx, n, encode, w, func() stream.RowMaker {
		drawer := s.newDrawer()
		var atoms sim.Atoms
		return func(source rand.Source, first, count int, rows []float64) ([]float64, error) {
			drawer.random.Seed(source)
			for k := range count {
				if err := s.draw(drawer, &atoms); err != nil {
					return nil, err
				}
				rows = atoms.AppendRows(rows, first+k+1)
			}
			return rows, nil
		}
	})
}
