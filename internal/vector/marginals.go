package vector

import (
	"errors"
	"fmt"

	"github.com/crvsim/crvsim/internal/levy"
)

// ErrNoMass says that a coordinate has no jumps, as where a mass that is a formula is zero.
var ErrNoMass = errors.New("no mass")

// Marginals holds the Lévy measures of a vector's coordinates.
type Marginals struct {
	Distinct []levy.Measure
	// Which gives each coordinate's place in Distinct. It is nil if they all have the first.
	Which   []int
	Average levy.Measure
}

// Of returns the measure of one coordinate.
func (m Marginals) Of(coordinate int) levy.Measure {
	if m.Which == nil {
		return m.Average
	}
	return m.Distinct[m.Which[coordinate]]
}

func (v *Vector) deriveMarginals() (Marginals, error) {
	for _, p := range v.Parts {
		if _, err := p.marginal(); err != nil {
			return Marginals{}, err
		}
	}
	// Coordinates that the same parts move by the same factors have one marginal.
	classes := partition(v.Dim, v.Parts, func(p *Part, at position) role { return role{factor: p.Factor(at.place)} })
	m := Marginals{Which: make([]int, v.Dim)}
	var weighted []levy.Measure
	var empty error
	for _, class := range classes {
		marginal := v.marginalOf(class[0])
		if levy.IsZero(marginal) {
			empty = fmt.Errorf("coordinate %d has %w", class[0]+1, ErrNoMass)
		}
		if len(m.Distinct) == 0 || !levy.Equal(marginal, m.Distinct[0]) {
			for _, i := range class {
				m.Which[i] = len(m.Distinct)
			}
			m.Distinct = append(m.Distinct, marginal)
		}
		weighted = append(weighted, marginal.Times(float64(len(class))/float64(v.Dim)))
	}
	if len(m.Distinct) == 1 {
		return Marginals{Distinct: m.Distinct, Average: m.Distinct[0]}, empty
	}
	m.Average = levy.Measure{}.Plus(weighted...)
	return m, empty
}

// marginalOf adds up what the parts, whose marginals are known to have no error, give a coordinate.
func (v *Vector) marginalOf(coordinate int) levy.Measure {
	var addends []levy.Measure
	for k, p := range v.Parts {
		if at, moved := v.indexes()[k].of(coordinate); moved {
			own, _ := p.marginal()
			addends = append(addends, own.Times(p.Weight).Stretched(p.Factor(at.place)))
		}
	}
	return levy.Measure{}.Plus(addends...)
}
