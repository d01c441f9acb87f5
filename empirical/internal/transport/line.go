package transport

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/radix"
	"github.com/crvsim/crvsim/internal/vec"
)

// solveLine solves a one-dimensional problem by sorting. Lengths are measured in
// a unit no shorter than minLength.
func solveLine(ctx context.Context, a, b *measure, minLength float64, opt Options) (*solution, error) {
	var lines [2]line
	workers := opt.workersFor(a.len() + b.len())
	blocks.Each(2, workers, func(_, k int) { lines[k] = sortLine([]*measure{a, b}[k], opt.Plan) })
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	longest, starts := findSegments(&lines[0], &lines[1])
	longest = max(longest, minLength)
	sol := &solution{method: "sort", lengthExp: lengthExponent(longest), moved: longest > 0}
	first := accumulator{squared: newPower(opt.Order / 2), scale: math.Ldexp(1, -sol.lengthExp), i: -1, j: -1}
	if opt.Plan {
		sol.u, sol.v = make([]vec.Wide, a.len()), make([]vec.Wide, b.len())
		first.out, workers = sol, 1
	}
	// A constant added to a segment's potentials changes no slack, so segments need
	// follow on from each other only if the potentials are wanted.
	ends := make([]accumulator, len(starts))
	blocks.Each(len(starts), workers, func(_, k int) {
		w := first
		if opt.Plan && k > 0 {
			w = ends[k-1]
			w.cost, w.excess = vec.Wide{}, 0
		}
		if ctx.Err() == nil {
			w.walk(starts[k])
		}
		ends[k] = w
	})

	var total vec.Wide
	for _, w := range ends {
		total = total.Plus(w.cost.Float())
		sol.excess += w.excess
	}
	sol.cost = total.Float()
	return sol, ctx.Err()
}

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

// A staircase walks the monotone plan between two lines, by the north-west corner rule.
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
		s.i++
		if s.i == len(s.a.points) {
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

// segmentSteps is the number of steps of the staircase that one task walks.
const segmentSteps = 1 << 15

// findSegments returns the greatest distance that the monotone plan moves mass, and the
// staircase as it is at the start of each segment.
func findSegments(a, b *line) (longest float64, starts []staircase) {
	s := newStaircase(a, b)
	if a.masses == nil && b.masses == nil && a.len() == b.len() {
		for i, x := range a.points {
			if d := math.Abs(x - b.points[i]); d > longest {
				longest = d
			}
		}
		for ; s.i < a.len(); s.i, s.j = s.i+segmentSteps, s.j+segmentSteps {
			starts = append(starts, s)
		}
		return longest, starts
	}
	for steps, more := 0, true; more; steps++ {
		if steps%segmentSteps == 0 {
			starts = append(starts, s)
		}
		if d := math.Abs(a.points[s.i] - b.points[s.j]); d > longest {
			longest = d
		}
		_, more = s.step()
	}
	return longest, starts
}

// An accumulator adds up the cost of the monotone plan and builds its potentials.
//
// The cost is convex in the distance, so potentials that are tight along a
// staircase through the sorted points are feasible for all pairs (the Monge
// property). The gap is then the plan's slack.
type accumulator struct {
	squared power // half the order
	scale   float64
	i, j    int // the last pair, or -1
	u, v    vec.Wide
	cost    vec.Wide
	excess  float64
	out     *solution // takes the moves and potentials, if they are wanted
}

// walk goes down one segment.
func (w *accumulator) walk(s staircase) {
	x, y := s.a.points, s.b.points
	cost := func(i, j int) float64 {
		d := (x[i] - y[j]) * w.scale
		return w.squared.of(d * d)
	}
	for steps, more := 0, true; more && steps < segmentSteps; steps++ {
		c, u, v := cost(s.i, s.j), w.u, w.v
		// If no mass links this pair to the last, u may lie anywhere between the
		// values that the two corners give. The one nearest zero keeps the
		// potentials as small as they can be.
		switch {
		case s.j == w.j:
			u = v.From(c)
		case s.i == w.i || w.i < 0:
		case v.Hi > 0 && cost(s.i, w.j) < v.Float():
			u = v.From(cost(s.i, w.j))
		case cost(w.i, s.j) < c+u.Float():
			u = u.From(cost(w.i, s.j)).From(c)
		default:
			u = vec.Wide{}
		}
		if s.j != w.j {
			v = u.From(c)
		}
		w.i, w.j, w.u, w.v = s.i, s.j, u, v
		var moved mass
		moved, more = s.step()
		weight := moved.float()
		w.cost = w.cost.Plus(weight * c)
		w.excess += weight * math.Abs(vec.Slack(c, v, u))
		if w.out != nil {
			from, to := s.a.rows[w.i], s.b.rows[w.j]
			w.out.moves = append(w.out.moves, move{from, to, moved})
			w.out.u[from], w.out.v[to] = u, v
		}
	}
}
