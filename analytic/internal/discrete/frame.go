package discrete

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"gonum.org/v1/gonum/floats"
)

// A frame maps jumps to the smallest space in which the problem keeps its
// cost. It uses two exact reductions.
//
// Where both measures are unchanged by permuting a class of coordinates,
// sorting within the class changes nothing: it brings no two points further
// apart, and any plan between the sorted measures can be permuted back.
//
// Where one measure lies in a subspace, the distance from a point to it depends
// only on the point's projection and on the length of what is left over.
type frame struct {
	dim     int
	classes [][]int
	basis   [][]float64 // orthonormal, of the subspace; nil if none is used
}

// symmetryClasses returns the sets of coordinates that can be permuted in all
// the parts. The groups of a part are disjoint, and a part treats the
// coordinates of a group alike.
func symmetryClasses(dim int, parts []crv.Part) [][]int {
	const absent, alone = 0, 1
	roles := make([][]int, dim)
	for i := range roles {
		roles[i] = make([]int, len(parts))
	}
	for k, part := range parts {
		for g, group := range part.Groups {
			role := alone
			if len(group) > 1 {
				role = alone + 1 + g
			}
			for _, i := range group {
				roles[i][k] = role
			}
		}
	}
	var classes [][]int
	for i, role := range roles {
		c := slices.IndexFunc(classes, func(class []int) bool { return slices.Equal(roles[class[0]], role) })
		if c < 0 {
			c, classes = len(classes), append(classes, nil)
		}
		classes[c] = append(classes[c], i)
	}
	return classes
}

// An orbit is a group of coordinates that stands for all the groups of its part
// that sorting maps to the same place.
type orbit struct {
	group  []int
	copies float64
}

func (f frame) orbits(part crv.Part) []orbit {
	var orbits []orbit
	seen := map[string]int{}
	for _, group := range part.Groups {
		var key []int
		for k, x := range f.ray(group) {
			if x > 0 {
				key = append(key, k)
			}
		}
		name := fmt.Sprint(key)
		if _, ok := seen[name]; !ok {
			seen[name], orbits = len(orbits), append(orbits, orbit{group: group})
		}
		orbits[seen[name]].copies++
	}
	return orbits
}

// ray returns the sorted indicator of a group.
func (f frame) ray(group []int) []float64 {
	ones, ray := make([]float64, len(group)), make([]float64, f.dim)
	floats.AddConst(1, ones)
	f.fold(group, ones, ray, make([]float64, f.dim))
	return ray
}

// fold writes to point the jump that has the given values on a group, sorted
// within each class.
func (f frame) fold(group []int, values, point, scratch []float64) {
	clear(scratch)
	for k, i := range group {
		scratch[i] = values[k]
	}
	for _, class := range f.classes {
		for k, i := range class {
			point[k] = scratch[i]
		}
		slices.Sort(point[:len(class)])
		point = point[len(class):]
	}
}

// span returns an orthonormal basis of a space of at most limit dimensions that
// holds the parts, or nil if they do not lie on few enough rays.
func (f frame) span(parts []crv.Part, limit int) [][]float64 {
	var basis [][]float64
	for _, part := range parts {
		if part.Uniforms() > 0 {
			return nil
		}
		for _, o := range f.orbits(part) {
			ray := f.ray(o.group)
			for _, axis := range basis {
				floats.AddScaled(ray, -floats.Dot(ray, axis), axis)
			}
			if length := floats.Norm(ray, 2); length > 1e-9 {
				floats.Scale(1/length, ray)
				basis = append(basis, ray)
			}
			if len(basis) > limit {
				return nil
			}
		}
	}
	return basis
}

// newFrame returns the frame for two models' parts.
func newFrame(dim int, a, b []crv.Part) frame {
	f := frame{dim: dim, classes: symmetryClasses(dim, slices.Concat(a, b))}
	limit := min(dim, maxReducedDim) - 1
	for _, parts := range [][]crv.Part{a, b} {
		if basis := f.span(parts, limit); basis != nil {
			f.basis, limit = basis, len(basis)-1
		}
	}
	return f
}

// reducedDim is the number of coordinates that project writes.
func (f frame) reducedDim() int {
	if f.basis == nil {
		return f.dim
	}
	return len(f.basis) + 1
}

// project writes the coordinates of a folded point, which it overwrites.
func (f frame) project(point, reduced []float64) {
	if f.basis == nil {
		copy(reduced, point)
		return
	}
	for k, axis := range f.basis {
		reduced[k] = floats.Dot(point, axis)
		floats.AddScaled(point, -reduced[k], axis)
	}
	reduced[len(f.basis)] = math.Sqrt(floats.Dot(point, point))
}
