package transport

import (
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/radix"
	"github.com/crvsim/crvsim/internal/vec"
)

// An arrangement is a measure as the solver wants it: scaled, in spatial order,
// and with equal points merged. It remembers the way back.
type arrangement struct {
	measure
	source        *measure
	rows          []int32 // for each point, a row of source
	nextDuplicate []int32 // for each row of source, the next one that was merged with it, or -1
}

// findDuplicates links up the rows of m that hold the same point. It returns the
// first row of each chain and the mean number of copies that a row has, itself
// included.
func findDuplicates(m *measure) (rows, nextDuplicate []int32, copies float64) {
	hashes := make([]float64, m.len())
	for i := range hashes {
		var h uint64
		for _, x := range m.point(i) {
			h = (h ^ math.Float64bits(x+0)) * 0x9e3779b97f4a7c15
			h ^= h >> 29
		}
		hashes[i] = float64(h>>12 | 1<<52)
	}
	_, byHash := radix.Ranked(hashes)
	rows, nextDuplicate = make([]int32, 0, m.len()), make([]int32, m.len())
	var count float64
	for k, row := range byHash {
		nextDuplicate[row] = -1
		if k > 0 && hashes[row] == hashes[byHash[k-1]] && slices.Equal(m.point(int(row)), m.point(int(byHash[k-1]))) {
			nextDuplicate[byHash[k-1]] = row
			count++
		} else {
			rows, count = append(rows, row), 1
		}
		copies += 2*count - 1
	}
	return rows, nextDuplicate, copies / float64(m.len())
}

// arrange prepares both sides. Merging would turn an assignment problem into a
// general one, which is slower, so there a few duplicates are left as they are.
func arrange(ctx context.Context, a, b *measure, scale scaling, workers int) (sides [2]arrangement, assignment bool) {
	sides[0].source, sides[1].source = a, b
	var copies [2]float64
	blocks.Each(2, workers, func(_, k int) {
		s := &sides[k]
		s.rows, s.nextDuplicate, copies[k] = findDuplicates(s.source)
	})

	const fewCopies = 3
	assignment = a.masses == nil && b.masses == nil && a.len() == b.len() && max(copies[0], copies[1]) <= fewCopies
	blocks.Each(2, workers, func(_, k int) {
		s := &sides[k]
		if assignment {
			s.keepDuplicates()
		}
		s.gather(ctx, scaled(s.source.points, scale), !small(a.len(), b.len(), a.dim, assignment))
	})

	return sides, assignment
}

// keepDuplicates makes each row a point of its own.
func (s *arrangement) keepDuplicates() {
	s.rows, s.nextDuplicate = make([]int32, s.source.len()), make([]int32, s.source.len())
	for i := range s.rows {
		s.rows[i], s.nextDuplicate[i] = int32(i), -1
	}
}

// scaled returns the coordinates in the solver's unit, in which no two differ by more
// than 2^350. One that is far larger is thus the same in all points, and is dropped
// lest it overflow.
func scaled(points []float64, scale scaling) []float64 {
	out := make([]float64, len(points))
	for k, x := range points {
		x = scale.of(x)
		if math.Abs(x) < 0x1p410 {
			out[k] = x
		}
	}
	return out
}

// gather builds the measure from the rows of points, which stand for the source's, in
// spatial order if that is wanted.
func (s *arrangement) gather(ctx context.Context, points []float64, ordered bool) {
	all := measure{dim: s.source.dim, points: points}
	if ordered {
		spatialOrder(ctx, &all, s.rows)
	}
	s.measure = measure{dim: all.dim, points: make([]float64, 0, all.dim*len(s.rows)), masses: make([]mass, len(s.rows))}
	for i, row := range s.rows {
		s.points = append(s.points, all.point(int(row))...)
		for ; row >= 0; row = s.nextDuplicate[row] {
			s.masses[i] = s.masses[i].plus(s.source.mass(int(row)))
		}
	}
}

// potentialsByRow gives each row of the source the potential of its point.
func (s *arrangement) potentialsByRow(potentials []vec.Wide) []vec.Wide {
	out := make([]vec.Wide, len(s.nextDuplicate))
	for i, row := range s.rows {
		for ; row >= 0; row = s.nextDuplicate[row] {
			out[row] = potentials[i]
		}
	}
	return out
}

// restore turns moves between arranged points into moves between rows.
func restore(moves []move, a, b *arrangement) []move {
	return splitMoves(moves,
		allocator{slices.Clone(a.rows), a.source.allMasses(), func(row int32) int32 { return a.nextDuplicate[row] }},
		allocator{slices.Clone(b.rows), b.source.allMasses(), func(row int32) int32 { return b.nextDuplicate[row] }})
}

// An allocator hands out the mass of each group of points, one member after another.
type allocator struct {
	current []int32 // for each group
	left    []mass  // for each member
	next    func(member int32) int32
}

func (d allocator) take(group int32, w mass) {
	member := d.current[group]
	d.left[member] = d.left[member].minus(w)
	if d.left[member].isZero() {
		d.current[group] = d.next(member)
	}
}

// splitMoves turns a plan between groups into one between their members.
func splitMoves(moves []move, from, to allocator) []move {
	out := make([]move, 0, len(moves)+len(from.left)-len(from.current)+len(to.left)-len(to.current))
	for _, m := range moves {
		for !m.mass.isZero() {
			i, j := from.current[m.from], to.current[m.to]
			w := lesser(m.mass, lesser(from.left[i], to.left[j]))
			out = append(out, move{i, j, w})
			from.take(m.from, w)
			to.take(m.to, w)
			m.mass = m.mass.minus(w)
		}
	}
	return out
}
