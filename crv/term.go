package crv

import (
	"errors"
	"slices"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// build makes the model of one term of a model string, whose values have been read, and
// returns it with its coordinates and scales. allowedMass is the range of a constant mass.
func (t boundTerm) build(allowedMass parameter) (Term, error) {
	m, err := t.unitModel()
	if err != nil {
		return Term{}, err
	}
	mass := t.mass.number
	if t.mass.varies() { // it is part of the Lévy measure
		mass = 1
	}
	if err := allowedMass.check(mass); err != nil {
		return Term{}, err
	}
	m.mass, m.wholeMass = mass, mass
	placed := Term{m, t.on, t.scale}
	err = placed.complete()
	return placed, err
}

// unitModel returns the term's model before it is placed, and without a constant mass.
func (t boundTerm) unitModel() (Model, error) {
	if t.mass.varies() || t.lawVaries() {
		return t.averageOverLocations()
	}
	return t.modelAt(0)
}

// modelAt returns the homogeneous model with the parameters' values at x, at mass 1 and before it is placed.
func (t boundTerm) modelAt(x float64) (Model, error) {
	measure, err := t.measureAt(x)
	switch {
	case err != nil:
		return Model{}, err
	case t.vector.sized != nil:
		return t.vector.sized(measure, t.sizes)
	case t.vector.build != nil:
		return t.vector.build(measure, t.dim, valuesAt(t.kernelValues, x))
	}
	return Scalar(measure), nil
}

// measureAt returns the term's one-dimensional measure at x.
func (t boundTerm) measureAt(x float64) (Measure, error) {
	m, err := t.marginal.build(valuesAt(t.measureValues, x), t.density.Fixed(x))
	if t.marginal.typed && err != nil {
		return m, t.Get(densityKey, "").AtValue(err)
	}
	if t.densityVaries() && err == nil {
		levy.Terms(m)[0].IntegrateMoments()
	}
	return m, err
}

func valuesAt(quantities []quantity, x float64) []float64 {
	return slice.Map(quantities, func(q quantity) float64 { return q.at(x) })
}

func (t boundTerm) densityVaries() bool { return t.density.Uses&formula.Location != 0 }

func (t boundTerm) measureVaries() bool {
	return t.densityVaries() || slices.ContainsFunc(t.measureValues, quantity.varies)
}

func (t boundTerm) kernelVaries() bool { return slices.ContainsFunc(t.kernelValues, quantity.varies) }

// lawVaries reports whether more than the mass depends on the location.
func (t boundTerm) lawVaries() bool { return t.measureVaries() || t.kernelVaries() }

// atCause places a constructor's error at the value that caused it, or else at the name.
func (t boundTerm) atCause(err error) error {
	var outOfRange rangeError
	if errors.As(err, &outOfRange) {
		return t.Get(outOfRange.key, "").AtValue(err)
	}
	return t.AtName(err)
}
