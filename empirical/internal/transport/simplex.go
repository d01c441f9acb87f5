package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// simplex improves the level's plan until it is optimal.
func (l *level) simplex() error { return l.rounds(l.open()) }

// rounds improves a basis. Each round pivots on a pool of arcs, then adds to
// the pool the arcs that pricing finds.
func (l *level) rounds(t *basis) error {
	const (
		maxRounds  = 500
		maxStalled = 20 // rounds that lower neither the cost nor the excess: rounding has taken over
	)
	n, m := int32(l.a.len()), int32(l.b.len())
	lowest, tightest := math.Inf(1), math.Inf(1)
	for round, stalled := 0, 0; round < maxRounds && stalled < maxStalled; round++ {
		l.descend(t, l.pool, l.Workers)
		l.settle(t)
		violated, err := l.check(round)
		if err != nil || l.solved(len(violated)) {
			return err
		}
		stalled++
		if l.cost.Float() < lowest || l.excess < tightest {
			lowest, tightest, stalled = min(lowest, l.cost.Float()), min(tightest, l.excess), 0
		}
		// Many sources may all want the same few sinks, so ask the sinks too.
		if len(violated) > int(n+m)/16 {
			back, err := l.price(request{&l.b, &l.a, l.arcsPerPoint(round) - 4, 0, l.tolerance}, l.violatedIn)
			if err != nil {
				return err
			}
			violated = append(violated, reversed(slices.Concat(back...))...)
		}
		for _, p := range violated {
			l.pool = append(l.pool, arc{from: p.from, to: n + p.to})
		}
		l.updateSlacks()
		l.collectGarbage()
	}
	return nil
}

// open returns the settled basis of the level's plan, and moves its other arcs to the pool.
// On the way it takes the cheap steps toward the optimum that the level allows.
func (l *level) open() *basis {
	n, m := int32(l.a.len()), int32(l.b.len())
	listed := len(l.arcs.to) > 0
	var ranked []arc
	if listed && l.a.sparse() && l.b.sparse() {
		ranked = l.smoothStart()
	}
	l.collectGarbage()
	t := new(basis)
	t.build(n, m, l.moves)
	switch {
	case ranked != nil:
		l.pool = ranked
	case listed:
		for size := int32(smallestPiece); 8*size < n+m; size *= 8 {
			l.settle(t)
			l.improvePieces(t, size)
			l.collectGarbage()
		}
		l.pool = l.arcs.asNodes()
	}
	l.arcs = graph{}
	l.pool = slices.DeleteFunc(l.pool, func(a arc) bool { return t.joins(a.from, a.to) })
	l.collectGarbage()
	l.settle(t)
	l.updateSlacks()
	// The likeliest arcs alone leave little room for pivots that are later undone.
	for size := int(n+m) * 3 / 2; ranked != nil && 2*size < len(l.pool); size *= 3 {
		l.descend(t, l.pool[:size], l.Workers)
	}
	return t
}

// settle reads the plan off the tree, computes the potentials afresh from its
// arcs, and starts a new round from them.
func (l *level) settle(t *basis) {
	n, u, v := t.sources, l.a.potentials, l.b.potentials
	l.moves, l.cost = l.moves[:0], vec.Wide{}
	t.topDown(func(k int32) {
		if t.nodes[k].parent == t.root {
			return
		}
		m, moves := t.moveOf(k)
		cost := l.arcCost(m.from, m.to)
		if k < n {
			u[m.from] = v[m.to].From(cost).Tidy()
		} else {
			v[m.to] = u[m.from].From(cost).Tidy()
		}
		if moves {
			l.record(m, cost)
		}
	})
	l.setTolerance()
	t.clearShifts()
}

// updateSlacks computes the slacks of the pool from the settled potentials.
func (l *level) updateSlacks() {
	n, pool := int32(l.a.len()), l.pool
	l.inParallel(len(pool), len(pool), func(k int) { pool[k].slack = l.slack(pool[k].from, pool[k].to-n) })
}
