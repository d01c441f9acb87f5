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
	tour
	sources, root int32
	nodes         []treeNode
	flows         []mass                 // on each node's arc to its parent
	arcs          []int32                // that arc's stop on the way to its source; the way back is the next number
	up, down      []int32                // the two halves of the last cycle
	shortLists    [32 / shortShift][]arc // room for a descent
	clock         int32                  // the last mark
}

type treeNode struct {
	parent int32 // the root is its own
	mark   int32 // of the last half of a cycle that came by
}

// An arc joins a source to a sink, both as nodes. Its slack is that at the start
// of the round.
type arc struct {
	from, to int32
	slack    float64
}

// build makes t the tree of a plan, which must have no cycle, between n sources and
// m sinks. Each connected part hangs from the root by a source.
func (t *basis) build(n, m int32, plan []move) {
	root := n + m
	t.sources, t.root, t.clock = n, root, 0
	t.nodes = filled(t.nodes, root+1, treeNode{parent: -1})
	t.flows = filled(t.flows, root, mass{})
	t.arcs = filled(t.arcs, root, 0)
	stops, room := t.restart(3*root + 1)
	// The ends of move k are numbered 2k and 2k+1, and listed for each node.
	first, next := room[:root], room[root:]
	for k, mv := range plan {
		for end, node := range [2]int32{mv.from, n + mv.to} {
			first[node], next[2*k+end] = int32(2*k+end), first[node]
		}
	}
	stops = append(stops, root)
	visit := func(k, parent int32, flow mass) {
		t.nodes[k].parent, t.flows[k], t.arcs[k] = parent, flow, root+1+2*k
		in, _ := t.stopsOf(k)
		stops = append(stops, in, k)
	}
	t.nodes[root].parent = root
	for top := range n {
		if t.nodes[top].parent >= 0 {
			continue
		}
		visit(top, root, mass{})
		for k := top; k != root; {
			end, parent := first[k], t.nodes[k].parent
			if end < 0 {
				_, out := t.stopsOf(k)
				stops, k = append(stops, out), parent
				continue
			}
			first[k] = next[end]
			mv := &plan[end/2]
			if other := mv.from + n + mv.to - k; other != parent {
				visit(other, k, mv.mass)
				k = other
			}
		}
	}
	t.divide()
}

// filled returns n copies of x, in room if it is large enough.
func filled[T any](room []T, n int32, x T) []T {
	room = slices.Grow(room[:0], int(n))[:n]
	for k := range room {
		room[k] = x
	}
	return room
}

// stopsOf returns the stops at which the tour enters and leaves the subtree at k.
func (t *basis) stopsOf(k int32) (in, out int32) {
	if k < t.sources {
		return t.arcs[k], t.arcs[k] + 1
	}
	return t.arcs[k] + 1, t.arcs[k]
}

// joins reports whether the tree has the arc between two nodes.
func (t *basis) joins(i, j int32) bool { return t.nodes[i].parent == j || t.nodes[j].parent == i }

// moveOf returns the move along k's arc to its parent, and whether it has any mass.
func (t *basis) moveOf(k int32) (move, bool) {
	parent := t.nodes[k].parent
	return move{min(k, parent), max(k, parent) - t.sources, t.flows[k]}, !t.flows[k].isZero()
}

// topDown shows visit each node but the root, after its parent. It also turns back
// the clock, which a round of pivots cannot make overflow.
func (t *basis) topDown(visit func(k int32)) {
	const done = 1
	for k := range t.nodes {
		t.nodes[k].mark = 0
	}
	t.clock = done
	path := t.up
	t.nodes[t.root].mark = done
	for k := range t.root {
		for path = path[:0]; t.nodes[k].mark != done; k = t.nodes[k].parent {
			path, t.nodes[k].mark = append(path, k), done
		}
		for _, k := range slices.Backward(path) {
			visit(k)
		}
	}
}

// pivot brings in an arc of negative slack and puts in its place the arc that
// leaves. If that is an arc of the root, which never returns, a stays as it is.
func (t *basis) pivot(a *arc, slack float64) {
	down, up := t.cycle(a.from, a.to)
	// The flow falls at every second arc of each half. Of those that reach zero,
	// the last one on the way from the apex round the cycle leaves.
	flows, flow, cut, onDown := t.flows, mass{hi: math.MaxInt64}, 0, true
	for k := 0; k < len(down); k += 2 {
		if f := flows[down[k]]; f.less(flow) {
			flow, cut = f, k
		}
	}
	for k := 0; k < len(up); k += 2 {
		if f := flows[up[k]]; !flow.less(f) {
			flow, cut, onDown = f, k, false
		}
	}
	if !flow.isZero() {
		t.push(down, flow)
		t.push(up, flow)
	}
	stem, anchor := down, a.to
	if !onDown {
		stem, anchor, slack = up, a.from, -slack
	}
	if out, parent := stem[cut], t.nodes[stem[cut]].parent; parent != t.root {
		from, to := min(out, parent), max(out, parent)
		*a = arc{from, to, t.shift(from) - t.shift(to)}
	}
	t.reattach(stem[:cut+1], anchor, flow, slack)
}

// cycle returns the paths from i and from j up to, but without, their apex. The two
// climb in step until one meets the other's marks.
func (t *basis) cycle(i, j int32) (down, up []int32) {
	t.clock += 2
	nodes, byDown, byUp := t.nodes, t.clock-1, t.clock
	down, up = t.down[:0], t.up[:0]
	for {
		node := &nodes[i]
		if node.mark == byUp {
			up = up[:slices.Index(up, i)]
			break
		}
		down, node.mark, i = append(down, i), byDown, node.parent
		node = &nodes[j]
		if node.mark == byDown {
			down = down[:slices.Index(down, j)]
			break
		}
		up, node.mark, j = append(up, j), byUp, node.parent
	}
	t.down, t.up = down, up
	return down, up
}

// push sends flow round one half of a cycle.
func (t *basis) push(path []int32, flow mass) {
	flows := t.flows
	for ; len(path) >= 2; path = path[2:] {
		falls, rises := &flows[path[0]], &flows[path[1]]
		*falls, *rises = falls.minus(flow), rises.plus(flow)
	}
	if len(path) == 1 {
		flows[path[0]] = flows[path[0]].minus(flow)
	}
}

// reattach cuts off the subtree at the last node of stem, hangs it from anchor by
// the first, and shifts it.
func (t *basis) reattach(stem []int32, anchor int32, flow mass, by float64) {
	nodes, flows, arcs := t.nodes, t.flows, t.arcs
	in, out := t.stopsOf(stem[len(stem)-1])
	parent, stop := anchor, min(in, out)
	for _, k := range stem {
		nodes[k].parent, parent = parent, k
		flows[k], flow = flow, flows[k]
		arcs[k], stop = stop, arcs[k]
	}
	newIn, newOut := t.stopsOf(stem[0])
	t.move(in, out, newIn, newOut, stem[0], anchor, by)
}
