package transport

import (
	"math"
	"slices"
)

// A basis is the spanning tree of the network simplex. Its nodes are the
// sources, then the sinks, then an artificial root. Mass flows up the tree from
// a source to its parent, and down to a sink from its parent.
//
// The tree is kept strongly feasible (Cunningham): only sources hang by an arc
// with no flow. That rules out cycling.
//
// A node's shift is the rise of a source's potential, or the fall of a sink's,
// since the start of the round.
type basis struct {
	thread
	sources, root int32
	nodes         []treeNode
	up, down      []int32 // the two halves of the last cycle
}

type treeNode struct {
	parent, size int32 // size counts the subtree
	flow         mass  // on the arc to the parent
}

// An arc joins a source to a sink, both as nodes. Its slack is that at the start
// of the round.
type arc struct {
	from, to int32
	slack    float64
}

// newBasis returns the tree of a plan, which must have no cycle, between n
// sources and m sinks. Each connected part hangs from the root by a source.
func newBasis(n, m int32, plan []move) *basis {
	t := &basis{thread: newThread(n + m + 1), sources: n, root: n + m, nodes: make([]treeNode, n+m+1)}
	// The ends of move k are numbered 2k and 2k+1, and listed for each node.
	first, next := slices.Repeat([]int32{-1}, int(n+m)), make([]int32, 2*len(plan))
	for k, mv := range plan {
		for end, node := range [2]int32{mv.from, n + mv.to} {
			first[node], next[2*k+end] = int32(2*k+end), first[node]
		}
	}
	tail := t.root
	visit := func(k, parent int32, flow mass) {
		t.nodes[k] = treeNode{parent, 1, flow}
		t.link(tail, k)
		tail = k
	}
	t.nodes[t.root] = treeNode{parent: -1, size: 1}
	for top := range n {
		if t.nodes[top].size > 0 {
			continue
		}
		visit(top, t.root, mass{})
		for k := top; k != t.root; {
			end, parent := first[k], t.nodes[k].parent
			if end < 0 {
				t.nodes[parent].size += t.nodes[k].size
				k = parent
				continue
			}
			first[k] = next[end]
			mv := plan[end/2]
			if other := mv.from + n + mv.to - k; other != parent {
				visit(other, k, mv.mass)
				k = other
			}
		}
	}
	t.link(tail, t.root)
	return t
}

// pivot brings in an arc of negative slack and puts in its place the arc that
// leaves. If that is an arc of the root, which never returns, a stays as it is.
func (t *basis) pivot(a *arc, slack float64) {
	down, up := t.cycle(a.from, a.to)
	// The flow falls at every second arc of each half. Of those that reach zero,
	// the last one on the way from the apex round the cycle leaves.
	flow, cut, onDown := mass{hi: math.MaxInt64}, 0, true
	for k := 0; k < len(down); k += 2 {
		if f := t.nodes[down[k]].flow; f.less(flow) {
			flow, cut = f, k
		}
	}
	for k := 0; k < len(up); k += 2 {
		if f := t.nodes[up[k]].flow; !flow.less(f) {
			flow, cut, onDown = f, k, false
		}
	}
	if !flow.isZero() {
		t.push(down, flow)
		t.push(up, flow)
	}
	inner, outer, anchor := down, up, a.to
	if !onDown {
		inner, outer, anchor, slack = up, down, a.from, -slack
	}
	out := inner[cut]
	parent, size := t.nodes[out].parent, t.nodes[out].size
	for _, k := range inner[cut+1:] {
		t.nodes[k].size -= size
	}
	for _, k := range outer {
		t.nodes[k].size += size
	}
	if parent != t.root {
		from, to := min(out, parent), max(out, parent)
		*a = arc{from, to, t.shift(from) - t.shift(to)}
	}
	t.rehang(inner[:cut+1], anchor, flow, slack)
	t.regroup()
}

// cycle returns the paths from i and from j up to, but without, their apex.
func (t *basis) cycle(i, j int32) (down, up []int32) {
	nodes := t.nodes
	down, up = t.down[:0], t.up[:0]
	for i != j {
		if nodes[i].size < nodes[j].size {
			down, i = append(down, i), nodes[i].parent
		} else {
			up, j = append(up, j), nodes[j].parent
		}
	}
	t.down, t.up = down, up
	return down, up
}

// push sends flow round one half of a cycle.
func (t *basis) push(path []int32, flow mass) {
	change, other := mass{}.minus(flow), flow
	for _, k := range path {
		t.nodes[k].flow = t.nodes[k].flow.plus(change)
		change, other = other, change
	}
}

// rehang cuts off the subtree at the last node of stem, hangs it from anchor by
// the first, and shifts it.
func (t *basis) rehang(stem []int32, anchor int32, flow mass, by float64) {
	total := t.nodes[stem[len(stem)-1]].size
	parent, below, tail := anchor, int32(0), int32(-1)
	for _, k := range stem {
		// Take out of the thread what is left of k's subtree, and append it.
		old, before := t.nodes[k], t.prev[k]
		last := t.move(k, old.size-below, by)
		t.link(before, t.next[last])
		if tail >= 0 {
			t.link(tail, k)
		}
		t.nodes[k] = treeNode{parent, total - below, flow}
		parent, below, flow, tail = k, old.size, old.flow, last
	}
	t.cutAfter(anchor)
	t.link(tail, t.next[anchor])
	t.link(anchor, stem[0])
}
