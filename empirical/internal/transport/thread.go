package transport

import "math"

// A thread lists the nodes of a tree in preorder, so that each subtree is one
// stretch, and holds a shift for each node. The list is cut into runs that share
// an offset: shifting a subtree then takes a step for each run, not each node.
type thread struct {
	next, prev []int32
	places     []place
	runs       []run
	offsets    []float64 // of each run
	steps      int       // runs passed since the last regroup
}

type place struct {
	shift float64 // apart from the run's offset
	run   int32
}

type run struct{ size, last, next int32 }

// newThread returns a ring of n nodes in order, each a run of its own.
func newThread(n int32) thread {
	t := thread{next: make([]int32, n), prev: make([]int32, n), places: make([]place, n), runs: make([]run, n), offsets: make([]float64, n)}
	for k := range n {
		t.places[k].run, t.runs[k] = k, run{size: 1, last: k}
	}
	for k := range n {
		t.link(k, (k+1)%n)
	}
	return t
}

func (t *thread) shift(k int32) float64 {
	p := &t.places[k]
	return p.shift + t.offsets[p.run]
}

func (t *thread) clearShifts() {
	clear(t.offsets)
	for k := range t.places {
		t.places[k].shift = 0
	}
}

// link puts second, which starts a run, after first, which ends one.
func (t *thread) link(first, second int32) {
	t.next[first], t.prev[second] = second, first
	t.runs[t.places[first].run].next = t.places[second].run
}

// cutAfter makes k the last node of its run.
func (t *thread) cutAfter(k int32) {
	r := t.places[k].run
	old := t.runs[r]
	if old.last == k {
		return
	}
	id, size := int32(len(t.runs)), int32(0)
	for node := k; node != old.last; size++ {
		node = t.next[node]
		t.places[node].run = id
	}
	t.runs[r] = run{old.size - size, k, id}
	t.runs, t.offsets = append(t.runs, run{size, old.last, old.next}), append(t.offsets, t.offsets[r])
}

// move shifts the count nodes that start at k, cuts the list at both ends of
// them, and returns the last.
func (t *thread) move(k, count int32, by float64) (last int32) {
	last = t.prev[k]
	t.cutAfter(last)
	runs, offsets, r := t.runs, t.offsets, t.places[k].run
	steps := 0
	for count >= runs[r].size {
		offsets[r] += by
		count, last, r = count-runs[r].size, runs[r].last, runs[r].next
		steps++
	}
	t.steps += steps
	if count == 0 {
		return last
	}
	id, before := int32(len(runs)), last
	for range count {
		last = t.next[last]
		t.places[last].run = id
	}
	runs[r].size -= count
	runs[t.places[before].run].next = id
	t.runs, t.offsets = append(runs, run{count, last, r}), append(offsets, offsets[r]+by)
	return last
}

// regroup merges the runs again once they have cost more time than that takes.
func (t *thread) regroup() {
	n := len(t.next)
	if t.steps < 4*n {
		return
	}
	length := int32(math.Sqrt(float64(n))) + 1
	t.runs, t.steps = t.runs[:0], 0
	for k, left := int32(n-1), int32(n); left > 0; {
		id := int32(len(t.runs))
		r := run{size: min(length, left), next: id + 1}
		for range r.size {
			t.places[k] = place{t.shift(k), id}
			r.last, k = k, t.next[k]
		}
		t.runs, left = append(t.runs, r), left-r.size
	}
	t.runs[len(t.runs)-1].next = 0
	t.offsets = t.offsets[:len(t.runs)]
	clear(t.offsets)
}
