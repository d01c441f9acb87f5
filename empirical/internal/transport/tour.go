package transport

import "math"

// A tour holds a shift for each node of a tree, and moves and shifts whole subtrees
// in a time near the square root of the number of nodes.
//
// It is an Euler tour of the tree: a ring whose stops are each node once and each arc
// once in either direction. A subtree is the stretch between the two stops of its
// arc, and hanging it by another of its nodes only rotates that stretch. The ring is
// cut into runs of stops that share an offset.
type tour struct {
	states  []stopState // of each stop; the nodes come first
	offsets []float64   // of each run
	runs    []run
	stops   []int32 // each run's stops lie together here, in order
	spare   []int32 // room for the next stops
	steps   int     // the work on runs since the last regroup
}

// A stopState is what the tour knows of one stop.
type stopState struct {
	shift      float64 // apart from the run's offset
	run, place int32   // the place is in stops
}

// A run is stops[from:to].
type run struct{ from, to, next, prev int32 }

// restart makes room for n stops, which the caller appends to stops in order before it
// calls divide. Until then it may use spare, which holds -1 for each.
func (t *tour) restart(n int32) (stops, spare []int32) {
	t.states = filled(t.states, n, stopState{})
	t.offsets = filled(t.offsets, 1, 0)
	t.stops = filled(t.stops, n, 0)
	t.spare = filled(t.spare, n, -1)
	return t.stops[:0], t.spare
}

// divide cuts the stops into equal runs with no offset.
func (t *tour) divide() {
	n, states, offsets := int32(len(t.stops)), t.states, t.offsets
	length := int32(1.5*math.Sqrt(float64(n))) + 1
	count := (n-1)/length + 1
	t.runs, t.steps = t.runs[:0], 0
	for r := range count {
		from, to := r*length, min((r+1)*length, n)
		t.runs = append(t.runs, run{from, to, (r + 1) % count, (r + count - 1) % count})
		for k, stop := range t.stops[from:to] {
			m := &states[stop]
			*m = stopState{m.shift + offsets[m.run], r, from + int32(k)}
		}
	}
	t.offsets = append(offsets[:0], make([]float64, count)...)
}

// regroup merges the runs again once they have cost more time than that takes.
func (t *tour) regroup() {
	if t.steps < 2*len(t.stops) {
		return
	}
	for r, done := t.states[0].run, 0; done < len(t.stops); r = t.runs[r].next {
		done += copy(t.spare[done:], t.stops[t.runs[r].from:t.runs[r].to])
	}
	t.stops, t.spare = t.spare, t.stops
	t.divide()
}

func (t *tour) shift(node int32) float64 { return t.states[node].shift + t.offsets[t.states[node].run] }

func (t *tour) clearShifts() {
	clear(t.offsets)
	for k := range t.states {
		t.states[k].shift = 0
	}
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
	states := t.states
	for _, stop := range t.stops[part.from:part.to] {
		states[stop].run = id
	}
}

// cutAfter makes a stop the last of its run.
func (t *tour) cutAfter(stop int32) { t.cut(t.states[stop].run, t.states[stop].place+1) }

// isolate gives a stop a run of its own.
func (t *tour) isolate(stop int32) {
	t.cutAfter(stop)
	t.cut(t.states[stop].run, t.states[stop].place)
}

// move takes the subtree between the stops in and out, shifts it, and hangs it by
// its node top from the node anchor. The new arc's stops, newIn and newOut, are the
// same two in either order.
func (t *tour) move(in, out, newIn, newOut, top, anchor int32, by float64) {
	t.isolate(in)
	t.isolate(out)
	t.cutAfter(top)
	t.cutAfter(anchor)
	runs, states := t.runs, t.states
	first, last := runs[states[in].run].next, runs[states[out].run].prev
	t.steps += 8 + t.raise(first, last, by)
	t.link(runs[states[in].run].prev, runs[states[out].run].next)
	t.link(last, first)
	afterTop, afterAnchor := runs[states[top].run].next, runs[states[anchor].run].next
	t.link(states[anchor].run, states[newIn].run)
	t.link(states[newIn].run, afterTop)
	t.link(states[top].run, states[newOut].run)
	t.link(states[newOut].run, afterAnchor)
	t.regroup()
}

// raise shifts the runs from first to last, and returns about half their number. It
// works from both ends, as each step must wait for the one before it.
func (t *tour) raise(first, last int32, by float64) (steps int) {
	runs, offsets := t.runs, t.offsets
	for ; first != last; steps++ {
		offsets[first] += by
		first = runs[first].next
		if first == last {
			break
		}
		offsets[last] += by
		last = runs[last].prev
	}
	offsets[last] += by
	return steps
}
