package crv

// A marginalFamily is a one-dimensional measure that the model string can name.
// build gets the values of the parameters in order, and the text of the density if
// the family is typed.
type marginalFamily struct {
	name       string
	parameters []parameter
	typed      bool
	build      func(values []float64, density string) (Measure, error)
}

var marginalFamilies = []marginalFamily{
	{name: "gamma", parameters: []parameter{rateParameter},
		build: func(v []float64, _ string) (Measure, error) { return Gamma(v[0]) }},
	{name: "gengamma", parameters: []parameter{genGammaParameter, rateParameter},
		build: func(v []float64, _ string) (Measure, error) { return GenGamma(v[0], v[1]) }},
	{name: "beta", parameters: []parameter{betaParameter},
		build: func(v []float64, _ string) (Measure, error) { return Beta(v[0]) }},
	{name: "stable-beta", parameters: []parameter{stableBetaC, stableBetaDiscount},
		build: func(v []float64, _ string) (Measure, error) { return StableBeta(v[0], v[1]) }},
	{name: "levy", parameters: []parameter{upperParameter}, typed: true,
		build: func(v []float64, density string) (Measure, error) { return typedDensity(density, v[0]) }},
}

// A vectorFamily is a dependence that the model string can name.
type vectorFamily struct {
	name string
	// scores tells apart the families of one name; the first is the default.
	scores string
	// measureKey introduces the one-dimensional measure, if not marginal.
	measureKey string
	// The index rises with each of the parameters, but for the one named falling.
	parameters []parameter
	falling    string
	// least, if set, narrows the first parameter's range for a measure.
	least func(Measure) float64
	// build gets the values of the parameters in order. sized stands in for it where
	// a list of sizes takes the place of d.
	build func(m Measure, dim int, values []float64) (Model, error)
	sized func(m Measure, sizes []int) (Model, error)
}

type builder = func(m Measure, dim int, values []float64) (Model, error)

func plain(build func(Measure, int) (Model, error)) builder {
	return func(m Measure, dim int, _ []float64) (Model, error) { return build(m, dim) }
}

func tuned(build func(Measure, int, float64) (Model, error)) builder {
	return func(m Measure, dim int, v []float64) (Model, error) { return build(m, dim, v[0]) }
}

func scoredFamily(name, falling string, law func(values []float64) (Scores, error), parameters ...parameter) vectorFamily {
	return vectorFamily{name: "scored", scores: name, measureKey: "directing", parameters: parameters, falling: falling,
		build: func(m Measure, dim int, v []float64) (Model, error) {
			scores, err := law(v)
			if err != nil {
				return Model{}, err
			}
			return scored(m, dim, scores)
		}}
}

var vectorFamilies = []vectorFamily{
	{name: "independent", build: plain(Independent)},
	{name: "comonotone", build: plain(Comonotone)},
	{name: "additive", build: tuned(Additive), parameters: []parameter{additiveParameter}},
	{name: "compound", build: tuned(Compound), parameters: []parameter{compoundParameter}, least: leastPhi},
	{name: "clayton", build: tuned(Clayton), parameters: []parameter{claytonParameter}},
	{name: "blocks", sized: Blocks},
	{name: "thinned", build: tuned(Thinned), parameters: []parameter{thinnedParameter}},
	scoredFamily("gamma", "", func(v []float64) (Scores, error) { return GammaScores(v[0]) }, shapeParameter),
	scoredFamily("beta", betaScoreB.key, func(v []float64) (Scores, error) { return BetaScores(v[0], v[1]) }, betaScoreA, betaScoreB),
	scoredFamily("lognormal", sdlogParameter.key, func(v []float64) (Scores, error) { return LognormalScores(v[0]) }, sdlogParameter),
	{name: "hierarchical", measureKey: "root", build: tuned(hierarchical), parameters: []parameter{hierarchicalParameter}},
}
