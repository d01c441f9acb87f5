package coupling

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// A potential is a function g on one side's jumps. With f(x) the minimum over y of
// ‖x − y‖ᵖ − g(y), the sum of their integrals bounds the cost from below, whatever
// g is. Points are first drawn into a ball, which stretches no distance.
type potential struct {
	frame
	order, radius float64
	// tolerance is how far f may fall short of its minimum: as a share of the cost of
	// the pair at hand, and again of the whole cost. It is small beside the cells' error.
	tolerance     float64
	side          int
	interpolants  []*interpolant
	interpolantOf map[*component]*interpolant
	steps         atomic.Int64 // of all its searches
}

// newPotential smooths the plan's potential on one side. Off the rays, the plan's
// frame must have at most gridDim dimensions, and whole says where jumps can lie.
func newPotential(ctx context.Context, p *plan, side int, whole interpolant) (*potential, error) {
	g := &potential{frame: p.frame, order: p.order, side: side, interpolantOf: map[*component]*interpolant{}}
	g.tolerance = 1e-4
	for box := range int32(len(p.blocks) * perBlock) {
		g.radius = max(g.radius, lengthSq(p.point(box)))
	}
	g.radius = 3 * math.Sqrt(g.radius) // the outermost boxes extend well past their centres
	var full *interpolant
	sites := map[*interpolant][]site{}
	for i, c := range p.cells[side] {
		s := g.interpolantOf[c.component]
		switch {
		case s != nil:
		case c.ray != nil:
			s = &interpolant{dim: 1, ray: p.project(c.ray, make([]float64, p.dim))}
			length := floats.Norm(s.ray, 2)
			s.extent[0] = c.Size.Upper() * length
			floats.Scale(1/length, s.ray)
			g.interpolants = append(g.interpolants, s)
		case full == nil:
			full = &whole
			g.interpolants = append(g.interpolants, full)
			g.tolerance = max(g.tolerance, 0.3*math.Pow(float64(len(p.moves)), -2/float64(p.dim)))
			fallthrough
		default:
			s = full
		}
		g.interpolantOf[c.component] = s
		if c.mass > 0 {
			sites[s] = append(sites[s], p.site(side, i, s))
		}
	}
	for _, s := range g.interpolants {
		for k := range s.extent {
			s.extent[k] = min(s.extent[k], g.radius)
		}
		others := make([]site, len(p.cells[1-side]))
		for i, c := range p.cells[1-side] {
			others[i].at, others[i].offSq = s.place(c.centroid)
			others[i].value = p.potentials[1-side][i]
		}
		if err := s.fit(ctx, sites[s], others, p.order); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// site returns the potential at a cell, whose slope is that of the cost of its moves.
func (p *plan) site(side, i int, on *interpolant) site {
	c := p.cells[side][i]
	at, _ := on.place(c.centroid)
	s := site{at: at, value: p.potentials[side][i], spread: c.spread}
	for _, move := range p.movesOf[side][i] {
		partner := p.partner(move, side)
		from, _ := on.place(partner)
		pull := p.moves[move].Mass / c.mass * p.order * curvature(distanceSq(c.centroid, partner), p.order)
		for k := range s.slope {
			s.slope[k] += pull * (at[k] - from[k])
		}
	}
	return s
}

// wholeInterpolant returns the interpolant for one side's jumps off the rays, with no grid yet.
func (p *problem) wholeInterpolant(f frame, side int) interpolant {
	s := interpolant{dim: f.dim, signed: len(f.basis)}
	for k := range min(f.dim, gridDim) {
		s.extent[k] = math.Inf(1)
		if f.basis == nil {
			s.sorted[k] = !slices.Contains(p.starts, k)
			s.extent[k] = p.models[side].MarginalOf(slices.Concat(p.classes...)[k]).Upper() / p.unit
		}
	}
	return s
}

// setPoint projects a jump, and draws it into the ball.
func (g *potential) setPoint(jump, point []float64) {
	if length := math.Sqrt(lengthSq(g.project(jump, point))); length > g.radius {
		floats.Scale(g.radius/length, point)
	}
}

// gap returns the integral of ‖x − y‖ᵖ − f(x) − g(y) over a pairing: the most by
// which its cost can exceed the optimum. The integrand is small and not negative,
// so few nodes give it.
func (g *potential) gap(ctx context.Context, p *pairing, cost float64, count int) (quadrature, error) {
	perBand := cost / float64(len(p.bands))
	return p.integral(ctx, count, func() integrand {
		x, y := make([]float64, g.dim), make([]float64, g.dim)
		return func(b *band, a arc, first, second []float64) float64 {
			jumps := [2][]float64{first, second}
			g.setPoint(jumps[1-g.side], x)
			g.setPoint(jumps[g.side], y)
			var value float64
			if box := a.boxes[g.side]; box != origin {
				on := g.interpolantOf[p.blocks[box/perBlock].component]
				at, _ := on.place(y)
				value = min(on.at(at), power(lengthSq(y), g.order))
			}
			whole, projected := power(distanceSq(first, second), g.order), power(distanceSq(x, y), g.order)
			tolerance := g.tolerance * (power(b.typicalSq, g.order) + perBand/b.rate())
			// What the projection loses is in the gap already, so a share of that is allowed too.
			tolerance = max(tolerance, gapShare*(whole-projected))
			return whole - value - g.conjugate(x, projected-value, tolerance)
		}
	})
}

// conjugate returns a lower bound on f(x), which is at most known.
func (g *potential) conjugate(x []float64, known, tolerance float64) float64 {
	if slices.Max(x) == 0 && slices.Min(x) == 0 {
		return 0
	}
	s := search{order: g.order, tolerance: tolerance, length: math.Sqrt(lengthSq(x))}
	s.best = min(known, power(lengthSq(x), g.order))
	s.first, s.proved = s.best, s.best
	for _, on := range g.interpolants {
		s.run(on, x)
		g.steps.Add(int64(s.steps))
	}
	return s.proved
}
