package transport

import (
	"math"
	"slices"
)

// A search is Dijkstra's algorithm from a free source to a free sink. It stays
// within a region, a range of sinks, so that searches in other regions can run
// beside it.
//
// Most sinks that a search reaches are never settled, or only by a shorter path.
// So only those within a threshold distance go into the heap; the rest wait in reached.
type search struct {
	*matching
	low, high int   // the region
	atBorder  bool  // the search came to its border
	nearest   label // the nearest free sink, as far as is known

	level     []int32  // sinks as near as the last one settled
	frontier  frontier // sinks within the threshold
	threshold float64
	reached   []int32
	closed    int // the sinks in reached[:closed] are settled
	settled   []label
	shorter   []label // room for relax
	fetched   float64 // keeps the compiler from dropping the reads in fetch

	steps int      // sinks settled, over all searches
	_     [64]byte // keeps workers off each other's cache lines
}

// match tries to give source i a sink, and settles about budget sinks at most.
func (s *search) match(i int32, budget int) {
	s.begin()
	if s.relax(i, 0, math.Inf(-1)) && s.explore(budget) {
		s.augment(s.nearest.node)
	}
	s.end()
}

func (s *search) begin() {
	s.level, s.frontier, s.reached, s.settled = s.level[:0], s.frontier[:0], s.reached[:0], s.settled[:0]
	s.atBorder, s.closed = false, 0
	s.nearest, s.threshold = label{math.Inf(1), -1}, math.Inf(-1)
}

// end makes the paths to the settled sinks tight. That is progress even if the
// search gave up.
func (s *search) end() {
	radius := s.nearest.distance
	if s.nearest.node < 0 && len(s.settled) > 0 {
		radius = s.settled[len(s.settled)-1].distance
	}
	for _, r := range s.settled {
		s.sinks[r.node].price += radius - r.distance
	}
	for _, j := range s.reached {
		s.sinks[j].distance = math.Inf(1)
	}
	s.steps += len(s.settled)
}

// explore settles sinks until it comes to a free one, and reports whether it did.
func (s *search) explore(budget int) bool {
	at := math.Inf(-1)
	for head := 0; at < s.nearest.distance; {
		var j int32
		switch {
		case head < len(s.level):
			j, head = s.level[head], head+1
		case len(s.frontier) > 0 && s.frontier[0].distance < s.nearest.distance:
			r := s.frontier.pop()
			j, at = r.node, r.distance
		case s.widen():
			continue
		default:
			return s.nearest.node >= 0
		}
		t := &s.sinks[j]
		if t.isSettled() {
			continue
		}
		d := t.distance
		s.settled, t.distance = append(s.settled, label{d, j}), math.Inf(-1)
		// Tight arcs miss zero by rounding, and should not go through the heap.
		tied := at + 0x1p-50*(math.Abs(at)+math.Abs(t.price))
		if len(s.settled) > budget || !s.relax(t.owner, d-t.held-t.price, tied) {
			s.nearest.node = -1
			return false
		}
	}
	return true
}

// relax follows the arcs of source i, whose slacks become distances on adding
// base. It reports false if one leaves the region.
func (s *search) relax(i int32, base, tied float64) bool {
	from, to := s.start[i], s.start[i+1]
	if int(to-from) > len(s.shorter) {
		s.shorter = make([]label, 2*(to-from)+8)
	}
	// No branch could predict which arcs shorten a path, so they are listed without one.
	slacks, region, low, shorter, count := s.slacks[from:to], s.sinks[s.low:s.high], s.low, s.shorter, 0
	nearest := s.nearest.distance
	for k, j := range s.to[from:to] {
		place := uint(int(j) - low)
		if place >= uint(len(region)) {
			s.atBorder = true
			return false
		}
		t := &region[place]
		d := base + slacks[k] + t.price
		shorter[count] = label{d, j}
		count += oneIf(d < t.distance) & oneIf(d < nearest)
	}
	reached := slices.Grow(s.reached, count)
	reached, size := reached[:len(reached)+count], len(reached)
	for _, r := range shorter[:count] {
		t := &s.sinks[r.node]
		reached[size] = r.node
		size += oneIf(t.distance > math.MaxFloat64)
		t.distance, t.via = r.distance, i
		switch {
		case t.owner < 0:
			if r.distance < s.nearest.distance {
				s.nearest = r
			}
		case r.distance <= tied:
			s.level = append(s.level, r.node)
			s.fetch(t.owner)
		case r.distance <= s.threshold:
			s.frontier.push(r)
			s.fetch(t.owner)
		}
	}
	s.reached = reached[:size]
	return true
}

// fetch reads the ends of a source's arcs, so that they are in the cache when its sink
// is settled.
func (s *search) fetch(i int32) {
	from, last := s.start[i], s.start[i+1]-1
	s.fetched += s.slacks[from] + s.slacks[last] + float64(s.to[from])
}

// oneIf compiles without a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// widen moves the threshold out past about an eighth of the sinks that wait. It
// reports false if none of them is nearer than the free sink.
func (s *search) widen() bool {
	waiting := s.reached[s.closed:]
	closed := 0
	for k, j := range waiting {
		if s.sinks[j].isSettled() {
			waiting[k], waiting[closed] = waiting[closed], j
			closed++
		}
	}
	s.closed, waiting = s.closed+closed, waiting[closed:]
	s.frontier, s.threshold = s.frontier[:0], s.nearest.distance
	for k := 0; k < len(waiting); k += 1 + len(waiting)/8 {
		s.threshold = min(s.threshold, s.sinks[waiting[k]].distance)
	}
	for _, j := range waiting {
		if d := s.sinks[j].distance; d <= s.threshold && d < s.nearest.distance {
			s.frontier.push(label{d, j})
		}
	}
	return len(s.frontier) > 0
}

// augment flips the path that ends at the free sink j.
func (s *search) augment(j int32) {
	for j >= 0 {
		t := &s.sinks[j]
		k := s.start[t.via]
		for s.to[k] != j {
			k++
		}
		t.owner, t.held = t.via, s.slacks[k]
		j, s.partner[t.via] = s.partner[t.via], j
	}
}
