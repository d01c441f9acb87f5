package analytic_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
)

// Where the first term has run out of jumps, the tail of the sum is so flat that Newton's method overshoots.
func TestTheInverseTailOfASumWithAFiniteTerm(t *testing.T) {
	m := parse(t, "gengamma:sigma=-0.122,rate=2.06,mass=2.09,on=1-2;compound:d=2,phi=3.03,marginal=gamma,rate=0.746,mass=0.342")
	total, err := m.Total()
	require.NoError(t, err)
	for tail := 10.0; tail < 25; tail += 0.005 {
		require.InEpsilon(t, tail, total.Tail(total.InverseTail(tail)), 1e-10)
	}
	assert.InEpsilon(t, m.Scatter(), distance(t, m, m.Comonotone(), 2).Cost, 0.1)
}

func TestDoublingATypedDensityWithABumpCostsItsMoment(t *testing.T) {
	const text = "levy:density=(exp(-s/4.86)+exp(-(log(s/12.6)/0.137)^2/2)/0.137)/s,mass=0.456"
	moment := 0.456 * (math.Gamma(8)*math.Pow(4.86, 8) + math.Pow(12.6, 8)*math.Sqrt(2*math.Pi)*math.Exp(32*0.137*0.137))
	r := distance(t, parse(t, text), parse(t, text+",scale=2"), 8)
	assert.InDelta(t, moment, r.Cost, r.CostError)
}

// The cells' masses span too many digits for the solver, and all the jumps go to the origin.
func TestABracketWhoseCellsHaveNoPlan(t *testing.T) {
	a := parse(t, "additive:d=2,z=0.334,marginal=gengamma,sigma=0.0146,rate=32.9,mass=1e+09")
	b := parse(t, "thinned:d=2,keep=0.1,marginal=gengamma,sigma=0.9999,rate=4.7,mass=20.2")
	r := distance(t, a, b, 1)
	// The second model is slight, so the cost is about ∫‖s‖ dν of the first.
	assert.InEpsilon(t, a.Marginal().Moment(1)*(0.334*math.Sqrt2+2*0.666), r.CostUpper, 0.01)
}

func TestJumpsTooUnlikeToCoupleAreRefused(t *testing.T) {
	a := parse(t, "independent:d=2,mass=1e-9,rate=1e6;blocks:sizes=1+1,marginal=gengamma,sigma=0.9999,rate=1e+30,mass=1e-9")
	_, _, err := analytic.Couple(t.Context(), a, parse(t, "additive:d=2,z=0.5,mass=1e-9,rate=1e6"), 1)
	assert.ErrorContains(t, err, "differ in size")
}

func TestACostInJumpsThatUnderflowIsRefused(t *testing.T) {
	const model = "compound:d=2,phi=0.107,marginal=gengamma,sigma=0.9999,rate=9.22e-16,scale=1.77,mass="
	_, _, err := analytic.Couple(t.Context(), parse(t, model+"1.4"), parse(t, model+"2.8"), 1)
	assert.ErrorContains(t, err, "beyond the range of floating point")
}
