package crv

import (
	"math"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/syntax"
)

const densityKey = "density"

var upperParameter = parameter{"upper", 1e-30, math.Inf(1), "Inf"}

var typedDensityFamily = marginalFamily{
	name: "levy", parameters: []parameter{upperParameter}, typed: true,
	constant: true, // the end of a support cannot be averaged over
	build:    func(v []float64, density string) (Measure, error) { return typedDensity(density, v[0]) },
}

// FromDensity returns the measure with the given Lévy density on (0, upper);
// upper may be +Inf. It prints as custom(name).
//
// The density must be safe for concurrent use, and ∫ min(s, 1) dν finite. It is
// sampled about every 2% of s from e⁻⁸ to e⁸, and more thinly further out, so a
// narrower spike can be missed, as it cannot in a formula of [Parse]. Below 1e-90,
// above 1e45 and very near upper, it is continued as a power law. Accuracy tells
// how well it was integrated.
func FromDensity(name string, density func(s float64) float64, upper float64) (Measure, error) {
	m, err := levy.FromFunc(name, density, upper)
	return levy.Named(m, customName(name)), err
}

// typedDensity returns the measure whose density is a formula in s.
func typedDensity(text string, upper float64) (Measure, error) {
	f, err := formula.Compile(text, formula.Size)
	if err != nil {
		return Measure{}, err
	}
	m, err := levy.FromFormula(f, upper)
	if err != nil {
		return Measure{}, err
	}
	settings := []syntax.Setting{{Key: densityKey, Value: f.String()}}
	if !math.IsInf(upper, 1) {
		settings = append(settings, upperParameter.setting(upper))
	}
	return levy.Named(m, "levy", settings...), nil
}
