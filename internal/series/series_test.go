package series

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

// e1 is the exponential integral E₁(1): a gamma process's expected number of jumps above 1.
const e1 = 0.21938393439552029

func seriesOf(t *testing.T, text string, drop bool) *Representation {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return New(model, drop)
}

// gammaBelow returns the mean and the variance of a gamma process's jumps below x.
func gammaBelow(x float64) (mean, variance float64) {
	return -math.Expm1(-x), 1 - (1+x)*math.Exp(-x)
}

func TestTablesOfAGammaProcess(t *testing.T) {
	p := seriesOf(t, "gamma:mass=2", false).Parts[0]
	assert.InEpsilon(t, 1, p.SizeTable().At(2*e1), 1e-12)
	assert.InEpsilon(t, 2*e1, p.TailTable().At(1), 1e-10)
	// Far out, the inverse of E₁ is exp(−t − γ), which underflows.
	assert.InEpsilon(t, -5000-0.5772156649015329, p.LogSizeTable().At(1e4), 1e-14)
	copied := p
	assert.Same(t, p.SizeTable(), copied.SizeTable())
}

func TestThresholdOfScaledGammaProcesses(t *testing.T) {
	const x = 0.3
	mean, variance := gammaBelow(x)
	for drop, want := range map[bool]float64{false: variance, true: variance + mean*mean} {
		// The size is the larger coordinate, twice the first.
		s := seriesOf(t, "comonotone:d=2,scale=1+2", drop)
		assert.InEpsilonSlice(t, []float64{mean, 2 * mean}, s.Mean(s.Below(math.Log(2*x))), 1e-12)
		e, err := Threshold(2 * x).Error(s)
		require.NoError(t, err)
		assert.InEpsilon(t, 5*want, e.MeanSquared, 1e-12)
		assert.InEpsilon(t, math.Sqrt(want), e.Relative, 1e-12)
		assert.InEpsilon(t, e1, Threshold(2).Jumps(s), 1e-12)
	}
}

// With Lévy density 1/s on (0, 1), the n-th jump is exp(−Γₙ). The later ones have the mean
// exp(−Γₙ) and the variance exp(−2Γₙ)/2, whose expectations are 2⁻ⁿ and 3⁻ⁿ/2.
func TestLargestJumpsOfADickmanProcess(t *testing.T) {
	for _, n := range []float64{1, 4, 60} {
		for drop, factor := range map[bool]float64{false: 0.5, true: 1.5} {
			s := seriesOf(t, "beta:c=1", drop)
			e, err := LargestJumps(n).Error(s)
			require.NoError(t, err)
			assert.InEpsilon(t, factor*math.Pow(3, -n), e.MeanSquared, 1e-8, "%g jumps", n)
			assert.InEpsilon(t, math.Pow(2, -n), s.ShareAfter(n), 1e-8, "%g jumps", n)
		}
	}
	s := seriesOf(t, "beta:c=1", false)
	jumps, err := s.JumpsWithin(1e-3)
	require.NoError(t, err)
	assert.Equal(t, math.Ceil(math.Log(1e6)/math.Log(3)), jumps)

	// The largest jump is above exp(−t) with chance 1 − exp(−t).
	chance := -math.Expm1(LargestJumps(1).LogThresholds(s, 0.01)[0])
	assert.True(t, chance < 0.01 && chance > 0.001, "the chance is %g", chance)
}

func TestTolerancesAreMet(t *testing.T) {
	for _, text := range []string{"gamma:mass=30", "additive:d=3,z=0.2", "hierarchical:d=2,alpha=1;independent:d=2"} {
		for _, drop := range []bool{false, true} {
			s := seriesOf(t, text, drop)
			e, err := Tolerance(0.01).Error(s)
			require.NoError(t, err)
			assert.LessOrEqual(t, e.Relative, 0.01*(1+1e-8), text)
			split := s.SplitTolerance(0.01, false, func(int) bool { return true })
			assert.LessOrEqual(t, s.ErrorOf(s.Missed(s.BelowEach(split))).Relative, 0.01*(1+1e-8), text)

			threshold, err := s.ThresholdWithin(0.01)
			require.NoError(t, err)
			e, _ = Threshold(threshold).Error(s)
			assert.InEpsilon(t, 0.01, e.Relative, 1e-8, text)
		}
	}
}

// A beta process of mass 3 has 3·δᶜ jumps within δ of 1, so at c = 0.05 some 0.6 of them are
// within 1e-14. They all arrive after the gamma jumps above 1, and before the next.
func TestTiesAreSharedOutByTheirNumber(t *testing.T) {
	s := seriesOf(t, "comonotone:d=2,marginal=beta,c=0.05,mass=3;independent:d=2", false)
	require.Len(t, s.Parts, 2)
	beta, gamma := 0, 1
	if len(s.Parts[0].Groups) == 2 {
		beta, gamma = 1, 0
	}
	gammaMean, _ := gammaBelow(1)
	for _, tied := range []float64{0.05, 0.3, 0.5, 0.8} {
		time := 2*e1 + tied
		assert.InEpsilon(t, tied, s.ExpectedJumps(beta, time), 1e-9)
		assert.InEpsilon(t, e1, s.ExpectedJumps(gamma, time), 1e-9)
		assert.InEpsilon(t, time, s.Arrival(beta, tied), 1e-9)
		assert.InEpsilon(t, 3-tied+gammaMean, s.Mean(s.After(time))[0], 1e-9)
	}

	alone := seriesOf(t, "beta:c=1e-4,mass=3", false)
	assert.InEpsilon(t, 2, alone.Mean(alone.After(1))[0], 1e-9)
}

func TestTruncationChoosesAnApproximation(t *testing.T) {
	for truncation, want := range map[Truncation]Approximation{
		{}: Tolerance(DefaultTolerance), {Tolerance: 0.1}: Tolerance(0.1), {Jumps: 3}: LargestJumps(3), {Threshold: 2}: Threshold(2),
	} {
		require.NoError(t, truncation.Check())
		assert.Equal(t, want, truncation.Approximation())
	}
	for _, bad := range []Truncation{
		{Jumps: 1, Threshold: 1}, {Jumps: -1}, {Threshold: math.NaN()}, {Tolerance: 1}, {Mean: true, Drop: true},
	} {
		assert.Error(t, bad.Check(), "%+v", bad)
	}
}
