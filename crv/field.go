package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
)

// A field is a Lévy intensity that depends on the location x in (0, 1).
type field struct {
	terms []fieldTerm
	// regrouped says that the average groups its coordinates as the terms together do, which
	// need not be as each of them does.
	regrouped bool
}

// A fieldTerm is one term of a field's sum: a base measure, and a Lévy measure at each location.
type fieldTerm struct {
	// at returns the homogeneous model at x, which the integrand's Mass then multiplies.
	at        func(x float64) (Model, error)
	integrand location.Integrand
	// rule averages over the model's set.
	rule *location.Rule
}

// fittedTerms returns the terms with rules from a to b.
func fittedTerms(terms []fieldTerm, a, b float64) ([]fieldTerm, error) {
	terms = slices.Clone(terms)
	for k := range terms {
		var err error
		if terms[k].rule, err = location.NewRule(terms[k].integrand, a, b); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

// averaged returns the model whose Lévy measure is the sum of the terms' averages.
func averaged(terms []fieldTerm, phrases []phrase) (Model, error) {
	var parts []vector.Part
	dim := 0
	for _, t := range terms {
		for j, x := range t.rule.Nodes {
			local, err := t.at(x)
			if err != nil {
				return Model{}, err
			}
			dim, parts = local.Dim(), append(parts, local.weighted(t.rule.Weights[j])...)
		}
	}
	if parts == nil {
		breaks := terms[0].rule.Breaks
		return Model{}, fmt.Errorf("%w from x = %g to %g", ErrEmpty, breaks[0], breaks[len(breaks)-1])
	}
	m, err := sumOf(dim, parts, phrases)
	if err != nil {
		return Model{}, err
	}
	m.setField(field{terms: terms})
	return m, nil
}

// weighted returns the model's parts, times its mass and a weight.
func (m Model) weighted(weight float64) []vector.Part {
	return slice.Map(m.vector().Parts, func(p vector.Part) vector.Part { return p.Times(m.mass * weight) })
}

// setField finishes a new model whose vector is the field's average.
func (m Model) setField(f field) {
	v := m.vector()
	locators := sync.OnceValue(func() []locator { return f.newLocators(v.Parts) })
	m.field = &f
	v.Locate = func(part int, logSize, uniform float64) float64 { return locators()[part](logSize, uniform) }
}

// atUnitMass returns the model's vector as a model of mass 1, on all the locations.
func (m Model) atUnitMass() Model {
	m.mass, m.wholeMass, m.from, m.to = 1, 1, 0, 1
	return m
}

// through returns the term changed at each location.
func (t fieldTerm) through(change func(Model) Model) fieldTerm {
	at := t.at
	t.at = func(x float64) (Model, error) {
		local, err := at(x)
		if err != nil {
			return Model{}, err
		}
		return change(local), nil
	}
	return t
}

// fieldTerms returns the model at mass 1 as the terms of a field, also if it is homogeneous.
func (m Model) fieldTerms() ([]fieldTerm, error) {
	if !m.Homogeneous() {
		return m.field.terms, nil
	}
	constant := fieldTerm{at: func(float64) (Model, error) { return m.atUnitMass(), nil }}
	constant.integrand.Mass = func(float64) float64 { return 1 }
	return fittedTerms([]fieldTerm{constant}, m.from, m.to)
}

// composeFields is Compose for complete terms, some of which depend on the location.
func composeFields(dim int, terms []Term, phrases []phrase) (Model, error) {
	var placed []fieldTerm
	for _, t := range terms {
		if t.Model.from != 0 || t.Model.to != 1 {
			return Model{}, errors.New("a sum that depends on the location needs its terms on all of (0, 1): restrict the sum instead")
		}
		own, err := t.Model.fieldTerms()
		if err != nil {
			return Model{}, err
		}
		for _, term := range own {
			placed = append(placed, term.through(func(local Model) Model {
				local.mass *= t.Model.mass
				here := Term{local, t.On, t.Scale}
				return newModel(vector.New(dim, here.parts()), here.phrases(dim))
			}))
		}
	}
	return averaged(placed, phrases)
}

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
// was. The base measure is uniform on (0, 1), unless the mass is a formula.
func (m Model) On(a, b float64) (Model, error) {
	if err := m.Validate(); err != nil {
		return Model{}, err
	}
	if !(a >= 0 && b-a >= 1e-30 && b <= 1) {
		return Model{}, fmt.Errorf("the set from %g to %g is out of range: it must run upwards, by at least 1e-30, within 0 to 1", a, b)
	}
	if a == m.from && b == m.to {
		return m, nil
	}
	if !m.Homogeneous() {
		terms, err := fittedTerms(m.field.terms, a, b)
		if err != nil {
			return Model{}, err
		}
		average, err := checked(averaged(terms, m.phrases))
		if err != nil {
			return Model{}, err
		}
		m.holder, m.origin = average.holder, average.origin
	}
	m.mass, m.from, m.to = m.wholeMass*(b-a), a, b
	return m, nil
}

// At returns the homogeneous model on (0, 1) that has everywhere the intensity
// that this one has at x. It is an error if some coordinate has no jumps there.
func (m Model) At(x float64) (Model, error) {
	if err := m.Validate(); err != nil {
		return Model{}, err
	}
	if !(x >= 0 && x <= 1) {
		return Model{}, fmt.Errorf("x = %g is out of range: it must be from 0 to 1", x)
	}
	local, err := m.intensity(x)
	if err == nil && local.origin == nil {
		err = fmt.Errorf("the model has %w at x = %g", ErrNoMass, x)
	}
	return checked(local, err)
}

// ErrNoMass is the error of Model.At and Model.On where a mass that is a formula is zero.
var ErrNoMass = vector.ErrNoMass

// ErrPole is the error of Model.At where a mass that is a formula has no finite value, as it may at 0 and 1.
var ErrPole = errors.New("the mass has no finite value")

// ErrEmpty is the ErrNoMass of Model.On where no coordinate has any.
var ErrEmpty = fmt.Errorf("the model has %w", ErrNoMass)

// intensity is At, but allows coordinates with no jumps. It is the zero Model if none has any.
func (m Model) intensity(x float64) (Model, error) {
	local := m.atUnitMass()
	if !m.Homogeneous() {
		var err error
		if local, err = m.field.at(x); err != nil {
			return Model{}, err
		}
	}
	local.mass *= m.wholeMass
	local.wholeMass = local.mass
	return local, nil
}

func (f *field) at(x float64) (Model, error) {
	var parts []vector.Part
	var phrases []phrase
	dim := 0
	for _, t := range f.terms {
		mass := t.integrand.Mass(x)
		if mass == 0 {
			continue
		}
		if !(mass > 0) || math.IsInf(mass, 1) {
			return Model{}, atLocation(x, ErrPole)
		}
		local, err := t.at(x)
		if err != nil {
			return Model{}, err
		}
		if local.mass *= mass; len(f.terms) == 1 {
			return local, nil
		}
		dim, parts = local.Dim(), append(parts, local.weighted(1)...)
		for _, p := range local.phrases {
			p.mass *= local.mass
			phrases = append(phrases, p)
		}
	}
	if parts == nil {
		return Model{}, nil
	}
	return sumOf(dim, parts, phrases)
}

func atLocation(x float64, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at x = %.4g, %w", x, err)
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
	for _, f := range []*field{m.field, other.field} {
		if f != nil && slices.ContainsFunc(f.terms, func(t fieldTerm) bool { return slices.ContainsFunc(t.rule.Samples(), differ) }) {
			return false
		}
	}
	return true
}
