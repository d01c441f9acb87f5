package analytic_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
)

// Doubling every jump costs the moment of the order.
func TestDoublingAModelInXCostsItsMoment(t *testing.T) {
	for _, c := range []struct {
		text          string
		order, moment float64
	}{
		{"gengamma:sigma=-100,rate=1+x", 2, 1 - math.Pow(2, -101)},
		{"gamma:rate=1+9*x", 20, math.Gamma(20) / 171},
		{"gamma:mass=1+1e4*(x>0.3)*(x<0.3001)", 2, 2},
		{"gamma:mass=0.7*x^(-0.3),rate=2", 3, 0.25},
	} {
		r, err := analytic.Distance(t.Context(), parse(t, c.text), parse(t, c.text+",scale=2"), c.order)
		require.NoError(t, err, c.text)
		assert.InDelta(t, c.moment, r.Cost, r.CostError, c.text)
		assert.Less(t, r.CostError, 1e-8*c.moment, c.text)
	}
}

func TestSupremumOverSpikesAndPoles(t *testing.T) {
	for text, cost := range map[string]float64{
		"gamma:mass=1+1e5*exp(-(1e5*(x-0.3))^2)": 1 + math.SqrtPi,
		"gamma:mass=0.1*x^(-0.9)":                1,
		"gamma:mass=0.3*(1-x)^(-0.7)":            1,
	} {
		lower, upper := supremum(t, text, text+",scale=2", 2)
		assert.InEpsilon(t, cost, lower*lower, 1e-8, text)
		assert.Less(t, upper*upper, 1.01*cost, "%s: the jumps beside a pole count as sent to the origin", text)
		assert.GreaterOrEqual(t, upper*upper, cost, text)
	}
}

// A mass that both models share multiplies the cost at each location, and here integrates to 1.
func TestSupremumUnderACommonMass(t *testing.T) {
	const mass = ",mass=0.7*x^(-0.3)"
	lower, upper := supremum(t, "independent:d=2"+mass, "independent:d=2,rate=2"+mass, 2)
	// Each coordinate costs (1 − 1/2)².
	assert.InEpsilon(t, 0.5, lower*lower, 0.03)
	assert.InEpsilon(t, 0.5, upper*upper, 0.03)
	assert.GreaterOrEqual(t, upper*upper, 0.5)
}

// At most locations the first mass is too small for floating point to couple. The first
// model is slight everywhere, so the cost is about the second one's moment.
func TestSupremumWhereOneMassUnderflows(t *testing.T) {
	const falling = "independent:d=2,mass=1e-3*exp(-700*x)"
	for _, text := range []string{falling, falling + ";gamma:on=1+2,mass=1e-6"} {
		lower, upper := supremum(t, text, "additive:d=2,z=0.5", 2)
		assert.InEpsilon(t, 2, lower*lower, 0.02, text)
		assert.InEpsilon(t, 2, upper*upper, 0.02, text)
	}
}
