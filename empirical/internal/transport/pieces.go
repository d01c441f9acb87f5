package transport

import (
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

// Most pivots of a large level are local, yet each costs more the larger the tree
// is. So the tree is first cut into pieces, and each piece is improved by the arcs
// within it, on its own core and in its cache. The arcs between pieces keep their
// flow, so the result is again a plan with no cycle.

// smallestPiece is the number of nodes in the first pieces.
const smallestPiece = 2048

// A partition cuts a basis into subtrees.
type partition struct {
	pieces [][]int32 // the nodes of each, in increasing order
	places []place   // of each node
}

type place struct{ piece, index int32 }

// partition makes pieces of at least size nodes, and seldom many more. Whatever is
// left at the root is gathered into pieces too.
func (t *basis) partition(size int32) partition {
	order := make([]int32, 0, t.root)
	t.topDown(func(k int32) { order = append(order, k) })
	below := make([]int32, t.root+1) // the nodes in and under each that have no piece of their own
	for _, k := range slices.Backward(order) {
		below[k]++
		if below[k] < size {
			below[t.nodes[k].parent] += below[k]
		}
	}
	p := partition{places: make([]place, t.root)}
	var gathering, gathered int32 = 0, size
	for _, k := range order {
		switch parent, at := t.nodes[k].parent, &p.places[k]; {
		case below[k] >= size:
			at.piece = int32(len(p.pieces))
			p.pieces = append(p.pieces, make([]int32, 0, below[k]))
		case parent != t.root:
			at.piece = p.places[parent].piece
		default:
			if gathered >= size {
				gathering, gathered = int32(len(p.pieces)), 0
				p.pieces = append(p.pieces, nil)
			}
			at.piece, gathered = gathering, gathered+below[k]
		}
	}
	for k := range t.root {
		at := &p.places[k]
		at.index = int32(len(p.pieces[at.piece]))
		p.pieces[at.piece] = append(p.pieces[at.piece], k)
	}
	return p
}

// A workspace is the memory in which one worker improves its pieces.
type workspace struct {
	basis
	pool []arc
}

// improvePieces gives t and the level a better plan. The arcs of t must be tight.
func (l *level) improvePieces(t *basis, size int32) {
	p := t.partition(size)
	// A piece ends with at most a move for each of its nodes.
	l.moves = filled(l.moves, t.root, move{})
	plans, rest := make([][]move, len(p.pieces)), l.moves
	for k, nodes := range p.pieces {
		plans[k], rest = rest[:0:len(nodes)], rest[len(nodes):]
	}
	workspaces := make([]*workspace, l.Workers)
	blocks.Each(len(plans), l.Workers, func(worker, k int) {
		if workspaces[worker] == nil {
			workspaces[worker] = new(workspace)
		}
		l.improvePiece(t, p, int32(k), workspaces[worker], plans[k])
	})
	l.moves = slices.DeleteFunc(l.moves, func(m move) bool { return m.mass.isZero() })
	t.build(t.sources, t.root-t.sources, l.moves)
}

// improvePiece appends to plan, which has room, the moves by which the nodes of a piece
// then hang.
func (l *level) improvePiece(t *basis, p partition, piece int32, w *workspace, plan []move) {
	nodes, n := p.pieces[piece], t.sources
	count, _ := slices.BinarySearch(nodes, n)
	sources, inner := int32(count), plan
	var outer []move
	for _, k := range nodes {
		switch m, moves := t.moveOf(k); {
		case !moves:
		case p.places[t.nodes[k].parent].piece == piece:
			inner = append(inner, move{p.places[m.from].index, p.places[n+m.to].index - sources, m.mass})
		default:
			outer = append(outer, m)
		}
	}
	w.build(sources, int32(len(nodes))-sources, inner)
	clear(inner)
	arcs := 0
	for _, i := range nodes[:sources] {
		arcs += len(l.arcs.of(i))
	}
	w.pool = slices.Grow(w.pool[:0], arcs)
	for index, i := range nodes[:sources] {
		for _, j := range l.arcs.of(i) {
			if at := p.places[n+j]; at.piece == piece && !t.joins(i, n+j) {
				w.pool = append(w.pool, arc{int32(index), at.index, l.slack(i, j)})
			}
		}
	}
	l.descend(&w.basis, w.pool, 1)
	plan = append(plan, outer...)
	for k := range w.root {
		if m, moves := w.moveOf(k); moves {
			plan = append(plan, move{nodes[m.from], nodes[sources+m.to] - n, m.mass})
		}
	}
}
