package location

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// A recurrence holds the three-term recurrence of the orthogonal polynomials of the
// base measure on some cells, which the Lanczos process extends on demand. Its Jacobi
// matrix gives that measure's Gauss rules (Golub and Welsch, 1969).
type recurrence struct {
	cells             []*cell
	from, width, mass float64
	// points holds the cells' nodes, moved to (0, 1), and basis the orthonormal
	// polynomials there, times the roots of the nodes' fractions of the mass.
	points             []float64
	basis              [][]float64
	diagonal, adjacent []float64
}

func newRecurrence(cells []*cell) *recurrence {
	r := &recurrence{cells: cells, from: cells[0].from, width: cells[len(cells)-1].to - cells[0].from}
	for _, c := range cells {
		r.mass += c.integrals[0]
	}
	var first []float64
	for _, c := range cells {
		for j, t := range unitNodes {
			r.points = append(r.points, (c.from-r.from+c.width()*t)/r.width)
			first = append(first, math.Sqrt(c.width()*unitWeights[j]*c.masses[j]/r.mass))
		}
	}
	r.basis = [][]float64{first}
	return r
}

// dot adds in a fixed order, so that a rule has the same bits on every processor.
func dot(a, b []float64) (sum float64) {
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

func (r *recurrence) extend() {
	last := r.basis[len(r.basis)-1]
	next := make([]float64, len(last))
	for i, t := range r.points {
		next[i] = t * last[i]
	}
	r.diagonal = append(r.diagonal, dot(next, last))
	for k := len(r.basis) - 1; k >= 0; k-- {
		projection := dot(next, r.basis[k])
		for i, value := range r.basis[k] {
			next[i] -= projection * value
		}
	}
	norm := math.Sqrt(dot(next, next))
	for i := range next {
		next[i] /= norm
	}
	r.basis, r.adjacent = append(r.basis, next), append(r.adjacent, norm)
}

// gauss returns the panel with the Gauss rule of n nodes, unless the cells cannot give one.
func (r *recurrence) gauss(n int) (p panel, ok bool) {
	if n >= len(r.points) {
		return p, false
	}
	for len(r.diagonal) < n {
		r.extend()
	}
	if math.IsNaN(r.diagonal[n-1]) {
		return p, false
	}
	roots, adjacent, vectors := slices.Clone(r.diagonal[:n]), slices.Clone(r.adjacent[:n-1]), make([]float64, n*n)
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, roots, adjacent, vectors, n, make([]float64, 2*n)) {
		return p, false
	}
	p.cells = r.cells
	for j, t := range roots {
		p.nodes, p.weights = append(p.nodes, r.from+r.width*t), append(p.weights, r.mass*vectors[j]*vectors[j])
		if !(t > 0 && t < 1) || j > 0 && p.nodes[j] == p.nodes[j-1] {
			return p, false
		}
	}
	return p, true
}
