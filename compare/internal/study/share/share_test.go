package share

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

func coordinatesOf(t *testing.T, text string) ([]*Coordinate, error) {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return Coordinates(model)
}

func firstOf(t *testing.T, text string) *Coordinate {
	t.Helper()
	all, err := coordinatesOf(t, text)
	require.NoError(t, err)
	return all[0]
}

func dropped(t *testing.T, c *Coordinate, stop Stop) float64 {
	t.Helper()
	value, err := c.Dropped(stop)
	require.NoError(t, err)
	return value
}

func integral(f func(float64) float64, breaks ...float64) float64 {
	value, _ := quad.Adaptive(f, breaks, 1e-10, 0)
	return value
}

// A size-biased weight of a Dirichlet process is Beta(1, α), and its jump is a unit
// exponential. The share below a threshold is the chance that that jump is.
// The k-th weight has the mean ∫ e⁻ˣ P(Poisson(α E₁(x)) = k − 1) dx (Shepp and Lloyd 1966).
func TestDirichletProcess(t *testing.T) {
	for text, mass := range map[string]float64{
		"gamma": 1, "gamma:mass=0.01": 0.01, "gamma:mass=30,rate=1e9": 30, "gamma:mass=1e5": 1e5,
		// Given the root's weights, those of a coordinate have them as their means.
		"hierarchical:d=3,alpha=0.2,mass=2": 2,
	} {
		c, sizes := firstOf(t, text), firstOf(t, "gamma").series.Sizes.Times(mass)
		for _, n := range []float64{1, 2, math.Ceil(12 * mass)} {
			want := integral(func(y float64) float64 {
				return math.Exp(y-math.Exp(y)) * mathext.GammaIncReg(n, sizes.TailAtLog(y))
			}, -100, -30, -13, -12.6, -12.5, -12, -5, 0, 2, 3, 5)
			assert.InEpsilon(t, want, dropped(t, c, Stop{Jumps: n}), Accuracy, "%s, %g jumps", text, n)
		}
		for _, x := range []float64{0.5, 1e-3, 1e-9} {
			// The total is independent of the weights, so a jump is below x with this chance.
			want := integral(func(y float64) float64 {
				return mass * math.Exp(-mass*y) * -math.Expm1(-x*math.Exp(y))
			}, 0, min(1, 1/mass), min(5, 40/mass), 10, 20, 30, 40/min(mass, 1), 4000)
			assert.InEpsilon(t, want, dropped(t, c, Stop{sizes.Tail(x), true}), Accuracy, "%s, above %g", text, x)
		}
	}
}

// Gamma(1) scores on the jumps 1/s on (0, 1) are sticks broken uniformly, in their order.
func TestStickBreaking(t *testing.T) {
	c := firstOf(t, "scored:scores=gamma,shape=1,directing=beta,c=1,mass=3")
	for _, n := range []float64{1, 7, 60} {
		assert.InEpsilon(t, math.Pow(0.75, n), dropped(t, c, Stop{Jumps: n}), Accuracy)
	}
}

// E X⁻² is 1/((α − 1)(α − 2)) for a gamma total, whose jumps below x have the variance α(1 − (1+x)e⁻ˣ).
func TestUnrest(t *testing.T) {
	c := firstOf(t, "gamma:mass=5")
	got, err := c.RelativeVariance(Stop{c.series.Sizes.Tail(0.1), true})
	require.NoError(t, err)
	assert.InEpsilon(t, 5*(1-1.1*math.Exp(-0.1))/12, got, Accuracy)

	// A tiny remainder S has E S² = m² + v, and is all but independent of the total.
	got, err = c.Square(Stop{c.series.Sizes.Tail(1e-5), true})
	require.NoError(t, err)
	assert.InEpsilon(t, (25+2.5)*1e-10/12, got, 1e-3)

	got, err = firstOf(t, "gamma:mass=2").RelativeVariance(Stop{Jumps: 9})
	require.NoError(t, err)
	assert.Equal(t, math.Inf(1), got)
}

// A stable process of index σ has E X⁻² = Γ(2/σ)·σ^(2/σ−1), and at σ = 1/2 its largest weight
// has the mean 0.626508, that of the longest excursion of a Brownian motion.
func TestStableProcess(t *testing.T) {
	assert.InEpsilon(t, 1-0.626508, dropped(t, firstOf(t, "gengamma:sigma=0.5,rate=0"), Stop{Jumps: 1}), 1e-5)
	for _, sigma := range []float64{0.05, 0.3, 0.9999} {
		c := firstOf(t, fmt.Sprintf("gengamma:sigma=%g,rate=0", sigma))
		got, err := c.RelativeVariance(Stop{50, true})
		require.NoError(t, err)
		assert.InEpsilon(t, math.Exp(c.LogVariance.At(50))*math.Gamma(2/sigma)*math.Pow(sigma, 2/sigma-1), got, Accuracy, "σ = %g", sigma)
		_, err = c.Square(Stop{Jumps: 3})
		assert.NoError(t, err)
	}
}

// In a Clayton jump, let one coordinate have the tail u. Given that, the frailty makes a
// Gamma(1 + 1/θ) variable E, and each other coordinate has a tail above t with chance 1 − exp(−E·(u/t)^θ).
func TestClaytonAgainstItsFrailty(t *testing.T) {
	for _, c := range []struct{ dim, theta, mass, threshold float64 }{{500, 1, 3, 1e-4}, {2, 0.2, 1, 0.05}, {10, 30, 0.2, 1e-9}} {
		coordinate := firstOf(t, fmt.Sprintf("clayton:d=%g,theta=%g,mass=%g", c.dim, c.theta, c.mass))
		marginal := firstOf(t, "gamma").series.Sizes.Times(c.mass)
		for _, exponent := range []float64{coordinate.exponent(0), coordinate.slice(0).exponent} {
			assert.InEpsilon(t, c.mass*math.Ln2, exponent, Accuracy/10, c)
		}
		want := integral(func(logX float64) float64 {
			ratio := math.Pow(marginal.TailAtLog(logX)/marginal.Tail(c.threshold), c.theta)
			othersBelow := integral(func(e float64) float64 {
				return math.Pow(e, 1/c.theta) * math.Exp(-e) / math.Gamma(1+1/c.theta) * math.Pow(-math.Expm1(-e*ratio), c.dim-1)
			}, 0, 1e-3, 1, 5, 20, 80)
			// An atom of size x has the weight x/(x + X), for a gamma total X, with the mean x·∫ exp(−λx)·(1 + λ)^(−mass) dλ.
			weight := integral(func(y float64) float64 {
				return math.Exp(y-math.Exp(y)) * math.Pow(1+math.Exp(y-logX), -c.mass)
			}, logX-25, logX, logX/2, 0, 4)
			return c.mass * math.Exp(-math.Exp(logX)) * weight * othersBelow
		}, math.Log(c.threshold)-150, math.Log(c.threshold)-10, math.Log(c.threshold))
		assert.InEpsilon(t, want, dropped(t, coordinate, Stop{coordinate.series.Sizes.Tail(c.threshold), true}), Accuracy, c)
	}
}

// Nearly all the jumps of this beta process are 1, and the first thousand have no
// logarithm but 0. Its total is its mass, to a part in a thousand.
func TestSizesThatRoundToTheirUpperEnd(t *testing.T) {
	all, err := coordinatesOf(t, "gengamma:sigma=0.3,mass=3,on=1;beta:c=0.01,mass=1e6,on=2")
	require.NoError(t, err)
	earlier := all[1].series.Sizes.Tail(1)
	for _, n := range []float64{100, 3000} {
		assert.InEpsilon(t, 1-(n-earlier)/1e6, dropped(t, all[1], Stop{Jumps: n}), Accuracy)
	}
}

// A threshold cuts each coordinate as if it were alone. The density of the sum's sizes has a pole at 1.
func TestASumWithABoundedTerm(t *testing.T) {
	all, err := coordinatesOf(t, "gamma:on=1,mass=3;beta:c=0.1,mass=10,on=2")
	require.NoError(t, err)
	for i, text := range []string{"gamma:mass=3", "beta:c=0.1,mass=10"} {
		alone := firstOf(t, text)
		for _, x := range []float64{0.9, 1e-3} {
			want := dropped(t, alone, Stop{alone.series.Sizes.Tail(x), true})
			assert.InEpsilon(t, want, dropped(t, all[i], Stop{all[i].series.Sizes.Tail(x), true}), Accuracy, "%s above %g", text, x)
		}
		assert.Less(t, len(all[i].slice(0).panels), 100, "the work of every cut grows with the panels")
	}
}

func TestKindsOfCoordinates(t *testing.T) {
	for text, kinds := range map[string]int{"compound:d=3,phi=1,scale=1+3+2": 1, "independent:d=10000": 1, "gamma:on=1+2;beta:c=2,on=2+3": 3} {
		all, err := coordinatesOf(t, text)
		require.NoError(t, err)
		assert.Len(t, all, kinds, text)
	}
	for text, want := range map[string]string{"gengamma:sigma=-1": "with chance 0.37 coordinate 1 has no jump", "gamma:mass=1e-6": "too small"} {
		_, err := coordinatesOf(t, text)
		assert.ErrorContains(t, err, want)
	}
}

// The formulas of TestDirichletProcess, averaged over the mass by SciPy's quadrature.
func TestDirichletProcessOfRandomMass(t *testing.T) {
	for text, want := range map[string][2]float64{
		"gamma:mass~gamma(1,1)": {0.221728305, 0.080810193}, "gamma:mass~gamma(0.3,0.1)": {0.341570504, 0.175642210},
	} {
		c := firstOf(t, text)
		assert.InEpsilon(t, want[0], dropped(t, c, Stop{Jumps: c.series.Sizes.Tail(0.01), Threshold: true}), Accuracy, text)
		assert.InEpsilon(t, want[1], dropped(t, c, Stop{Jumps: 3}), Accuracy, text)
	}
}
