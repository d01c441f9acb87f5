package transport

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// assign solves an assignment problem, a level whose points all have the same mass, by
// the Hungarian method. Each round matches the free sources, then frees those
// that have a better arc outside the graph.
func (l *level) assign() error {
	n := l.a.len()
	l.collectGarbage()
	m := newMatching(n)
	allowance := 400 * n // sinks to settle: several times the usual need
	for round, expected := 0, 64*n; ; round++ {
		l.rebase(m)
		allowance -= l.complete(m, allowance)
		if slices.Contains(m.partner, -1) {
			break
		}
		l.adopt(m)
		l.collectGarbage()
		violated, err := l.check(round)
		if err != nil || l.solved(len(violated)) {
			return err
		}
		expected = expected * 3 / 5
		if len(violated) > expected {
			break // the rounds are closing in too slowly
		}
		l.release(m, violated)
		l.arcs = l.arcs.with(n, n, violated)
	}
	return errUnsuited
}

// errUnsuited means that the guessed potentials were too poor for the Hungarian
// method, as when the points cluster on many scales.
var errUnsuited = errors.New("the data do not suit shortest augmenting paths")

// release breaks up matches so that no violated arc stays so. It frees the arc's
// source, unless many sources want the sink: then that one potential is too high,
// and is lowered.
func (l *level) release(m *matching, violated []pair) {
	demand := make([]int32, len(m.sinks))
	for _, p := range violated {
		demand[p.to]++
	}
	const manySources = 4
	for _, p := range violated {
		i := p.from
		if demand[p.to] > manySources {
			l.b.potentials[p.to] = l.b.potentials[p.to].Plus(min(l.slack(p.from, p.to), 0)).Tidy()
			i = m.sinks[p.to].owner
		}
		if i >= 0 && m.partner[i] >= 0 {
			m.sinks[m.partner[i]].owner, m.partner[i] = -1, -1
		}
	}
}

// rebase starts a round from the level's potentials, so that the round's floats
// hold only small corrections.
func (l *level) rebase(m *matching) {
	m.graph = l.arcs
	m.slacks = l.slacks(m.slacks)
	for j := range m.sinks {
		m.sinks[j].price, m.sinks[j].held = 0, 0
	}
}

// complete matches the free sources and returns the number of sinks it settled.
// It gives up once that passes allowance.
//
// Short searches go first, and the budget doubles with each pass. A search that gives up
// has still mended the potentials round its start. But a free sink whose potential is
// wrong would be found only by a search of the whole cloud, so the two sides take turns.
func (l *level) complete(m *matching, allowance int) (steps int) {
	n, searches := len(m.partner), make([]search, l.Workers)
	free, current, other := m.free(), m, (*matching)(nil)
	for budget, due := 64, n/8; len(free) > 0 && steps < allowance && l.ctx.Err() == nil; budget = min(2*budget, n) {
		if steps >= due {
			if other == nil {
				other = m.transposed()
			}
			other.mirror(current)
			current, other, due = other, current, steps+n/8
			free = current.free()
		}
		steps += len(free) + l.pass(current, searches, free, budget, allowance-steps)
		free = slices.DeleteFunc(free, func(i int32) bool { return current.partner[i] >= 0 })
		l.advance()
	}
	if current != m {
		m.mirror(current)
	}
	return steps
}

// pass searches once from each of the given sources, and returns the number of sinks it settled.
//
// The searches run in parallel, in separate regions. Those that come to a border are run
// again in the two halves of the cloud, and then in the whole. The regions do not depend on
// the workers, so neither does the result.
func (l *level) pass(m *matching, searches []search, sources []int32, budget, allowance int) (steps int) {
	n := len(m.partner)
	whole := bits.Len(uint(n - 1))
	for shift := max(bits.Len(uint(budget))+3, whole-4, 11); len(sources) > 0; shift = max(shift+1, whole-1) {
		regions := make([][]int32, blockCount(n, shift))
		for _, i := range sources {
			region := m.to[m.start[i]] >> shift
			regions[region] = append(regions[region], i)
		}
		blocks.Each(len(regions), l.Workers, func(worker, k int) {
			s, stop := &searches[worker], searches[worker].steps+allowance
			s.matching = m
			s.low, s.high = block(n, shift, k)
			atBorder := regions[k][:0]
			for _, i := range regions[k] {
				if s.steps >= stop || l.ctx.Err() != nil {
					break
				}
				s.match(i, budget)
				if s.atBorder {
					atBorder = append(atBorder, i)
				}
			}
			regions[k] = atBorder
		})
		sources = slices.Concat(regions...)
	}
	for k := range searches {
		steps += searches[k].steps
		searches[k].steps = 0
	}
	return steps
}

// adopt takes the plan and the potentials from a complete matching.
func (l *level) adopt(m *matching) {
	l.moves, l.cost = slices.Grow(l.moves[:0], len(m.partner)), vec.Wide{}
	for i, j := range m.partner {
		cost := l.arcCost(int32(i), j)
		l.b.potentials[j] = l.b.potentials[j].Plus(-m.sinks[j].price).Tidy()
		l.a.potentials[i] = l.b.potentials[j].From(cost).Tidy()
		l.record(move{int32(i), j, l.a.mass(i)}, cost)
	}
}
