package analytic_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

func truncationOf(t *testing.T, text string, drop bool) analytic.Truncation {
	t.Helper()
	m, err := crv.Parse(text)
	require.NoError(t, err)
	truncation, err := analytic.NewTruncation(m, drop)
	require.NoError(t, err)
	return truncation
}

func TestThresholdErrorOfGamma(t *testing.T) {
	const mass, threshold = 3, 0.2
	mean, variance := mass*(1-math.Exp(-threshold)), mass*(1-(1+threshold)*math.Exp(-threshold))
	for drop, want := range map[bool]float64{false: variance, true: variance + mean*mean} {
		got, err := truncationOf(t, "additive:d=4,z=0.3,mass=3", drop).Above(threshold)
		require.NoError(t, err)
		assert.InEpsilon(t, 4*want, got.MeanSquared, 1e-12)
		assert.InEpsilon(t, math.Sqrt(want/mass), got.Relative, 1e-12)
	}
}

// At c = 1 the beta measure's n-th jump is exp(−Γₙ/α), so its k-th moment is (α/(α+k))ⁿ.
func TestLargestJumpsErrorOfBeta(t *testing.T) {
	for _, mass := range []float64{0.01, 1, 1000, 1e7} {
		truncation := truncationOf(t, fmt.Sprintf("beta:c=1,mass=%g", mass), true)
		for _, n := range []float64{1, 7, 60} {
			got, err := truncation.Largest(n)
			require.NoError(t, err)
			assert.InEpsilon(t, (mass/2+mass*mass)*math.Pow(mass/(mass+2), n), got.MeanSquared, 1e-9, "mass %g, %g jumps", mass, n)
		}
	}
}

// For the stable measure at σ = 1/2, the n-th jump is 4/(πΓₙ²).
func TestLargestJumpsErrorOfStable(t *testing.T) {
	truncation := truncationOf(t, "gengamma:sigma=0.5,rate=0", false)
	for _, n := range []float64{4, 10, 1e6, 1e15} {
		got, err := truncation.Largest(n)
		require.NoError(t, err)
		assert.InEpsilon(t, 16/(3*math.Pi*math.Pi)/((n-1)*(n-2)*(n-3)), got.MeanSquared, 1e-9, "%g jumps", n)
	}
	got, err := truncation.Largest(3)
	require.NoError(t, err)
	assert.True(t, math.IsInf(got.MeanSquared, 1))
}

func TestLevelsMeetTheToleranceAndNoMore(t *testing.T) {
	for _, text := range []string{"gamma:mass=1e4", "gamma:mass=0.01", "gengamma:sigma=0.9", "gengamma:sigma=-1", "gengamma:sigma=0.3,rate=0", "compound:d=3,phi=1", "blocks:sizes=1+3"} {
		truncation := truncationOf(t, text, false)
		jumps, err := truncation.JumpsFor(0.01)
		require.NoError(t, err, text)
		enough, err := truncation.Largest(jumps)
		require.NoError(t, err, text)
		assert.LessOrEqual(t, enough.Relative, 0.01, text)
		if jumps > 1 {
			fewer, err := truncation.Largest(jumps - 1)
			require.NoError(t, err, text)
			assert.Greater(t, fewer.Relative, 0.01, text)
		}
		threshold, err := truncation.ThresholdFor(0.01)
		require.NoError(t, err, text)
		above, err := truncation.Above(threshold)
		require.NoError(t, err, text)
		assert.InEpsilon(t, 0.01, above.Relative, 1e-9, text)
	}
}

func TestAddingTheMeanSavesJumps(t *testing.T) {
	added, err := truncationOf(t, "gengamma:sigma=0.9", false).JumpsFor(0.01)
	require.NoError(t, err)
	dropped, err := truncationOf(t, "gengamma:sigma=0.9", true).JumpsFor(0.01)
	require.NoError(t, err)
	assert.InEpsilon(t, 210, added, 0.02)
	assert.InEpsilon(t, 6e21, dropped, 0.1)
}

// Each coordinate has its own error: the second is three times the first.
func TestErrorsFollowEachCoordinate(t *testing.T) {
	const threshold = 0.2
	variance := 1 - (1+threshold)*math.Exp(-threshold)
	got, err := truncationOf(t, "gamma:on=1+2,scale=1+3", false).Above(3 * threshold)
	require.NoError(t, err)
	assert.InEpsilon(t, 10*variance, got.MeanSquared, 1e-12)
	assert.InEpsilon(t, math.Sqrt(variance), got.Relative, 1e-12)

	// The coordinate with the smaller jumps decides the cut.
	mixed := truncationOf(t, "gamma:on=1;gamma:rate=100,on=2", false)
	want, err := truncationOf(t, "gamma:rate=100", false).ThresholdFor(0.01)
	require.NoError(t, err)
	level, err := mixed.ThresholdFor(0.01)
	require.NoError(t, err)
	assert.InEpsilon(t, want, level, 1e-9)

	// A root jump u gives a Gamma(2u) mass, whose second moment is 2u + 4u².
	got, err = truncationOf(t, "hierarchical:d=3,alpha=2", false).Above(threshold)
	require.NoError(t, err)
	assert.InEpsilon(t, 3*(-2*math.Expm1(-threshold)+4*variance), got.MeanSquared, 1e-9)
}

func TestSubnormalThreshold(t *testing.T) {
	// The variance below ε is (1 − σ)·ε^(2−σ)/((2 − σ)·Γ(2 − σ)), and the mean ε^(1−σ)/Γ(2 − σ).
	got, err := truncationOf(t, "gengamma:sigma=0.99", true).Above(0x1p-1070)
	require.NoError(t, err)
	assert.InEpsilon(t, math.Pow(math.Exp2(-10.7)/math.Gamma(1.01), 2), got.MeanSquared, 1e-9)
}

// Nearly all the variance is in jumps that round to the end of the support, so the
// threshold must stay below it.
func TestThresholdStaysBelowCrowdedJumps(t *testing.T) {
	for _, text := range []string{"beta:c=1e-4,mass=1e4", "beta:c=1e-3,on=1,scale=7"} {
		for _, tolerance := range []float64{0.3, 0.5, 0.9} {
			truncation := truncationOf(t, text, false)
			threshold, err := truncation.ThresholdFor(tolerance)
			require.NoError(t, err)
			got, err := truncation.Above(threshold)
			require.NoError(t, err)
			assert.LessOrEqual(t, got.Relative, tolerance, text)
		}
	}
}

// At σ = −1 and mass m a jump that arrives at t < m leaves the variance 2m·P(3, log(m/t)),
// and a later one none: 60 jumps fall short only if they all come before m.
func TestLargestJumpsErrorOfAFiniteSeries(t *testing.T) {
	const mass, n, step = 3.0, 60, 1e-5
	want := 0.0
	for arrival := step / 2; arrival < mass; arrival += step {
		want += step * distuv.Gamma{Alpha: n, Beta: 1}.Prob(arrival) * 2 * mass * mathext.GammaIncReg(3, math.Log(mass/arrival))
	}
	got, err := truncationOf(t, "gengamma:sigma=-1,mass=3", false).Largest(n)
	require.NoError(t, err)
	assert.InEpsilon(t, want, got.MeanSquared, 1e-6)
}
