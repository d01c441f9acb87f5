package prior

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func parsed(t *testing.T, text string) Law {
	t.Helper()
	law, err := Parse(text)
	require.NoError(t, err)
	return law
}

func TestLawsHaveTheirClosedForms(t *testing.T) {
	const x = 0.4
	for text, want := range map[string]float64{
		"uniform(0.2,1)":    0.25,
		"beta(2,3)":         1 - (1-x)*(1-x)*(1-x)*(1+3*x),
		"gamma(2,3)":        1 - math.Exp(-3*x)*(1+3*x),
		"invgamma(1,2)":     math.Exp(-2 / x),
		"exponential(3)":    1 - math.Exp(-3*x),
		"lognormal(-1,2)":   math.Erfc(-(math.Log(x)+1)/2/math.Sqrt2) / 2,
		"loglogistic(2,3)":  x * x / (x*x + 9),
		"loguniform(0.1,1)": math.Log10(4),
		"halfnormal(2)":     math.Erf(x / 2 / math.Sqrt2),
		"HalfCauchy( 2 )":   2 / math.Pi * math.Atan(x/2),
	} {
		law := parsed(t, text)
		assert.InEpsilon(t, want, law.CDF(x), 1e-12, text)
		assert.InEpsilon(t, x, law.Quantile(want), 1e-9, text)
	}
	assert.InEpsilon(t, 1e-100, parsed(t, "beta(0.01,1)").Quantile(0.1), 1e-9)
}

func TestTheFitRecoversAStandardLaw(t *testing.T) {
	for text, proportion := range map[string]bool{
		"beta(2,5)": true, "gamma(3,2)": false, "invgamma(3,2)": false, "lognormal(1,0.5)": false, "loglogistic(2,3)": false,
	} {
		law := parsed(t, text)
		var target []quantile
		for k := range 200 {
			p := (float64(k) + 0.5) / 200
			target = append(target, quantile{law.Quantile(p), p})
		}
		got := bestFit(target, axis{proportion})
		assert.Equal(t, text, got.name)
		assert.Less(t, got.distance, 1e-9, text)
	}
	assert.Nil(t, bestFit(nil, axis{}).law)
}

// The interpolant is exact where the log odds are linear in the position.
func TestTheCurveInterpolatesAndInverts(t *testing.T) {
	for _, slope := range []float64{0.7, -0.7} {
		c := &curve{}
		for position := -4.0; position <= 4; position++ {
			c.add([]node{{position: position, values: [2]float64{index: fromOdds(slope * position)}}})
		}
		assert.Equal(t, math.Copysign(1, slope), c.direction())
		for _, position := range []float64{-3.9, 0.3, 2.5} {
			want := 1 / (1 + math.Exp(-slope*position))
			assert.InDelta(t, want, c.at(index, position), 2*saturated)
			assert.InDelta(t, position, c.positionOf(want), 1e-4)
		}
		assert.InDelta(t, 1/(1+math.Exp(-slope*6)), c.at(index, 6), 2*saturated)
		assert.Equal(t, math.Inf(1), c.positionOf(fromOdds(slope*6)))
		assert.NoError(t, c.checkMonotone())
		c.nodes[3].values, c.nodes[4].values = c.nodes[4].values, c.nodes[3].values
		assert.ErrorContains(t, c.checkMonotone(), "turns round")
	}
}

// The correlation of an additive vector is z, and beta(2,1) has the quantile √p and the mean 2/3.
func TestTheCorrelationOfAnAdditiveVectorHasThePrior(t *testing.T) {
	family, err := crv.ParseFamily("additive:d=2")
	require.NoError(t, err)
	summary, points, err := Study(t.Context(), family, Options{Law: parsed(t, "beta(2,1)"), Probabilities: []float64{0.04, 0.81}})
	require.NoError(t, err)
	require.Len(t, points, 2)
	for _, p := range points {
		assert.InDelta(t, math.Sqrt(p.Probability), p.Correlation, p.Error)
	}
	assert.InDelta(t, 2.0/3, summary.MeanCorrelation, summary.MeanError)
	assert.Less(t, summary.MeanError, 1e-4)
}
