package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

// A field is a Lévy intensity that depends on the location x. A model that has one
// holds its average over the model's set, as a sum of homogeneous parts.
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
		rule, err := location.NewRule(terms[k].integrand, a, b)
		if err != nil {
			return nil, err
		}
		terms[k].rule = rule
	}
	return terms, nil
}

// averaged returns the model whose Lévy measure is the sum of the terms' averages.
func averaged(terms []fieldTerm, summands []syntax.Summand) (Model, error) {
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
	m, err := sumOf(dim, parts, summands)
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
	locator := sync.OnceValue(func() *location.Locator {
		return location.NewLocator(slice.Map(f.terms, fieldTerm.forLocator), v.Parts, f.regrouped)
	})
	m.field = &f
	v.Locate = func(part int, logSize, uniform float64) float64 { return locator().Locate(part, logSize, uniform) }
}

func (t fieldTerm) forLocator() location.Term {
	return location.Term{Rule: t.rule, PartsAt: func(node float64) []vector.Part {
		local, _ := t.at(node) // the average was built from it
		return local.weighted(1)
	}}
}

// atUnitMass returns the model's vector as a model of mass 1, on all the locations.
func (m Model) atUnitMass() Model {
	m.mass, m.wholeMass, m.from, m.to, m.law = 1, 1, 0, 1, massLaw{}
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
func (m Model) fieldTerms(domain location.Domain) ([]fieldTerm, error) {
	if !m.Homogeneous() {
		return m.field.terms, nil
	}
	constant := fieldTerm{at: func(float64) (Model, error) { return m.atUnitMass(), nil }}
	constant.integrand = location.Integrand{Domain: domain, Mass: func(float64) float64 { return 1 }}
	return fittedTerms([]fieldTerm{constant}, domain.From, domain.To)
}

// composeFields is Compose for complete terms, some of which depend on the location.
func composeFields(dim int, terms []Term, summands []syntax.Summand) (Model, error) {
	var placed []fieldTerm
	domain := terms[slices.IndexFunc(terms, func(t Term) bool { return !t.Model.Homogeneous() })].Model.domain()
	for _, t := range terms {
		if t.Model.from != 0 || t.Model.to != 1 || !t.Model.Homogeneous() && t.Model.domain() != domain {
			return Model{}, errors.New("a sum that depends on the location needs its terms on all of (0, 1): restrict the sum instead")
		}
		own, err := t.Model.fieldTerms(domain)
		if err != nil {
			return Model{}, err
		}
		for _, term := range own {
			placed = append(placed, term.through(func(local Model) Model {
				local.mass *= t.Model.mass
				here := Term{local, t.On, t.Scale}
				return newModel(vector.New(dim, here.parts()), here.summands(dim))
			}))
		}
	}
	return averaged(placed, summands)
}

// at returns the homogeneous model with the field's intensity at x, or the zero Model if it has no mass there.
func (f *field) at(x float64) (Model, error) {
	var parts []vector.Part
	var summands []syntax.Summand
	dim := 0
	for _, t := range f.terms {
		mass := t.integrand.Mass(x)
		if mass == 0 {
			continue
		}
		if !(mass > 0) || math.IsInf(mass, 1) {
			return Model{}, location.ErrorAt(x, ErrPole)
		}
		local, err := t.at(x)
		if err != nil {
			return Model{}, err
		}
		local.mass *= mass
		if len(f.terms) == 1 {
			return local, nil
		}
		dim, parts = local.Dim(), append(parts, local.weighted(1)...)
		for _, p := range local.summands {
			p.Mass *= local.mass
			summands = append(summands, p)
		}
	}
	if parts == nil {
		return Model{}, nil
	}
	return sumOf(dim, parts, summands)
}
