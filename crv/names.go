package crv

import (
	"cmp"

	"github.com/crvsim/crvsim/crv/internal/location"
)

// The families that a model string can name, in the order in which errors list them.
// Each is declared in the file of its constructor.
var (
	marginalFamilies = []marginalFamily{
		gammaFamily,
		genGammaFamily,
		betaFamily,
		stableBetaFamily,
		typedDensityFamily,
		dirichletFamily,
		pitmanYorFamily,
	}
	vectorFamilies = []vectorFamily{
		independentFamily,
		comonotoneFamily,
		additiveFamily,
		compoundFamily,
		claytonFamily,
		blocksFamily,
		thinnedFamily,
		gammaScoresFamily,
		betaScoresFamily,
		lognormalScoresFamily,
		hierarchicalFamily,
	}
)

// A marginalFamily is a one-dimensional measure that the model string can name.
type marginalFamily struct {
	name       string
	parameters []parameter
	// constant says that the parameters cannot depend on the location.
	constant bool
	// typed says that the family takes a density, a formula in s.
	typed bool
	// build gets the values of the parameters in order, and the text of the density if typed.
	build func(values []float64, density string) (Measure, error)
	// mass, if set, gives the mass from those values, and the family takes no key for it.
	mass func(values []float64) (mean float64, law massLaw)
}

// A vectorFamily is a dependence that the model string can name.
type vectorFamily struct {
	name string
	// scores tells apart the families of one name; the first is the default.
	scores string
	// measureKey introduces the one-dimensional measure, if that is not the marginal.
	measureKey string
	// The index rises with each of the parameters, but for the one named falling.
	parameters []parameter
	falling    string
	// least, if set, narrows the first parameter's range for a measure.
	least func(Measure) float64
	// tests returns what a rule in x must integrate where a parameter depends on the location.
	// If it is nil they are the RangeTests, which follow the parameter's powers up to the fourth.
	// A family whose parameter changes the marginal sets it, to follow the higher moments.
	tests func(p location.Parameter, dim int, m Measure) []location.TestFunction
	// build gets the values of the parameters in order. sized stands in for it where
	// a list of sizes takes the place of d.
	build builder
	sized func(m Measure, sizes []int) (Model, error)
}

// Keys of the model string that are not parameters.
const (
	marginalKey = "marginal"
	scoresKey   = "scores"
	sizesKey    = "sizes"
)

// key returns the key that introduces the one-dimensional measure.
func (f vectorFamily) key() string { return cmp.Or(f.measureKey, marginalKey) }

type builder = func(m Measure, dim int, values []float64) (Model, error)

func noParameter(build func(Measure, int) (Model, error)) builder {
	return func(m Measure, dim int, _ []float64) (Model, error) { return build(m, dim) }
}

func oneParameter(build func(Measure, int, float64) (Model, error)) builder {
	return func(m Measure, dim int, v []float64) (Model, error) { return build(m, dim, v[0]) }
}
