package transport

import (
	"context"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// A support is the part of a cloud that has weight.
type support struct {
	Cloud
	whole Cloud
	rows  []int32 // the row in whole of each point; nil if no row was left out
}

func newSupport(c Cloud) support {
	if !slices.Contains(c.Weights, 0) {
		return support{Cloud: c, whole: c}
	}
	s := support{Cloud: Cloud{Dim: c.Dim}, whole: c, rows: []int32{}}
	for i, w := range c.Weights {
		if w > 0 {
			s.Points = append(s.Points, c.Points[i*c.Dim:(i+1)*c.Dim]...)
			s.Weights = append(s.Weights, w)
			s.rows = append(s.rows, int32(i))
		}
	}
	return s
}

// row returns the caller's name for point i of the problem.
func (s support) row(i int32) int {
	switch {
	case int(i) == s.len():
		return Origin
	case s.rows == nil:
		return int(i)
	}
	return int(s.rows[i])
}

// Moves shows each entry of the plan to visit, in the caller's rows and units. It
// needs Options.Plan.
func (r Result) Moves(visit func(from, to int, mass float64)) {
	for _, m := range r.solution.moves {
		if i, j := r.from.row(m.from), r.to.row(m.to); i != Origin || j != Origin {
			visit(i, j, math.Ldexp(m.mass.float()*r.problem.unit, r.problem.unitExp))
		}
	}
}

// Potentials returns those of each row, in the caller's units. It needs
// Options.Plan.
func (r Result) Potentials(ctx context.Context) (u, v []float64, err error) {
	sol, opt := r.solution, r.options
	var offset vec.Wide // the reservoir's potential, which is to become zero
	if opt.Extended {
		offset = sol.u[r.from.len()]
	}
	exp := float64(sol.lengthExp) * opt.Order
	u, v = r.from.potentials(sol.u, offset, exp), r.to.potentials(sol.v, offset.From(0), exp)
	opt.Progress = func(_, _ int64) {}
	s := newSolver(ctx, r.from.Dim, opt)
	if err := s.extend(r.from, u, r.to.Cloud, r.to.kept(v)); err != nil {
		return nil, nil, err
	}
	return u, v, s.extend(r.to, v, r.from.whole, u)
}

// kept returns the values at the rows that have weight.
func (s support) kept(values []float64) []float64 {
	out := make([]float64, s.len())
	for i := range out {
		out[i] = values[s.row(int32(i))]
	}
	return out
}

// extend gives the rows of own that have no weight the largest potentials u that
// are feasible against the other cloud, whose potentials are v.
func (s *solver) extend(own support, u []float64, other Cloud, v []float64) error {
	if own.rows == nil {
		return nil
	}
	var rows []int
	weightless := &measure{dim: own.Dim}
	for i, w := range own.whole.Weights {
		if w == 0 {
			rows = append(rows, i)
			weightless.points = append(weightless.points, own.whole.Points[i*own.Dim:(i+1)*own.Dim]...)
		}
	}
	sinks := arrangement{source: &measure{dim: other.Dim, points: other.Points}}
	if s.Extended {
		sinks.source.addReservoir(mass{})
		v = slices.Concat(v, []float64{0})
	}
	sinks.keepDuplicates()
	sinks.gather(s.ctx, sinks.source.points, true)
	from, to := newSide(weightless), newSide(&sinks.measure)
	for j, row := range sinks.rows {
		to.potentials[j].Hi = v[row]
	}
	_, err := s.price(request{from: &from, to: &to, want: 1, limit: math.Inf(1)}, func(i int, found answer) []candidate {
		if len(found.best) > 0 {
			u[rows[i]] = found.best[0].slack
		}
		return nil
	})
	return err
}

// potentials returns (w - offset)·2^exp for each row that has weight.
func (s support) potentials(values []vec.Wide, offset vec.Wide, exp float64) []float64 {
	out := make([]float64, s.whole.len())
	for i, w := range values[:s.len()] {
		out[s.row(int32(i))] = timesTwoTo(w.Minus(offset), exp)
	}
	return out
}
