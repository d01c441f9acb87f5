package crv

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// massDensity is the range of a mass that is a formula, which may vanish in places.
var massDensity = parameter{massParameter.key, 0, massParameter.high, massParameter.fallback}

// averageOverLocations returns the model of a term that has formulas in x: the average,
// by a quadrature rule on its domain, of the homogeneous models at each location.
func (t boundTerm) averageOverLocations() (Model, error) {
	at := func(x float64) (Model, error) {
		m, err := t.modelAt(x)
		return m, location.ErrorAt(x, err)
	}
	// Limits that join two parameters are most likely broken at an end.
	for _, x := range t.domain.NearEnds() {
		if _, err := at(x); err != nil {
			return Model{}, err
		}
	}
	interior, err := t.modelAt(t.domain.Interior())
	if err != nil {
		return Model{}, err
	}
	if !t.lawVaries() { // so that all sets use the same tables
		at = func(float64) (Model, error) { return interior, nil }
	}
	intensity := t.intensity()
	integrand, err := intensity.Integrand()
	if err != nil {
		return Model{}, err
	}
	rule, err := intensity.Rule(integrand)
	if err != nil {
		return Model{}, err
	}
	if err := massDensity.check(slice.Sum(rule.Weights)); err != nil {
		return Model{}, fmt.Errorf("over all x, %w", err)
	}
	return averaged([]fieldTerm{{at, integrand, rule}}, []syntax.Summand{t.withFormulas(interior.summands[0])})
}

// intensity tells package location how the term depends on x. It must build at the domain's Interior.
func (t boundTerm) intensity() location.Intensity {
	in := location.Intensity{Domain: t.domain, KernelVaries: t.kernelVaries()}
	if t.mass.varies() {
		in.Mass = &location.Formula{Formula: *t.mass.formula, Place: t.mass.source.AtValue}
	}
	if t.measureVaries() {
		in.Measure = t.measureAt
	}
	if t.densityVaries() {
		in.Density = &location.Formula{Formula: t.density, Place: t.Get(densityKey, "").AtValue}
	}
	for _, q := range t.measureValues {
		if q.varies() {
			in.Parameters = append(in.Parameters, q.varyingParameter(t.domain))
		}
	}
	for _, q := range t.kernelValues {
		if !q.varies() {
			continue
		}
		p := q.varyingParameter(t.domain)
		if t.vector.tests != nil {
			measure, _ := t.measureAt(t.domain.Interior())
			p.Tests = t.vector.tests(p, t.dim, measure)
		}
		in.Parameters = append(in.Parameters, p)
	}
	return in
}

// varyingParameter returns a quantity that is a formula, with the test functions of its range.
func (q quantity) varyingParameter(domain location.Domain) location.Parameter {
	p := location.Parameter{
		Formula: location.Formula{Formula: *q.formula, Place: q.source.AtValue},
		Domain:  domain, Low: q.low, High: q.high, Check: q.check,
	}
	p.Tests = p.RangeTests()
	return p
}

// withFormulas puts the formulas in the place of their values at one location.
func (t boundTerm) withFormulas(local syntax.Summand) syntax.Summand {
	formulas := map[string]string{densityKey: t.density.String()}
	for _, q := range slices.Concat(t.measureValues, t.kernelValues) {
		if q.varies() {
			formulas[q.key] = q.formula.String()
		}
	}
	local.Family.Settings = slice.Map(local.Family.Settings, func(s syntax.Setting) syntax.Setting {
		if text, found := formulas[s.Key]; found {
			s.Value = text
		}
		return s
	})
	if t.mass.varies() {
		local.MassFormula = t.mass.formula.String()
	}
	return local
}
