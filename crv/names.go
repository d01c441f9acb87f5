package crv

// A marginalFamily is a one-dimensional measure that the model string can name.
// build gets the values of the parameters in order.
type marginalFamily struct {
	name       string
	parameters []parameter
	build      func(values []float64) (Measure, error)
}

var marginalFamilies = []marginalFamily{
	{"gamma", []parameter{rateParameter}, func(v []float64) (Measure, error) { return Gamma(v[0]) }},
	{"gengamma", []parameter{genGammaParameter, rateParameter}, func(v []float64) (Measure, error) { return GenGamma(v[0], v[1]) }},
	{"beta", []parameter{betaParameter}, func(v []float64) (Measure, error) { return Beta(v[0]) }},
	{"stable-beta", []parameter{stableBetaC, stableBetaDiscount}, func(v []float64) (Measure, error) { return StableBeta(v[0], v[1]) }},
}

// A vectorFamily is a dependence that the model string can name. It has one of
// the three constructors.
type vectorFamily struct {
	name  string
	fixed func(marginal Measure, dim int) (Model, error)
	sized func(marginal Measure, sizes []int) (Model, error)
	tuned func(marginal Measure, dim int, value float64) (Model, error)
	// parameter belongs to tuned, and the index rises with it. least, if set,
	// narrows its range for a marginal.
	parameter parameter
	least     func(marginal Measure) float64
}

var vectorFamilies = []vectorFamily{
	{name: "independent", fixed: Independent},
	{name: "comonotone", fixed: Comonotone},
	{name: "additive", tuned: Additive, parameter: additiveParameter},
	{name: "compound", tuned: Compound, parameter: compoundParameter, least: leastPhi},
	{name: "clayton", tuned: Clayton, parameter: claytonParameter},
	{name: "blocks", sized: Blocks},
}
