package sim

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// An atomMaker makes one worker's draws of an AtomSampler: it draws the jumps in logarithms,
// sorts them by size, normalizes them and gives them locations.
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

// A maker makes one worker's draws of an AtomSampler, in blocks that each start with a seed.
type maker interface {
	seed(source rand.Source)
	draw(atoms *Atoms) error
}

func (m *atomMaker) seed(source rand.Source) { m.drawer.seed(source) }

func (s *AtomSampler) newMaker() maker {
	if sticks, ok := s.set.cut.(*sticksCut); ok {
		return s.newStickMaker(sticks)
	}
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
	d.drawFactors(m.set.series.Factor)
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
