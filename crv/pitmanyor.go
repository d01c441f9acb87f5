package crv

import (
	"cmp"
	"fmt"
)

var (
	discountParameter = parameter{genGammaParameter.key, 0, genGammaParameter.high, ""}
	strengthParameter = parameter{"theta", 0, massParameter.high, ""}
)

// dirichletFamily is the gamma measure, under the name of the process that it normalizes to.
var dirichletFamily = marginalFamily{name: "dirichlet", parameters: gammaFamily.parameters, build: gammaFamily.build}

var pitmanYorFamily = marginalFamily{
	name: "pitman-yor", parameters: []parameter{discountParameter, strengthParameter}, constant: true,
	build: func(v []float64, _ string) (Measure, error) { return pitmanYorMeasure(v[0], v[1]) },
	mass:  func(v []float64) (float64, massLaw) { return pitmanYorMass(v[0], v[1]) },
}

// PitmanYor returns the measure that normalizes to the Pitman–Yor process of discount sigma and
// strength theta: GenGamma(sigma, 1) with a Gamma(theta/sigma, rate 1/sigma) mass (Pitman and
// Yor 1997, Proposition 21). Its total is Gamma(theta). The mass is fixed at the two ends:
// sigma = 0 is the gamma measure of mass theta, and theta = 0 the stable measure of mass 1.
func PitmanYor(sigma, theta float64) (Model, error) {
	measure, err := pitmanYorMeasure(sigma, theta)
	if err != nil {
		return Model{}, err
	}
	mass, law := pitmanYorMass(sigma, theta)
	if law.random() {
		return Scalar(measure).WithRandomMass(law.shape, law.rate)
	}
	return Scalar(measure).WithMass(mass)
}

func pitmanYorMeasure(sigma, theta float64) (Measure, error) {
	if err := cmp.Or(discountParameter.check(sigma), strengthParameter.check(theta)); err != nil {
		return Measure{}, err
	}
	switch {
	case theta == 0 && sigma < leastStableSigma:
		return Measure{}, fmt.Errorf("theta = 0 needs sigma of at least %g, not %g", leastStableSigma, sigma)
	case theta == 0:
		return GenGamma(sigma, 0)
	case theta < massParameter.low:
		return Measure{}, fmt.Errorf("theta = %g is out of range: it must be 0, or at least %g", theta, massParameter.low)
	case sigma == 0:
		return Gamma(1)
	case massShapeParameter.check(theta/sigma) != nil:
		return Measure{}, fmt.Errorf("theta/sigma = %g is out of range: it must be %s, unless one of the two is 0",
			theta/sigma, massShapeParameter.allowed())
	}
	return GenGamma(sigma, 1)
}

func pitmanYorMass(sigma, theta float64) (mean float64, law massLaw) {
	switch {
	case theta == 0:
		return 1, massLaw{}
	case sigma == 0:
		return theta, massLaw{}
	}
	return theta, massLaw{theta / sigma, 1 / sigma}
}
