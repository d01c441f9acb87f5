package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// massDensity is the range of a mass that is a formula, which may vanish in places.
var massDensity = parameter{massParameter.key, 0, massParameter.high, massParameter.fallback}

// A recipe is a clause with its values read.
type recipe struct {
	*clause
	dim             int
	sizes, on       []int
	scale           []float64
	density         formula.Formula
	measure, tuning []quantity // the parameters of the marginal and vector families
	mass            quantity
}

func (c *clause) read() (r recipe, err error) {
	r = recipe{clause: c, dim: 1}
	steps := []func(){
		func() { r.on, err = c.on() },
		func() { r.scale, err = c.scale() },
		func() { r.measure, err = c.quantities(c.marginal.parameters) },
		func() { r.tuning, err = c.quantities(c.vector.parameters) },
		func() { r.mass, err = c.quantity(massDensity, formula.Location) },
	}
	if c.marginal.typed {
		steps = append(steps, func() { r.density, err = c.typedDensity() })
	}
	if c.vector.sized != nil {
		steps = append(steps, func() { r.sizes, err = c.sizes() })
	} else if c.vector.name != "" {
		steps = append(steps, func() { r.dim, err = c.dim(r.on) })
	}
	for _, step := range steps {
		if step(); err != nil {
			return r, c.name.fault(err)
		}
	}
	return r, nil
}

func (c *clause) typedDensity() (formula.Formula, error) {
	source, given := c.values[densityKey]
	if !given {
		return formula.Formula{}, errors.New("density is missing: give a formula in s, as in density=exp(-s^2)/s")
	}
	f, err := source.compile(formula.Size|formula.Location, "the density does not parse")
	if err == nil && f.Uses == formula.Location {
		err = source.fault(errors.New("the density must be a formula in the size s; x is the location"))
	}
	return f, err
}

// blame puts a constructor's error at the value that caused it.
func (r recipe) blame(err error) error {
	if fault := (rangeError{}); errors.As(err, &fault) {
		return r.choice(fault.key, "").fault(err)
	}
	return r.name.fault(err)
}

func (r recipe) measureAt(x float64) (Measure, error) {
	m, err := r.marginal.build(slice.Map(r.measure, func(q quantity) float64 { return q.at(x) }), r.density.Fixed(x))
	if r.marginal.typed && err != nil {
		err = r.values[densityKey].fault(err)
	}
	if r.densityVaries() && err == nil {
		levy.Terms(m)[0].IntegrateMoments()
	}
	return m, err
}

// at returns the homogeneous model with the parameters' values at x, at mass 1 and
// before it is placed.
func (r recipe) at(x float64) (Model, error) {
	measure, err := r.measureAt(x)
	switch {
	case err != nil:
		return Model{}, err
	case r.vector.sized != nil:
		return r.vector.sized(measure, r.sizes)
	case r.vector.build != nil:
		return r.vector.build(measure, r.dim, slice.Map(r.tuning, func(q quantity) float64 { return q.at(x) }))
	}
	return Scalar(measure), nil
}

// model returns the recipe's model before it is placed, and without a constant mass.
func (r recipe) model() (Model, error) {
	if r.mass.formula == nil && !r.lawVaries() {
		return r.at(0)
	}
	at := func(x float64) (Model, error) {
		m, err := r.at(x)
		return m, atLocation(x, err)
	}
	// Limits that join two parameters are most likely broken at an end.
	for _, x := range []float64{1e-9, 1 - 1e-9} {
		if _, err := at(x); err != nil {
			return Model{}, err
		}
	}
	middle, err := r.at(1 / math.Pi)
	if err != nil {
		return Model{}, err
	}
	if !r.lawVaries() { // so that all sets share its tables
		at = func(float64) (Model, error) { return middle, nil }
	}
	integrand, err := r.integrand()
	if err != nil {
		return Model{}, err
	}
	rule, err := location.NewRule(integrand, 0, 1)
	if r.densityVaries() {
		err = r.checkAverage(rule, err)
	}
	if err != nil {
		return Model{}, err
	}
	if err := massDensity.check(slice.Sum(rule.Weights)); err != nil {
		return Model{}, fmt.Errorf("over all x, %w", err)
	}
	return averaged([]fieldTerm{{at, integrand, rule}}, []phrase{r.withFormulas(middle.phrases[0])})
}

func (r recipe) densityVaries() bool { return r.density.Uses&formula.Location != 0 }

func (r recipe) measureVaries() bool {
	return r.densityVaries() || slices.ContainsFunc(r.measure, quantity.varies)
}

// lawVaries reports whether more than the mass depends on the location.
func (r recipe) lawVaries() bool {
	return r.measureVaries() || slices.ContainsFunc(r.tuning, quantity.varies)
}

func (q quantity) varies() bool { return q.formula != nil }

// withFormulas puts the formulas in the place of their values at one location.
func (r recipe) withFormulas(p phrase) phrase {
	formulas := map[string]string{densityKey: r.density.String()}
	for _, q := range slices.Concat(r.measure, r.tuning) {
		if q.formula != nil {
			formulas[q.key] = q.formula.String()
		}
	}
	p.settings = slice.Map(p.settings, func(s syntax.Setting) syntax.Setting {
		if text, found := formulas[s.Key]; found {
			s.Value = text
		}
		return s
	})
	if r.mass.formula != nil {
		p.density = r.mass.formula.String()
	}
	return p
}

// constantMass returns the mass, or 1 if it is a formula.
func (r recipe) constantMass() float64 {
	if r.mass.formula != nil {
		return 1
	}
	return r.mass.number
}
