package transport

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/blocks"
)

// A descent is the network simplex's pivot rule: it chooses the arcs that enter the basis.
type descent struct {
	*basis
	ctx       context.Context
	workers   int
	tolerance float64
	budget    int // the pivots left before the potentials are computed afresh
}

func (l *level) newDescent(t *basis, workers int) *descent {
	return &descent{basis: t, ctx: l.ctx, workers: workers, tolerance: l.tolerance / 2, budget: 50 * int(t.root)}
}

// descend pivots on the arcs of a pool until none is violated, or the potentials are
// due to be computed afresh.
func (l *level) descend(t *basis, pool []arc, workers int) {
	l.newDescent(t, workers).improve(pool, math.MaxInt, 0)
}

const (
	pivotBlock = 32 // the best of so many arcs enters
	shortShift = 3  // a short list has one arc in 2^shortShift
	// A short list pays among more than fewArcs arcs, if at most one in rareViolation is violated.
	fewArcs, rareViolation = 2048, 100
)

// improve pivots on arcs until none is violated, or for the given number of
// passes. When few are violated, each pivot uncovers only a few more, mostly
// among the arcs that were nearly tight. A pass then only picks a short list of
// those, and works on that in the same way.
func (d *descent) improve(arcs []arc, passes, depth int) {
	for violated := len(arcs); violated > 0 && passes > 0 && d.budget > 0; passes-- {
		if len(arcs) <= fewArcs || rareViolation*violated > len(arcs) {
			violated = d.sweep(arcs)
			continue
		}
		d.shortLists[depth] = slices.Grow(d.shortLists[depth][:0], blockCount(len(arcs), shortShift))
		short := d.shortLists[depth][:blockCount(len(arcs), shortShift)]
		violated = d.pick(short, arcs)
		before := d.budget
		d.improve(short, 4, depth+1)
		if d.budget == before {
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
	blocks.Each(blockCount(len(short), shift), min(d.workers, 1+len(short)>>14), func(_, task int) {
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
			d.budget--
			if d.ctx.Err() != nil {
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
	states, offsets := t.states, t.offsets
	for k := range arcs {
		a := &arcs[k]
		from, to := &states[a.from], &states[a.to]
		if s := a.slack + ((to.shift + offsets[to.run]) - (from.shift + offsets[from.run])); s < least {
			best, least = k, s
		}
	}
	return best, least
}
