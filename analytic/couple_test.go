package analytic_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

// A uniform grid of 35,000 boxes, solved in Python, put this cost from 0.13489 to 0.13503.
func TestBracketIsNarrowAndAgreesWithAnotherMethod(t *testing.T) {
	r := distance(t, parse(t, "additive:d=2,z=0.5"), parse(t, "compound:d=2,phi=1"), 2)
	assert.Less(t, r.CostLower, 0.13503)
	assert.Greater(t, r.CostUpper, 0.13489)
	assert.Less(t, r.CostUpper-r.CostLower, 0.01*r.CostUpper)
	assert.Less(t, r.QuadratureError, r.CostError)
}

func TestASumWithNoLawTakesTheCoupling(t *testing.T) {
	a := parse(t, "hierarchical:d=2,alpha=1,scale=1+2")
	_, err := a.Total()
	require.ErrorIs(t, err, crv.ErrNoTotal)
	r := distance(t, a, a.Comonotone(), 2)
	assert.Contains(t, r.Method, "coupling")
	assert.Greater(t, r.CostLower, a.Scatter(), "the jumps must at least reach the diagonal")
}

func TestCoupleRefusesAndStops(t *testing.T) {
	a, b := parse(t, "compound:d=3,phi=1"), parse(t, "clayton:d=3,theta=1")
	_, _, err := analytic.Couple(t.Context(), a, b, 21)
	assert.ErrorContains(t, err, "from 1 to 20")
	_, _, err = analytic.Couple(t.Context(), parse(t, "independent:d=1001"), parse(t, "additive:d=1001,z=0.5"), 2)
	assert.ErrorContains(t, err, "at most 1000")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, _, err = analytic.Couple(ctx, a, b, 1)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func supremum(t *testing.T, a, b string, order float64) (lower, upper float64) {
	lower, upper, err := analytic.Supremum(t.Context(), parse(t, a), parse(t, b), order)
	require.NoError(t, err)
	return lower, upper
}

func TestSupremumOfModelsThatAgreeOnTheWholeSpace(t *testing.T) {
	const a, b = "gamma:rate=1+x", "gamma:rate=2-x"
	assert.Less(t, distance(t, parse(t, a), parse(t, b), 2).Extended, 1e-9)
	// At order 1 and ordered rates, the cost is the difference of the means.
	lower, upper := supremum(t, a, b, 1)
	assert.InEpsilon(t, math.Log(9.0/8), lower, 1e-8)
	assert.InEpsilon(t, 2*math.Log(9.0/8), upper, 1e-4)
	// At x the cost of order 2 is (1/(1+x) − 1/(2−x))².
	lower, upper = supremum(t, a, b, 2)
	assert.Greater(t, lower, 0.18)
	assert.InEpsilon(t, 1-4*math.Ln2/3, upper*upper, 1e-4)
}

func TestSupremumAtItsEnds(t *testing.T) {
	lower, upper := supremum(t, "gamma", "gamma:rate=2", 2)
	assert.InEpsilon(t, 0.5, lower, 1e-8)
	assert.InEpsilon(t, 0.5, upper, 1e-8)
	// Where one model has no mass, the other's jumps go to the origin.
	lower, upper = supremum(t, "gamma:mass=x<0.5?0:1", "gamma", 1)
	assert.InEpsilon(t, 0.5, lower, 1e-8)
	assert.InEpsilon(t, 0.5, upper, 1e-4)

	_, _, err := analytic.Supremum(t.Context(), must(parse(t, "gamma").On(0, 0.5)), parse(t, "gamma"), 2)
	assert.ErrorContains(t, err, "must be on the same")
}

func TestSupremumSeesANarrowFeature(t *testing.T) {
	// On a set of mass m, rates 1 and r cost m·(1 − 1/r)².
	for text, known := range map[string]float64{"gamma:rate=x>0.3&&x<0.35?10:1": 0.05 * 0.81, "gamma:rate=x<0.001?0.01:1": 0.001 * 99 * 99} {
		lower, upper := supremum(t, text, "gamma", 2)
		assert.InEpsilon(t, known, upper*upper, 1e-4, text)
		assert.InEpsilon(t, known, lower*lower, 1e-4, text)
	}
}

func TestSupremumOfTwoSpellingsOfOneLaw(t *testing.T) {
	lower, upper := supremum(t, "gamma:rate=1+x", "levy:density=exp(-(1+x)*s)/s", 2)
	assert.Zero(t, lower)
	assert.Less(t, upper, 1e-10)
}

// At order 1 the cost at x is the gap between the masses, which has a kink that neither model has.
func TestSupremumWhereTheMassesCrossNearAnEnd(t *testing.T) {
	lower, upper := supremum(t, "gamma:mass=1+x", "gamma:mass=1.005", 1)
	const known = 0.995 * 0.995 / 2
	assert.LessOrEqual(t, lower, known)
	assert.GreaterOrEqual(t, upper, known)
	assert.InEpsilon(t, known, upper, 1e-4)
}

func TestSupremumWhereTheMassUnderflows(t *testing.T) {
	const peaked, flat = "additive:z=0.5,mass=100*x^99", "additive:z=0.5"
	lower, upper := supremum(t, peaked, "comonotone:mass=100*x^99", 2)
	want := distance(t, parse(t, flat), parse(t, "comonotone"), 2).Extended
	assert.InEpsilon(t, want, lower, 1e-8)
	assert.InEpsilon(t, want, upper, 1e-4)
}
