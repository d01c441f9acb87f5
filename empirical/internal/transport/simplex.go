package transport

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// simplex improves the level's plan until it is optimal. Each round pivots on a
// pool of arcs, then adds to the pool the arcs that pricing finds.
func (l *level) simplex() error {
	const (
		maxRounds  = 500
		maxStalled = 20 // rounds that lower neither the cost nor the excess: rounding has taken over
	)
	n, m := int32(l.a.len()), int32(l.b.len())
	t := newBasis(n, m, l.moves)
	pool := make([]arc, 0, len(l.arcs.to))
	for i := range n {
		for _, j := range l.arcs.to[l.arcs.start[i]:l.arcs.start[i+1]] {
			if t.nodes[i].parent != n+j && t.nodes[n+j].parent != i {
				pool = append(pool, arc{from: i, to: n + j})
			}
		}
	}
	l.settle(t, pool)
	lowest, tightest := math.Inf(1), math.Inf(1)
	for round, stalled := 0, 0; round < maxRounds && stalled < maxStalled; round++ {
		d := descent{basis: t, solver: l.solver, tolerance: l.tolerance / 2, budget: 50 * int(n+m)}
		d.improve(pool, math.MaxInt)
		l.settle(t, pool)
		violated, err := l.check(round)
		if err != nil || l.solved(len(violated)) {
			return err
		}
		if stalled++; l.cost.Float() < lowest || l.excess < tightest {
			lowest, tightest, stalled = min(lowest, l.cost.Float()), min(tightest, l.excess), 0
		}
		// Many sources may all want the same few sinks, so ask the sinks too.
		if len(violated) > int(n+m)/16 {
			back, err := l.price(request{&l.b, &l.a, l.appetite(round) - 4, 0, l.tolerance}, l.violatedIn)
			if err != nil {
				return err
			}
			violated = append(violated, reversed(back)...)
		}
		for _, p := range violated {
			pool = append(pool, arc{p.from, n + p.to, l.slack(p.from, p.to)})
		}
	}
	return nil
}

// settle reads the plan off the tree, computes the potentials afresh from its
// arcs, and starts a new round from them.
func (l *level) settle(t *basis, pool []arc) {
	n, u, v := t.sources, l.a.potentials, l.b.potentials
	l.moves, l.cost = l.moves[:0], vec.Wide{}
	t.topDown(func(k int32) {
		parent := t.nodes[k].parent
		if parent == t.root {
			return
		}
		i, j := min(k, parent), max(k, parent)-n
		cost := l.arcCost(i, j)
		if k < n {
			u[i] = v[j].From(cost).Tidy()
		} else {
			v[j] = u[i].From(cost).Tidy()
		}
		if !t.flows[k].isZero() {
			l.record(move{i, j, t.flows[k]}, cost)
		}
	})
	l.setTolerance()
	t.clearShifts()
	l.inParallel(len(pool), func(k int) { pool[k].slack = l.slack(pool[k].from, pool[k].to-n) })
}

// A descent chooses the arcs that enter the basis.
type descent struct {
	*basis
	*solver
	tolerance float64
	budget    int // the pivots left before the potentials are computed afresh
}

const (
	pivotBlock = 32 // the best of so many arcs enters
	shortShift = 3  // a short list has one arc in 2^shortShift
)

// improve pivots on arcs until none is violated, or for the given number of
// passes. When few are violated, each pivot uncovers only a few more, mostly
// among the arcs that were nearly tight. A pass then only picks a short list of
// those, and works on that in the same way.
func (d *descent) improve(arcs []arc, passes int) {
	var short []arc
	for violated := len(arcs); violated > 0 && passes > 0 && d.budget > 0; passes-- {
		if len(arcs) <= 2048 || 100*violated > len(arcs) {
			violated = d.sweep(arcs)
			continue
		}
		if short == nil {
			short = make([]arc, blockCount(len(arcs), shortShift))
		}
		violated = d.pick(short, arcs)
		before := d.budget
		if d.improve(short, 4); d.budget == before {
			return
		}
		for k, a := range short {
			arcs[k<<shortShift] = a
		}
	}
}

// pick moves the best arc of each block to the block's front and copies it to
// short. It returns the number of those that are violated.
func (d *descent) pick(short, arcs []arc) int {
	const shift = 11 // a task has 2^shift blocks
	var violated atomic.Int64
	blocks.Each(blockCount(len(short), shift), d.workersFor(len(short)/4), func(_, task int) {
		var count int64
		for k, end := block(len(short), shift, task); k < end; k++ {
			from, to := block(len(arcs), shortShift, k)
			best, slack := d.leastIn(arcs[from:to])
			short[k] = arcs[from+best]
			arcs[from], arcs[from+best] = short[k], arcs[from]
			if d.violated(&short[k], slack) {
				count++
			}
		}
		violated.Add(count)
	})

	return int(violated.Load())
}

// sweep pivots on the best arc of each block, and returns the number of pivots.
func (d *descent) sweep(arcs []arc) (pivots int) {
	for from := 0; from < len(arcs) && d.budget > 0; from += pivotBlock {
		k, slack := d.leastIn(arcs[from:min(from+pivotBlock, len(arcs))])
		if a := &arcs[from+k]; d.violated(a, slack) {
			d.pivot(a, slack)
			pivots++
			if d.budget--; d.ctx.Err() != nil {
				d.budget = 0
			}
		}
	}
	return pivots
}

// violated reports whether the slack of a is negative by more than the tolerance
// and the rounding of the shifts.
func (d *descent) violated(a *arc, slack float64) bool {
	return slack < -d.tolerance && slack < -0x1p-44*(math.Abs(d.shift(a.from))+math.Abs(d.shift(a.to)))
}

// leastIn returns the arc whose slack is now least, and that slack.
func (t *basis) leastIn(arcs []arc) (best int, least float64) {
	least = math.Inf(1)
	shifts, runOf, offsets := t.shifts, t.runOf[:len(t.shifts)], t.offsets
	for k := range arcs {
		a := &arcs[k]
		if s := a.slack + ((shifts[a.to] + offsets[runOf[a.to]]) - (shifts[a.from] + offsets[runOf[a.from]])); s < least {
			best, least = k, s
		}
	}
	return best, least
}
