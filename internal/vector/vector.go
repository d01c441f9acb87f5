package vector

import (
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Vector is a Lévy measure on an orthant: the sum of its parts. It is safe for concurrent
// use, and derives each of its measures when that is first asked for.
type Vector struct {
	Dim   int
	Parts []Part
	// Locate, if set, returns the location of a part's atom of the given size; a uniform in
	// (0, 1) gives it its right law. Otherwise the locations are uniform.
	Locate func(part int, logSize, uniform float64) float64

	// Marginals may be an error and still hold: see ErrNoMass.
	Marginals func() (Marginals, error)
	// Total returns the Lévy measure of the sum of the coordinates, or kernel.ErrNoSum.
	Total func() (levy.Measure, error)

	indexes func() []positionIndex // one for each part
}

// New returns the sum of the parts in dim coordinates.
func New(dim int, parts []Part) *Vector {
	v := &Vector{Dim: dim, Parts: parts}
	v.indexes = sync.OnceValue(func() []positionIndex { return slice.Map(parts, newPositionIndex) })
	v.Marginals, v.Total = sync.OnceValues(v.deriveMarginals), sync.OnceValues(v.deriveTotal)
	return v
}

// WithMarginal is New for parts that are known to give every coordinate this marginal.
func WithMarginal(marginal levy.Measure, dim int, parts []Part) *Vector {
	v := New(dim, parts)
	v.Marginals = func() (Marginals, error) {
		return Marginals{Distinct: []levy.Measure{marginal}, Average: marginal}, nil
	}
	return v
}

// A Holder gives the product's packages, and no others, the Vector of a type that embeds it.
type Holder struct{ vector *Vector }

// Hold returns the Holder of a vector.
func Hold(v *Vector) Holder { return Holder{v} }

func (h Holder) held() *Vector { return h.vector }

// Of returns the Vector of a crv.Model, which leaves out its mass. It is nil for the zero Model.
func Of[Model interface{ held() *Vector }](model Model) *Vector { return model.held() }

// IsComonotone reports whether all coordinates are equal, as they are in one dimension.
func (v *Vector) IsComonotone() bool {
	return v.Dim == 1 || !slices.ContainsFunc(v.Parts, func(p Part) bool {
		return !p.OnRay() || p.Places() < v.Dim || p.Factors != nil
	})
}

func (v *Vector) deriveTotal() (levy.Measure, error) {
	totals := make([]levy.Measure, len(v.Parts))
	for k, p := range v.Parts {
		total, err := p.groupTotal()
		if err != nil {
			return levy.Measure{}, err
		}
		totals[k] = total.Times(p.Weight * float64(len(p.Groups)))
	}
	return levy.Measure{}.Plus(totals...), nil
}

// groupTotal returns the measure of the sum of one group's coordinates, at weight 1.
func (p *Part) groupTotal() (levy.Measure, error) {
	if slice.AllEqual(p.Factors) {
		sum, err := p.sum()
		return sum.Stretched(p.Factor(0)), err
	}
	summer, ok := p.Kernel.(kernel.WeightedSummer)
	if !ok {
		return levy.Measure{}, kernel.ErrNoSum
	}
	return summer.WeightedSum(p.Source, p.Factors)
}
