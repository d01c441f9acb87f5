package transport

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// solveDiagonal solves a problem of order 2 in which one side lies on the
// diagonal. With m the mean of the d coordinates of x,
//
//	|x - y·1|² = |x - m·1|² + d·(m - y)²,
//
// and only the last term depends on the plan.
func solveDiagonal(ctx context.Context, a, b *measure, opt Options) (*solution, error) {
	sides := [2]*measure{a, b}
	var means [2]measure
	var spreads [2]float64
	blocks.Each(2, opt.workersFor(a.len()+b.len()), func(_, k int) { means[k], spreads[k] = sides[k].project() })
	sol, err := solveLine(ctx, &means[0], &means[1], max(spreads[0], spreads[1]), opt)
	if err != nil {
		return nil, err
	}
	sol.method = "diagonal"
	dim, scale := float64(a.dim), math.Ldexp(1, -sol.lengthExp)
	total := vec.Wide{Hi: sol.cost * dim}
	var rounding float64 // the cost of moving each true mean to its rounded value
	for k, potentials := range [2][]vec.Wide{sol.u, sol.v} {
		for i, w := range potentials {
			potentials[i] = vec.Wide{Hi: w.Hi * dim, Lo: w.Lo * dim}
		}
		if spreads[k] == 0 {
			continue
		}
		for i := range sides[k].len() {
			x, weight := sides[k].point(i), sides[k].mass(i).float()
			offset := meanOffset(x)
			var across float64
			for _, c := range x {
				d := (c - x[0] - offset) * scale
				across += d * d
			}
			total = total.Plus(weight * across)
			lost := vec.Wide{Hi: x[0]}.Plus(offset).Lo * scale
			rounding += weight * dim * lost * lost
			if potentials != nil {
				potentials[i] = potentials[i].Plus(across)
			}
		}
	}
	// By the triangle inequality, rounding moved the distance along the diagonal
	// by √rounding at most.
	sol.excess = dim*sol.excess + 2*math.Sqrt(rounding)*math.Sqrt(dim*sol.cost) + rounding
	sol.cost = total.Float()
	return sol, nil
}

// onDiagonal reports whether each point has all its coordinates equal.
func (m *measure) onDiagonal() bool {
	for start := 0; start < len(m.points); start += m.dim {
		point := m.points[start : start+m.dim]
		for _, x := range point[1:] {
			if x != point[0] {
				return false
			}
		}
	}
	return true
}

// meanOffset returns the mean of x less its first coordinate. Working from the
// first coordinate loses nothing when x is on or near the diagonal.
func meanOffset(x []float64) float64 {
	var sum float64
	for _, c := range x[1:] {
		sum += c - x[0]
	}
	return sum / float64(len(x))
}

// project returns the means of the points' coordinates, and the largest
// difference between a coordinate and the first of its point.
func (m *measure) project() (means measure, spread float64) {
	means = measure{dim: 1, points: make([]float64, m.len()), masses: m.masses, each: m.each}
	for i := range means.points {
		x := m.point(i)
		means.points[i] = x[0] + meanOffset(x)
		for _, c := range x[1:] {
			if d := math.Abs(c - x[0]); d > spread {
				spread = d
			}
		}
	}
	return means, spread
}
