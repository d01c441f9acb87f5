package transport

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

// A solver holds what all the levels of one problem share.
type solver struct {
	Options
	ctx        context.Context
	metric     *metric
	assignment bool     // the sides have equally many points, all of one mass
	queries    []*query // one for each worker
	done, goal float64  // fractions of the work: so far, and at the end of this level
}

func newSolver(ctx context.Context, dim int, opt Options) *solver {
	return &solver{Options: opt, ctx: ctx, metric: newMetric(opt.Order, dim), queries: make([]*query, opt.Workers)}
}

// advance reports progress. The number of steps in a level is not known ahead,
// so each covers a fraction of what is left.
func (s *solver) advance() {
	s.done += max(s.goal-s.done, 0) / 10
	s.Progress(int64(s.done*(progressSteps-1)), progressSteps)
}

// inParallel calls step for each k below n. Together the steps cost so many arcs.
func (s *solver) inParallel(n, arcs int, step func(k int)) {
	shift := bits.Len(uint(n / 64))
	blocks.Each(blockCount(n, shift), s.workersFor(arcs/4), func(_, b int) {
		for k, to := block(n, shift, b); k < to; k++ {
			step(k)
		}
	})
}

// solveGeneral solves any problem.
func solveGeneral(ctx context.Context, a, b *measure, opt Options) (*solution, error) {
	// The dearest pair costs up to 2^700, which leaves the cheapest all the room
	// there is.
	sol := &solution{lengthExp: lengthExponent(diameter(a, b)) - int(700/max(opt.Order, 2))}
	s := newSolver(ctx, a.dim, opt)
	var sides [2]arrangement
	sides, s.assignment = arrange(ctx, a, b, newScaling(-sol.lengthExp), opt.workersFor(4*(a.len()+b.len())))
	from, to := &sides[0], &sides[1]
	l, err := s.solveFinal(&from.measure, &to.measure)
	if err != nil {
		return nil, err
	}
	sol.method = "network simplex"
	if s.assignment && !small(from.len(), to.len(), a.dim, true) {
		sol.method = "shortest augmenting paths"
	}
	sol.cost, sol.excess = l.cost.Float(), l.excess
	sol.moved = slices.ContainsFunc(l.moves, func(m move) bool {
		return !slices.Equal(a.point(int(from.rows[m.from])), b.point(int(to.rows[m.to])))
	})
	if opt.Plan {
		for i, least := range l.least {
			l.a.potentials[i] = l.a.potentials[i].Plus(least)
		}
		sol.moves = restore(l.moves, from, to)
		sol.u, sol.v = from.potentialsByRow(l.a.potentials), to.potentialsByRow(l.b.potentials)
	}
	return sol, nil
}

// solveFinal solves the finest level, by a slower way if the quick one fails.
func (s *solver) solveFinal(a, b *measure) (*level, error) {
	l, err := s.solve(a, b, 1)
	if errors.Is(err, errUnsuited) {
		s.assignment = false
		if l != nil && l.moves != nil {
			err = l.simplex() // the last complete matching is a good start
		} else {
			l, err = s.solve(a, b, 1)
		}
	}
	// The coarse levels can leave potentials so far above the cost that even 32
	// digits prove nothing. Started from zero, they grow only as far as they must.
	const maxRestarts = 3
	certified := func() bool { return !(l.cost.Float() > 0) || l.excess <= 10*targetGap*l.cost.Float() }
	for try := 0; err == nil && try < maxRestarts && !certified(); try++ {
		clear(l.a.potentials)
		s.assignment, l.restarted = false, true
		err = l.simplex()
	}
	return l, err
}

// solve solves a level, which ends at the given fraction of the whole work.
func (s *solver) solve(a, b *measure, goal float64) (*level, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	l := &level{solver: s, a: newSide(a), b: newSide(b), final: goal == 1}
	if small(a.len(), b.len(), a.dim, s.assignment) {
		return l, l.solveSmall()
	}
	if min(a.len(), b.len()) == 1 {
		l.moves = l.greedyPlan(nil)
		return l, l.simplex()
	}
	feasible, err := l.guess(goal)
	if err != nil {
		return nil, err
	}
	s.goal = goal
	l.collectGarbage()
	if err := l.shortlist(feasible); err != nil {
		return nil, err
	}
	if s.assignment {
		return l, l.assign()
	}
	return l, l.simplex()
}
