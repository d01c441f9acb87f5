package location

import (
	"cmp"
	"fmt"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
)

// An Intensity says how one term of a model depends on the location x. Its Integrand
// is a set of test functions that are as hard to integrate over x as the term itself.
type Intensity struct {
	Domain Domain
	// Mass is the density of the base measure, or nil if that is uniform.
	Mass *Formula
	// Parameters holds those of the measure and of the kernel that depend on x.
	Parameters []Parameter
	// Measure returns the one-dimensional Lévy measure at x. It is nil if that is the same everywhere.
	Measure func(x float64) (levy.Measure, error)
	// Density is the Measure's density, if that is a formula in both the size and x.
	Density *Formula
	// KernelVaries says that some of the Parameters are the kernel's.
	KernelVaries bool
}

// A Formula is one of a model string. Place makes an error point at it.
type Formula struct {
	formula.Formula
	Place func(error) error
}

// A Parameter is a formula in x whose values must lie from Low to High, which Check tests.
type Parameter struct {
	Formula
	Domain    Domain
	Low, High float64
	Check     func(value float64) error
	// Tests holds at least one function of its value.
	Tests []TestFunction
}

// ErrorAt names the location of an error, unless that is nil.
func ErrorAt(x float64, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("at x = %.4g, %w", x, err)
}

// Integrand returns what a rule in x must integrate: the Lévy density at many sizes, the
// test functions of each parameter, and one product of them for their interaction.
func (t Intensity) Integrand() (Integrand, error) {
	in := Integrand{Domain: t.Domain, Mass: func(float64) float64 { return 1 }, Spare: t.KernelVaries}
	for _, p := range t.Parameters {
		if err := in.addFeatures(p.Formula, 0); err != nil {
			return in, err
		}
	}
	if t.Mass != nil {
		in.Mass = func(x float64) float64 { return t.Mass.At(0, x) }
		if err := in.addFeatures(*t.Mass, 0); err != nil {
			return in, err
		}
	}
	densities, err := t.newDensityGrid(&in)
	if err != nil {
		return in, err
	}
	in.Tests = func(values []float64, x float64) ([]float64, error) {
		values, err := densities.at(values, x)
		product := 1.0
		for _, p := range t.Parameters {
			value := p.At(0, x)
			err = cmp.Or(err, p.Check(value))
			for _, test := range p.Tests {
				values = append(values, test.At(value))
			}
			product *= p.Tests[0].At(value)
		}
		return append(values, product), ErrorAt(x, err)
	}
	in.Scales = func(integrals []float64) {
		densities.scales(integrals)
		i := len(densities.coordinates)
		for _, p := range t.Parameters {
			for _, test := range p.Tests {
				integrals[i] *= test.Slack
				i++
			}
		}
	}
	return in, nil
}

// addFeatures adds the steps and spikes in x that a formula has at one size.
func (in *Integrand) addFeatures(f Formula, size float64) error {
	found, err := f.Features(formula.Location, formula.Interval{Low: max(in.Domain.From, NarrowestSet), High: in.Domain.To}, size)
	if err == nil {
		in.Breaks, in.Cuts = sortedSet(in.Breaks, found.Breaks), sortedSet(in.Cuts, found.Edges[1:])
	}
	if err != nil || len(in.Cuts) > maxCells {
		return f.Place(fmt.Errorf("%w in %d smooth pieces", errTooRough, maxCells))
	}
	return nil
}
