package transport

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/internal/radix"
)

// A line is a one-dimensional measure in increasing order.
type line struct {
	measure
	rows []int32 // where each point stood before; nil if that does not matter
}

func sortLine(m *measure, keepRows bool) line {
	l := line{measure: measure{dim: 1, each: m.each}}
	if m.masses == nil && !keepRows {
		l.points = radix.Sorted(m.points)
		return l
	}
	l.points, l.rows = radix.Ranked(m.points)
	if m.masses != nil {
		l.masses = make([]mass, len(l.rows))
		for k, row := range l.rows {
			l.masses[k] = m.masses[row]
		}
	}
	return l
}

// A staircase walks the monotone plan between two lines.
type staircase struct {
	a, b         *line
	i, j         int
	leftA, leftB mass // what points i and j still hold
}

func newStaircase(a, b *line) staircase {
	return staircase{a: a, b: b, leftA: a.mass(0), leftB: b.mass(0)}
}

// step moves all it can from i to j and goes on to the next pair, if any.
func (s *staircase) step() (moved mass, more bool) {
	moved = lesser(s.leftA, s.leftB)
	s.leftA, s.leftB = s.leftA.minus(moved), s.leftB.minus(moved)
	if s.leftA.isZero() {
		if s.i++; s.i == len(s.a.points) {
			return moved, false
		}
		s.leftA = s.a.mass(s.i)
	}
	if s.leftB.isZero() {
		s.j++
		s.leftB = s.b.mass(s.j)
	}
	return moved, true
}

// longestMove returns the greatest distance that the monotone plan moves mass.
func longestMove(a, b *line) float64 {
	var longest float64
	if a.masses == nil && b.masses == nil && a.len() == b.len() {
		for i, x := range a.points {
			if d := math.Abs(x - b.points[i]); d > longest {
				longest = d
			}
		}
		return longest
	}
	for s, more := newStaircase(a, b), true; more; _, more = s.step() {
		if d := math.Abs(a.points[s.i] - b.points[s.j]); d > longest {
			longest = d
		}
	}
	return longest
}

// solveLine solves a one-dimensional problem by sorting. Lengths are measured in
// a unit no shorter than minLength.
//
// The cost is convex in the distance, so potentials that are tight along a
// staircase through the sorted points are feasible for all pairs (Hoffman's
// Monge property).
func solveLine(ctx context.Context, a, b *measure, minLength float64, opt Options) (*solution, error) {
	var lines [2]line
	forEach(opt.workersFor(a.len()+b.len()), 2, func(_, k int) {
		lines[k] = sortLine([]*measure{a, b}[k], opt.Plan)
	})
	from, to := &lines[0], &lines[1]
	longest := max(longestMove(from, to), minLength)
	sol := &solution{method: "sort", lengthExp: lengthExponent(longest), moved: longest > 0}
	if opt.Plan {
		sol.u, sol.v = make([]wide, a.len()), make([]wide, b.len())
	}
	scale, order := math.Ldexp(1, -sol.lengthExp), newPower(opt.Order)
	x, y := from.points, to.points
	cost := func(i, j int) float64 { return order.of(math.Abs(x[i]-y[j]) * scale) }

	var u, v, total wide
	i, j := -1, -1
	for s, more, steps := newStaircase(from, to), true, 0; more; steps++ {
		if steps&0xffff == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c := cost(s.i, s.j)
		switch {
		case s.j == j:
			u = v.from(c)
		case s.i == i || steps == 0:
			v = u.from(c)
		default:
			// No mass links this pair to the last, so u may lie anywhere between
			// the values that the two corners give. The one nearest zero keeps the
			// potentials as small as they can be.
			if high := cost(s.i, j); high < v.float() {
				u = v.from(high)
			} else if low := cost(i, s.j); low < c+u.float() {
				u = u.from(low).from(c)
			} else {
				u = wide{}
			}
			v = u.from(c)
		}
		i, j = s.i, s.j
		var moved mass
		moved, more = s.step()
		weight := moved.float()
		total = total.plus(weight * c)
		sol.excess += weight * math.Abs(slack(c, v, u))
		if opt.Plan {
			sol.moves = append(sol.moves, move{from.rows[i], to.rows[j], moved})
			sol.u[from.rows[i]], sol.v[to.rows[j]] = u, v
		}
	}
	sol.cost = total.float()
	return sol, nil
}
