package transport

import (
	"errors"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// errUnsuited means that the guessed potentials were too poor for the Hungarian
// method, as when the points crowd together on many scales.
var errUnsuited = errors.New("the data do not suit shortest augmenting paths")

// assign solves a level whose points all have the same mass. Each round matches
// the free sources, then frees those that have a better arc outside the graph.
func (l *level) assign() error {
	n := l.a.len()
	l.makeRoom()
	m := newMatching(n)
	allowance := 400 * n // sinks to settle: several times the usual need
	for round, expected := 0, 64*n; ; round++ {
		l.rebase(m)
		allowance -= l.complete(m, allowance)
		if slices.Contains(m.partner, -1) {
			break
		}
		l.adopt(m)
		violated, err := l.check(round)
		if err != nil || l.solved(len(violated)) {
			return err
		}
		if expected = expected * 3 / 5; len(violated) > expected {
			break // the rounds are closing in too slowly
		}
		l.release(m, violated)
		l.arcs = l.arcs.with(n, n, violated)
	}
	return errUnsuited
}

// release breaks up matches so that no violated arc stays so. It frees the arc's
// source, unless many sources want the sink: then that one potential is too high,
// and is lowered.
func (l *level) release(m *matching, violated []pair) {
	suitors := make([]int32, len(m.sinks))
	for _, p := range violated {
		suitors[p.to]++
	}
	for _, p := range violated {
		i := p.from
		if int(suitors[p.to]) > 4 {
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
// Short searches go first, in parallel over small regions. Those that fail are
// tried again with four times the budget and the room. The regions do not depend
// on the workers, so neither does the result.
func (l *level) complete(m *matching, allowance int) (steps int) {
	n := len(m.partner)
	searches := make([]search, l.Workers)
	whole := &search{matching: m, high: n}
	for scale := 4; 4<<scale < n; scale += 2 {
		budget, shift := 1<<scale, max(scale+6, 11)
		if scale > 4 && 128*budget >= n {
			if all := m.free(allPoints)[0]; len(all)*budget > n/2 {
				whole.flood(all)
			}
		}
		free := m.free(shift)
		blocks.Each(len(free), l.Workers, func(worker, region int) {
			s := &searches[worker]
			s.matching = m
			s.low, s.high = block(n, shift, region)
			for k, stop := 0, s.steps+allowance-steps; k < len(free[region]) && s.steps < stop && l.ctx.Err() == nil; k++ {
				s.match(free[region][k], budget)
			}
		})

		for k := range searches {
			steps, searches[k].steps = steps+searches[k].steps, 0
		}
		l.advance()
	}
	l.finish(whole, allowance-steps)
	return steps + whole.steps
}

// finish matches the last sources, with no limit on a search. It floods whenever
// the searches have cost as much as a flood does.
func (l *level) finish(whole *search, allowance int) {
	n := len(whole.partner)
	free, due := whole.free(allPoints)[0], 0
	for len(free) > 0 && whole.steps < allowance && l.ctx.Err() == nil {
		if whole.steps >= due && len(free) > 3 {
			whole.flood(free)
			free, due = whole.free(allPoints)[0], whole.steps+n
			l.advance()
			continue
		}
		whole.match(free[0], n)
		free = free[1:]
	}
}

// free lists the free sources by the block of 2^shift sinks in which their first
// arc ends.
func (m *matching) free(shift int) [][]int32 {
	free := make([][]int32, blockCount(len(m.sinks), shift))
	for i, j := range m.partner {
		if j < 0 {
			region := m.to[m.start[i]] >> shift
			free[region] = append(free[region], int32(i))
		}
	}
	return free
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
