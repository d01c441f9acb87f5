package poly

import (
	"math"
	"sort"
)

// maxDepth bounds how often Fit halves one of the caller's panels.
const maxDepth = 8

// A Piecewise polynomial stands in for a smooth function that is costly to evaluate.
type Piecewise struct {
	// Error is the largest estimated error of a piece, relative to 1 + |f|.
	Error  float64
	edges  []float64
	pieces []Polynomial
}

// Fit interpolates f between increasing breaks, halving panels until the
// estimated error is below tol·(1 + |f|). Error tells whether it got there.
func Fit(f func(float64) float64, breaks []float64, tol float64) *Piecewise {
	p := &Piecewise{edges: []float64{breaks[0]}}
	for i := 1; i < len(breaks); i++ {
		p.cover(f, breaks[i-1], breaks[i], tol, 0)
	}
	return p
}

func (p *Piecewise) cover(f func(float64) float64, from, to, tol float64, depth int) {
	middle, half := (from+to)/2, (to-from)/2
	var values, piece Polynomial
	size := 0.0
	for j, u := range Fine.Nodes {
		values[j] = f(middle + half*u)
		size = max(size, math.Abs(values[j]))
	}
	err := Fine.Interpolate(values[:], piece[:]) / (1 + size)
	if err > tol && depth < maxDepth {
		p.cover(f, from, middle, tol, depth+1)
		p.cover(f, middle, to, tol, depth+1)
		return
	}
	p.Error = max(p.Error, err)
	p.edges = append(p.edges, to)
	p.pieces = append(p.pieces, piece)
}

// At evaluates the fit at x, which must lie between the first and last breaks.
func (p *Piecewise) At(x float64) float64 {
	i := sort.SearchFloat64s(p.edges[1:len(p.pieces)], x)
	from, to := p.edges[i], p.edges[i+1]
	return p.pieces[i].At((2*x - from - to) / (to - from))
}
