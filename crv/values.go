package crv

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/syntax"
)

// readValues turns the text of the term's settings into numbers, lists and formulas on a domain.
func (t *boundTerm) readValues(domain location.Domain) error {
	t.domain = domain
	for _, read := range []func() error{t.readPlacement, t.readParameters, t.readDensity, t.readDim} {
		if err := read(); err != nil {
			return t.AtName(err)
		}
	}
	return nil
}

func (t *boundTerm) readPlacement() (err error) {
	if t.Has(syntax.OnKey) {
		t.on, err = t.Get(syntax.OnKey, "").Coordinates(MaxDim)
	}
	if err == nil && t.Has(syntax.ScaleKey) {
		t.scale, err = t.Get(syntax.ScaleKey, "").Numbers(MaxDim)
	}
	return err
}

func (t *boundTerm) readParameters() (err error) {
	allowed := formula.Location
	if t.marginal.constant {
		allowed = 0
	}
	t.measureValues, err = t.readQuantities(t.marginal.parameters, allowed)
	if err != nil {
		return err
	}
	t.kernelValues, err = t.readQuantities(t.vector.parameters, formula.Location)
	if err != nil {
		return err
	}
	return t.readMass()
}

func (t *boundTerm) readMass() (err error) {
	switch source := t.Get(syntax.MassKey, ""); {
	case t.marginal.mass != nil:
		t.mass.number, t.massLaw = t.marginal.mass(valuesAt(t.measureValues, 0))
	case source.IsLaw():
		t.massLaw, err = readMassLaw(source)
		t.mass.number = t.massLaw.shape / t.massLaw.rate
	default:
		t.mass, err = t.readQuantity(massDensity, formula.Location)
	}
	return err
}

func (t *boundTerm) readDensity() (err error) {
	if !t.marginal.typed {
		return nil
	}
	if !t.Has(densityKey) {
		return errors.New("density is missing: give a formula in s, as in density=exp(-s^2)/s")
	}
	source := t.Get(densityKey, "")
	t.density, err = source.Formula(formula.Size|formula.Location, "the density does not parse")
	if err == nil && t.density.Uses == formula.Location {
		return source.AtValue(errors.New("the density must be a formula in the size s; x is the location"))
	}
	return err
}

// readDim reads d, or the sizes that take its place. Without d, on= gives the dimension.
func (t *boundTerm) readDim() (err error) {
	switch {
	case t.vector.name == "":
		t.dim = 1
		return nil
	case t.vector.sized != nil && !t.Has(sizesKey):
		return errors.New("sizes is missing: give the sizes of the blocks, as in sizes=2+2+3")
	case t.vector.sized != nil:
		t.sizes, err = t.Get(sizesKey, "").WholeNumbers(MaxDim)
		return err
	case t.on != nil && !t.Has(dimParameter.key):
		t.dim = len(t.on)
		return nil
	}
	d, err := t.readQuantity(dimParameter, 0)
	if err != nil {
		return err
	}
	if d.number != math.Trunc(d.number) {
		return d.source.AtValue(fmt.Errorf("d = %g is not a whole number %s", d.number, dimParameter.allowed()))
	}
	t.dim = int(d.number)
	return d.source.AtValue(dimParameter.check(d.number))
}

// A quantity is the value of a parameter: a number, or a formula in the location.
type quantity struct {
	parameter
	source  syntax.Setting
	number  float64
	formula *formula.Formula // nil for a number
}

func (q quantity) varies() bool { return q.formula != nil }

func (q quantity) at(x float64) float64 {
	if q.formula == nil {
		return q.number
	}
	return q.formula.At(0, x)
}

// readQuantity reads a parameter. A number's range is the constructor's to check.
func (t *boundTerm) readQuantity(p parameter, allowed formula.Variables) (quantity, error) {
	q := quantity{parameter: p, source: t.Get(p.key, p.fallback)}
	if !t.Has(p.key) && p.fallback == "" {
		return q, t.AtName(fmt.Errorf("%s is missing: give %s=VALUE, %s", p.key, p.key, p.allowed()))
	}
	if number, err := strconv.ParseFloat(q.source.Value, 64); err == nil {
		q.number = number
		return q, nil
	}
	context := fmt.Sprintf("%s = %.40q is not a number %s, nor a formula", p.key, q.source.Value, p.allowed())
	f, err := q.source.Formula(allowed, context)
	if err != nil {
		return q, err
	}
	if f.Uses == 0 {
		q.number = f.At(0, 0)
		return q, nil
	}
	q.formula = &f
	return q, q.source.AtValue(q.checkEverywhere(t.domain))
}

func (t *boundTerm) readQuantities(parameters []parameter, allowed formula.Variables) ([]quantity, error) {
	var values []quantity
	for _, p := range parameters {
		q, err := t.readQuantity(p, allowed)
		if err != nil {
			return nil, err
		}
		values = append(values, q)
	}
	return values, nil
}

// checkEverywhere looks for a location at which a formula leaves its range.
func (q quantity) checkEverywhere(domain location.Domain) error {
	const steps = 2048
	for k := range steps + 1 {
		x := domain.At(float64(k) / steps)
		if k == steps {
			x = domain.To
		}
		value, atEnd := q.at(x), k == 0 || k == steps
		if atEnd && math.IsNaN(value) { // as x·log x is, where only its limit counts
			continue
		}
		if domain.MayHavePole(x) && math.IsInf(value, 1) && q.parameter == massDensity { // a pole, which may be integrable
			continue
		}
		if err := q.check(value); err != nil {
			return location.ErrorAt(x, err)
		}
	}
	return nil
}
