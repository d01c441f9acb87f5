package transport

import "math"

// A tour holds a shift for each node of a tree, and moves and shifts whole subtrees
// in a time near the square root of the number of nodes.
//
// It is the walk round the tree: a ring whose stops are each node once and each arc
// once in either direction. A subtree is the stretch between the two stops of its
// arc, and hanging it by another of its nodes only rotates that stretch. The ring is
// cut into runs of stops that share an offset.
type tour struct {
	shifts  []float64 // of each node, apart from its run's offset
	runOf   []int32   // of each stop; the nodes come first
	offsets []float64 // of each run
	runs    []run
	stops   []int32 // each run's stops lie together here, in order
	place   []int32 // of each stop in stops
	spare   []int32 // room for the next stops
	steps   int     // runs passed since the last regroup
}

// A run is stops[from:to].
type run struct{ from, to, next, prev int32 }

// newTour takes the stops in order.
func newTour(nodes int, stops []int32) tour {
	n := len(stops)
	t := tour{shifts: make([]float64, nodes), runOf: make([]int32, n), place: make([]int32, n), stops: stops, spare: make([]int32, n)}
	t.divide()
	return t
}

// divide cuts the stops into equal runs with no offset.
func (t *tour) divide() {
	n := int32(len(t.stops))
	length := int32(3*math.Sqrt(float64(n))) + 1
	count := (n-1)/length + 1
	t.runs, t.offsets, t.steps = t.runs[:0], t.offsets[:0], 0
	for r := range count {
		from, to := r*length, min((r+1)*length, n)
		t.runs, t.offsets = append(t.runs, run{from, to, (r + 1) % count, (r + count - 1) % count}), append(t.offsets, 0)
		for k, stop := range t.stops[from:to] {
			t.runOf[stop], t.place[stop] = r, from+int32(k)
		}
	}
}

// regroup merges the runs again once they have cost more time than that takes.
func (t *tour) regroup() {
	if t.steps < len(t.stops) {
		return
	}
	for k, r := range t.runOf[:len(t.shifts)] {
		t.shifts[k] += t.offsets[r]
	}
	for r, filled := t.runOf[0], 0; filled < len(t.stops); r = t.runs[r].next {
		filled += copy(t.spare[filled:], t.stops[t.runs[r].from:t.runs[r].to])
	}
	t.stops, t.spare = t.spare, t.stops
	t.divide()
}

func (t *tour) shift(node int32) float64 { return t.shifts[node] + t.offsets[t.runOf[node]] }

func (t *tour) clearShifts() {
	clear(t.offsets)
	clear(t.shifts)
}

func (t *tour) link(first, second int32) { t.runs[first].next, t.runs[second].prev = second, first }

// cut splits run r just before place at, if that is inside it. The shorter part
// becomes a new run.
func (t *tour) cut(r, at int32) {
	old := &t.runs[r]
	if at == old.from || at == old.to {
		return
	}
	id := int32(len(t.runs))
	var part run
	if at-old.from < old.to-at {
		part, old.from = run{old.from, at, r, old.prev}, at
	} else {
		part, old.to = run{at, old.to, old.next, r}, at
	}
	t.runs[part.prev].next, t.runs[part.next].prev = id, id
	t.runs, t.offsets = append(t.runs, part), append(t.offsets, t.offsets[r])
	runOf := t.runOf
	for _, stop := range t.stops[part.from:part.to] {
		runOf[stop] = id
	}
}

// cutAfter makes a stop the last of its run.
func (t *tour) cutAfter(stop int32) { t.cut(t.runOf[stop], t.place[stop]+1) }

// isolate gives a stop a run of its own.
func (t *tour) isolate(stop int32) {
	t.cutAfter(stop)
	t.cut(t.runOf[stop], t.place[stop])
}

// move takes the subtree between the stops in and out, shifts it, and hangs it by
// its node top from the node anchor. The new arc's stops, newIn and newOut, are the
// same two in either order.
func (t *tour) move(in, out, newIn, newOut, top, anchor int32, by float64) {
	t.isolate(in)
	t.isolate(out)
	t.cutAfter(top)
	t.cutAfter(anchor)
	runs, offsets, runOf, steps := t.runs, t.offsets, t.runOf, 8
	first, end := runs[runOf[in]].next, runOf[out]
	for r := first; r != end; r = runs[r].next {
		offsets[r] += by
		steps++
	}
	t.steps += steps
	t.link(runs[runOf[in]].prev, runs[end].next)
	t.link(runs[end].prev, first)
	afterTop, afterAnchor := runs[runOf[top]].next, runs[runOf[anchor]].next
	t.link(runOf[anchor], runOf[newIn])
	t.link(runOf[newIn], afterTop)
	t.link(runOf[top], runOf[newOut])
	t.link(runOf[newOut], afterAnchor)
	t.regroup()
}
