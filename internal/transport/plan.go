package transport

import (
	"cmp"
	"context"
	"math"
	"slices"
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

// describe adds the plan and the potentials to res, in the caller's rows and
// units.
func (p *problem) describe(ctx context.Context, res *Result, sol *solution, from, to support, opt Options) error {
	res.Plan = make([]Move, 0, len(sol.moves))
	for _, m := range sol.moves {
		if i, j := from.row(m.from), to.row(m.to); i != Origin || j != Origin {
			res.Plan = append(res.Plan, Move{i, j, math.Ldexp(m.mass.float()*p.unit, p.unitExp)})
		}
	}
	slices.SortFunc(res.Plan, func(x, y Move) int {
		return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To))
	})
	var level wide // the reservoir's potential, which is to become zero
	if opt.Extended {
		level = sol.u[from.len()]
	}
	exp := float64(sol.lengthExp) * opt.Order
	res.FromPotentials = from.potentials(sol.u, level, exp)
	res.ToPotentials = to.potentials(sol.v, wide{-level.hi, -level.lo}, exp)
	return ctx.Err()
}

// potentials returns (w - level)·2^exp for each row that has weight.
func (s support) potentials(values []wide, level wide, exp float64) []float64 {
	out := make([]float64, s.whole.len())
	for i, w := range values[:s.len()] {
		out[s.row(int32(i))] = timesTwoTo(w.minus(level), exp)
	}
	return out
}
