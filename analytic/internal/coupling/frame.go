package coupling

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// maxSpan is the most dimensions that are worth projecting on.
const maxSpan = 32

// A frame maps a sorted jump to a point: its coordinates in an orthonormal basis
// and the length of what is left. That stretches no distance, and keeps every
// distance to the basis' span. With no basis the point is the jump.
type frame struct {
	dim   int // of a point
	basis [][]float64
}

// newFrame returns the smallest frame that keeps the cost between the sides.
func newFrame(dim int, sides [2][]*component) frame {
	f := frame{dim: dim}
	for _, side := range sides {
		if basis := span(side, dim, min(f.dim-2, maxSpan)); basis != nil {
			f = frame{len(basis) + 1, basis}
		}
	}
	return f
}

// span returns an orthonormal basis of the side's rays, or nil if it has other
// jumps or needs more than limit vectors.
func span(side []*component, dim, limit int) (basis [][]float64) {
	for _, s := range side {
		if s.ray == nil {
			return nil
		}
		rest := make([]float64, dim)
		floats.ScaleTo(rest[:len(s.ray)], 1/floats.Norm(s.ray, 2), s.ray)
		for range 2 { // once leaves too much rounding between close rays
			for _, axis := range basis {
				floats.AddScaled(rest, -floats.Dot(rest, axis), axis)
			}
		}
		if length := floats.Norm(rest, 2); length > 1e-9 {
			floats.Scale(1/length, rest)
			basis = append(basis, rest)
		}
		if len(basis) > limit {
			return nil
		}
	}
	return basis
}

func (f frame) project(jump, point []float64) []float64 {
	if f.basis == nil {
		clear(point[copy(point, jump):])
		return point
	}
	rest := lengthSq(jump)
	for k, axis := range f.basis {
		point[k] = floats.Dot(jump, axis[:len(jump)])
		rest -= point[k] * point[k]
	}
	point[len(f.basis)] = math.Sqrt(max(rest, 0))
	return point
}

// principalFrame returns a frame that fits an interpolant, and keeps as much as it can of a
// candidate's cost: its basis is the main directions of the displacements. The
// candidate's points must be whole jumps.
func (c candidate) principalFrame() (frame, error) {
	moments, shift := mat.NewSymDense(c.dim, nil), make([]float64, c.dim)
	for k, b := range c.bands {
		for i := 0; i < len(c.nodes[k]); i += 4 {
			a := c.nodes[k][i].arc
			c.project(c.point(a.boxes[0]), shift)
			if y := c.point(a.boxes[1]); y != nil {
				floats.Sub(shift, y)
			}
			moments.SymRankOne(moments, b.rate()/float64(len(c.nodes[k]))*curvature(lengthSq(shift), c.order), mat.NewVecDense(c.dim, shift))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(moments, true) {
		return frame{}, errors.New("the main directions of a coupling could not be found")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return frame{gridDim, [][]float64{mat.Col(nil, c.dim-1, &vectors), mat.Col(nil, c.dim-2, &vectors)}}, nil
}
