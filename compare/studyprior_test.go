package compare

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

func familyOf(t *testing.T, text string) crv.Family {
	t.Helper()
	family, err := crv.ParseFamily(text)
	require.NoError(t, err)
	return family
}

func lawOf(t *testing.T, text string) Prior {
	t.Helper()
	law, err := ParsePrior(text)
	require.NoError(t, err)
	return law
}

func priorStudy(t *testing.T, family crv.Family, opt PriorOptions) PriorResult {
	t.Helper()
	result, err := StudyPrior(t.Context(), family, opt)
	require.NoError(t, err)
	return result
}

func TestPriorStudyIsWithinItsErrorOfTheIndex(t *testing.T) {
	for text, law := range map[string]string{
		"additive:d=50":                        "beta(0.5,0.5)",
		"additive:d=2,marginal=beta,c=0.5":     "uniform(0.2,0.4)",
		"compound:d=3":                         "lognormal(0,3)",
		"thinned:d=3,rate=1+x":                 "beta(2,2)",
		"compound:marginal=gengamma,sigma=0.5": "gamma(2,1)",
	} {
		family, grid := familyOf(t, text), []float64{0.01, 0.3, 0.99}
		forward := priorStudy(t, family, PriorOptions{Prior: lawOf(t, law), Probabilities: grid})
		backward := priorStudy(t, family, PriorOptions{IndexPrior: lawOf(t, "beta(2,1)"), Probabilities: grid})
		assert.InDelta(t, 2.0/3, backward.MeanIndex, 1e-6)
		for i, p := range append(backward.Points, forward.Points...) {
			model, err := family.At(*p.Value)
			require.NoError(t, err)
			want, err := analytic.Index(model)
			require.NoError(t, err)
			assert.InDelta(t, want.Index, p.Index, p.Error, "%s at %g", text, *p.Value)
			assert.InDelta(t, model.Covariance(0, 1)/model.Covariance(0, 0), p.Correlation, p.Error, "%s at %g", text, *p.Value)
			assert.Less(t, p.Error, 1e-4)
			if i < len(grid) {
				assert.InDelta(t, math.Sqrt(grid[i]), p.Index, 1e-10)
			}
		}
	}
}

// With finitely many jumps the index can bend sharply between two nodes of the curve.
func TestPriorStudyOfAnIndexThatBends(t *testing.T) {
	family, uniform := familyOf(t, "thinned:d=3,marginal=gengamma,sigma=-30"), lawOf(t, "uniform(0,1)")
	for _, opt := range []PriorOptions{{Prior: uniform, Probabilities: []float64{0.55, 0.6}}, {IndexPrior: uniform, Probabilities: []float64{0.6483}}} {
		for _, p := range priorStudy(t, family, opt).Points {
			model, err := family.At(*p.Value)
			require.NoError(t, err)
			want, err := analytic.Index(model)
			require.NoError(t, err)
			assert.InDelta(t, want.Index, p.Index, p.Error, "at %g", *p.Value)
			if p.Probability == 0.55 {
				assert.InDelta(t, 0.6483118, p.Index, 1e-7)
			}
		}
	}
}

func TestPriorForAUniformIndex(t *testing.T) {
	family := familyOf(t, "compound:d=3")
	wanted := priorStudy(t, family, PriorOptions{IndexPrior: lawOf(t, "uniform(0,1)")})
	widest := 0.0
	for _, p := range wanted.Points {
		assert.InDelta(t, p.Probability, *p.Value/(*p.Value+0.785), 0.005)
		widest = max(widest, math.Abs(lawOf(t, wanted.Closest).CDF(*p.Value)-p.Probability))
	}
	assert.Contains(t, wanted.Closest, "loglogistic(1.0")
	assert.InEpsilon(t, widest, *wanted.Distance, 0.03)

	// The fitted prior gives the wanted law back, to within its distance.
	for _, p := range priorStudy(t, family, PriorOptions{Prior: lawOf(t, wanted.Closest)}).Points {
		assert.InDelta(t, p.Probability, p.Index, *wanted.Distance+p.Error)
	}
}

// With 1 − z as its parameter the additive family's index falls.
func TestPriorStudyOfAFallingIndex(t *testing.T) {
	rising := familyOf(t, "additive:d=3")
	falling := crv.Family{Key: "wei", High: 1, At: func(wei float64) (crv.Model, error) { return rising.At(1 - wei) }}
	want, got := priorStudy(t, rising, PriorOptions{Prior: lawOf(t, "beta(2,5)")}), priorStudy(t, falling, PriorOptions{Prior: lawOf(t, "beta(5,2)")})
	assert.InDelta(t, 2.0/7, got.MeanCorrelation, got.MeanError)
	assert.InDelta(t, want.MeanIndex, got.MeanIndex, 2*got.MeanError)
	assert.InDelta(t, *want.Distance, *got.Distance, 1e-4)
	assert.InDelta(t, *want.Points[0].Fitted, *got.Points[len(got.Points)-1].Fitted, 1e-4)

	opt := PriorOptions{IndexPrior: lawOf(t, "beta(3,1)"), Probabilities: []float64{0.2, 0.8}}
	assert.InDelta(t, 1-*priorStudy(t, rising, opt).Points[1].Value, *priorStudy(t, falling, opt).Points[0].Value, 1e-5)
}

func TestAVaguePriorGoesPastTheFamily(t *testing.T) {
	result := priorStudy(t, familyOf(t, "compound"), PriorOptions{Prior: lawOf(t, "gamma(0.01,0.01)")})
	assert.Greater(t, result.Outside, 0.8)
	// The chance below a tiny x is (0.01·x)^0.01 / Γ(1.01).
	assert.InEpsilon(t, 100*math.Pow(0.01*math.Gamma(1.01), 100), *result.Points[0].Value, 1e-8)
	assert.InDelta(t, 0, result.Points[0].Index, 1e-6)
}

func TestPriorStudyRefuses(t *testing.T) {
	additive, uniform := familyOf(t, "additive"), lawOf(t, "uniform(0,1)")
	bent := func(z func(float64) float64) crv.Family {
		return crv.Family{Key: "w", High: 1, At: func(w float64) (crv.Model, error) { return additive.At(z(w)) }}
	}
	for want, c := range map[string]struct {
		family crv.Family
		opt    PriorOptions
	}{
		"not both":                 {additive, PriorOptions{}},
		"family is empty":          {crv.Family{}, PriorOptions{Prior: uniform}},
		"gives the chance 0.37":    {additive, PriorOptions{Prior: lawOf(t, "exponential(1)")}},
		"the index is from 0 to 1": {additive, PriorOptions{IndexPrior: lawOf(t, "uniform(-1,1)")}},
		"probability = 1":          {additive, PriorOptions{Prior: uniform, Probabilities: []float64{1}}},
		"no prior gives this law":  {bent(func(w float64) float64 { return w / 2 }), PriorOptions{IndexPrior: uniform}},
		"turns round":              {bent(func(w float64) float64 { return 3 * w * (1 - w) }), PriorOptions{Prior: uniform}},
	} {
		_, err := StudyPrior(t.Context(), c.family, c.opt)
		assert.ErrorContains(t, err, want)
	}
}

func TestPriorsHaveTheirKnownQuantiles(t *testing.T) {
	for text, upperQuartile := range map[string]float64{
		"uniform(1,5)": 4, " Beta( 2, 1 ) ": math.Sqrt(0.75), "gamma(1,2)": math.Ln2, "exponential(2)": math.Ln2, "invgamma(1,3)": -3 / math.Log(0.75),
		"lognormal(1,2)": math.Exp(1 + 2*0.6744897502), "loglogistic(2,5)": 5 * math.Sqrt(3), "loguniform(1,1e4)": 1000,
		"halfnormal(2)": 2 * 1.1503493804, "halfcauchy(2)": 2 * (1 + math.Sqrt2),
	} {
		assert.InEpsilon(t, upperQuartile, lawOf(t, text).Quantile(0.75), 1e-9, text)
		assert.InEpsilon(t, 0.75, lawOf(t, text).CDF(upperQuartile), 1e-9, text)
	}
	for _, text := range []string{"", "beta", "beta(2)", "beta(2,2,2)", "beta(0,1)", "beta(nan,1)", "uniform(0,inf)", "uniform(1,0)", "normal(0,1)", "gamma(1,x)"} {
		_, err := ParsePrior(text)
		assert.ErrorContains(t, err, "is not a law", text)
	}
}
