package crv

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/vector"
)

// Homogeneous reports whether the model's intensity is the same at every location.
func (m Model) Homogeneous() bool { return m.vector().Locate == nil }

// Set returns the ends of the interval of locations on which the model is evaluated.
func (m Model) Set() (a, b float64) { return m.from, m.to }

// Breaks returns increasing locations, from one end of the Set to the other, between
// which the model changes smoothly.
func (m Model) Breaks() []float64 {
	if m.Homogeneous() {
		return []float64{m.from, m.to}
	}
	var breaks []float64
	for _, t := range m.field.terms {
		breaks = append(breaks, t.rule.Breaks...)
	}
	slices.Sort(breaks)
	return slices.Compact(breaks)
}

// On returns the model evaluated on the locations from a to b, whatever its Set
// was. The mass is per unit of length. A model with formulas in x must stay where those
// were checked: within 0 to 1, or within the set of ParseOn.
func (m Model) On(a, b float64) (Model, error) {
	if err := m.built(); err != nil {
		return Model{}, err
	}
	if err := checkSet(a, b); err != nil {
		return Model{}, err
	}
	if d := m.domain(); a < d.From || b > d.To {
		return Model{}, fmt.Errorf("the set from %g to %g is out of range: the formulas in x were read for %g to %g", a, b, d.From, d.To)
	}
	if a == m.from && b == m.to {
		return m, nil
	}
	if !m.Homogeneous() {
		terms, err := fittedTerms(m.field.terms, a, b)
		if err != nil {
			return Model{}, err
		}
		average, err := checked(averaged(terms, m.summands))
		if err != nil {
			return Model{}, err
		}
		m.holder, m.origin = average.holder, average.origin
	}
	return m.withSet(a, b)
}

func checkSet(a, b float64) error {
	if !(a >= 0 && b-a >= location.NarrowestSet && b <= location.LatestEnd) {
		return fmt.Errorf("the set from %g to %g is out of range: it must run upwards, by at least %g, within 0 to %g",
			a, b, location.NarrowestSet, location.LatestEnd)
	}
	return nil
}

// withSet finishes a model whose vector is the average from a to b.
func (m Model) withSet(a, b float64) (Model, error) {
	m.mass, m.from, m.to = m.wholeMass*(b-a), a, b
	switch {
	case b-a <= 1 || m.mass <= massParameter.high:
		return m, nil
	case m.wholeMass == 1: // as for a sum, or a mass that is a formula, whose true mass lies in the vector
		return Model{}, fmt.Errorf("the set from %g to %g is longer than %g, which needs one term whose mass is a number below 1: "+
			"take a larger unit of length", a, b, massParameter.high)
	}
	return Model{}, fmt.Errorf("the set from %g to %g has the mass %g, and the limit is %g: the mass is per unit of length",
		a, b, m.mass, massParameter.high)
}

// domain returns the locations on which the model can be evaluated.
func (m Model) domain() location.Domain {
	if m.Homogeneous() {
		return location.Domain{To: location.LatestEnd}
	}
	return m.field.terms[0].integrand.Domain
}

// At returns the homogeneous model on (0, 1) that has everywhere the intensity
// that this one has at x. It is an error if some coordinate has no jumps there.
func (m Model) At(x float64) (Model, error) {
	if err := m.built(); err != nil {
		return Model{}, err
	}
	if d := m.domain(); !(x >= d.From && x <= d.To) {
		return Model{}, fmt.Errorf("x = %g is out of range: it must be from %g to %g", x, d.From, d.To)
	}
	local, err := m.intensity(x)
	if err == nil && local.origin == nil {
		err = fmt.Errorf("the model has %w at x = %g", ErrNoMass, x)
	}
	return checked(local, err)
}

// ErrNoMass is the error of Model.At and Model.On where a mass that is a formula is zero.
var ErrNoMass = vector.ErrNoMass

// ErrPole is the error of Model.At where a mass that is a formula has no finite value, as it may at an end.
var ErrPole = errors.New("the mass has no finite value")

// ErrEmpty is the ErrNoMass of Model.On where no coordinate has any.
var ErrEmpty = fmt.Errorf("the model has %w", ErrNoMass)

// intensity is At, but allows coordinates with no jumps. It is the zero Model if none has any.
func (m Model) intensity(x float64) (Model, error) {
	local := m.atUnitMass()
	if !m.Homogeneous() {
		var err error
		local, err = m.field.at(x)
		if err != nil {
			return Model{}, err
		}
	}
	local.mass *= m.wholeMass
	local.wholeMass = local.mass
	if m.law.random() && local.origin != nil {
		local.law = massLaw{m.law.shape, m.law.rate * (m.wholeMass / local.mass)}
	}
	return local, nil
}

func (m Model) equalEverywhere(other Model) bool {
	if m.from != other.from || m.to != other.to {
		return false
	}
	if m.origin == other.origin {
		return levy.Alike(m.mass, other.mass)
	}
	differ := func(x float64) bool {
		a, errA := m.intensity(x)
		b, errB := other.intensity(x)
		return errA != nil || errB != nil || !a.Equal(b)
	}
	differsSomewhere := func(t fieldTerm) bool { return slices.ContainsFunc(t.rule.Samples(), differ) }
	for _, f := range []*field{m.field, other.field} {
		if f != nil && slices.ContainsFunc(f.terms, differsSomewhere) {
			return false
		}
	}
	return true
}
