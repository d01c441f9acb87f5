package transport

import (
	"cmp"
	"slices"
)

// guess solves the problem between centroids of neighbouring pairs of points,
// and takes potentials and a plan from that. It returns arcs that can carry all
// the mass.
func (l *level) guess(goal float64) ([]pair, error) {
	n, m := l.a.len(), l.b.len()
	// A side that is much the smaller waits for the other to shrink.
	shiftA, shiftB := min(2*n/(m+1), 1), min(2*m/(n+1), 1)
	countA, countB := blockCount(n, shiftA), blockCount(m, shiftB)
	if l.assignment {
		countA, countB = n/2, m/2 // leaving out a last point that has no mate keeps the masses equal
	}
	coarse, err := l.solve(l.a.coarsen(shiftA, countA), l.b.coarsen(shiftB, countB), 0.4*goal)
	if err != nil {
		return nil, err
	}
	coarse.arcs, coarse.pool = graph{}, nil // make room
	coarse.setBarycentres()
	l.a.inherit(&coarse.a, shiftA)
	l.b.inherit(&coarse.b, shiftB)
	l.tolerance = coarse.tolerance
	if shiftB > 0 {
		// A centroid had about two partners, so each of its points is fitted to its second best.
		if _, err := l.fit(&l.b, &coarse.a, 2, 1); err != nil {
			return nil, err
		}
	}
	pairs := make([]pair, 0, len(coarse.moves)<<(shiftA+shiftB))
	if l.assignment {
		for _, mv := range coarse.moves {
			pairs = append(pairs, pair{2 * mv.from, 2 * mv.to}, pair{2*mv.from + 1, 2*mv.to + 1})
		}
		return everyPair(pairs, 2*countA, n, 2*countB, m), nil
	}
	for _, mv := range coarse.moves {
		fromA, toA := block(n, shiftA, int(mv.from))
		fromB, toB := block(m, shiftB, int(mv.to))
		pairs = everyPair(pairs, fromA, toA, fromB, toB)
	}
	l.moves = coarse.moves
	if shiftA > 0 {
		l.moves = l.metric.refine(l.moves, l.a.measure, coarse.b.measure)
	}
	if shiftB > 0 {
		l.moves = flipped(l.metric.refine(flipped(l.moves), l.b.measure, l.a.measure))
	}
	return pairs, nil
}

// everyPair appends all the arcs between two ranges of points.
func everyPair(pairs []pair, fromA, toA, fromB, toB int) []pair {
	for i := fromA; i < toA; i++ {
		for j := fromB; j < toB; j++ {
			pairs = append(pairs, pair{int32(i), int32(j)})
		}
	}
	return pairs
}

// flipped swaps the ends of each move, in place.
func flipped(moves []move) []move {
	for k, m := range moves {
		moves[k] = move{m.to, m.from, m.mass}
	}
	return moves
}

// refine shares the moves of each centroid between its two points in from, as
// cheaply as can be: the first point takes those on which it saves most. The two
// share one move at most, so a plan with no cycle gains none.
func (c *metric) refine(moves []move, from, to *measure) []move {
	extra := func(m move) float64 {
		y, first := to.point(int(m.to)), 2*int(m.from)
		return c.cost(from.point(first), y) - c.cost(from.point(min(first+1, from.len()-1)), y)
	}
	slices.SortFunc(moves, func(x, y move) int {
		if x.from != y.from {
			return cmp.Compare(x.from, y.from)
		}
		return cmp.Compare(extra(x), extra(y))
	})
	return splitMoves(moves, blockAllocator(from, 1), blockAllocator(to, 0))
}

// blockAllocator allocates from the blocks of 2^shift points of m.
func blockAllocator(m *measure, shift int) allocator {
	current := make([]int32, blockCount(m.len(), shift))
	for k := range current {
		current[k] = int32(k << shift)
	}
	return allocator{current, m.allMasses(), func(i int32) int32 { return i + 1 }}
}
