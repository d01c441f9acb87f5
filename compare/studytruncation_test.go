package compare

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func studiedModel(t *testing.T, text string) crv.Model {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return model
}

func TestTruncationStudyAgreesWithTheFormula(t *testing.T) {
	for text, draws := range map[string]int{"gamma": 30_000, "gengamma:sigma=0.5": 10_000, "gengamma:sigma=0.9": 6000} {
		points, err := StudyTruncation(t.Context(), studiedModel(t, text), TruncationOptions{Draws: draws, Seed: 1})
		require.NoError(t, err)
		var widths []float64
		for _, p := range points {
			if p.Draws == 0 {
				require.NotNil(t, p.Tolerance, "%s: every point of the grid is simulated", text)
				continue
			}
			assert.NotEqual(t, Fail, p.Verdict, text)
			assert.True(t, *p.Low <= *p.Exact && *p.Exact <= *p.High, "%s: %+v", text, p)
			widths = append(widths, (*p.High-*p.Low) / *p.Exact)
		}
		slices.Sort(widths)
		assert.Less(t, widths[len(widths)/2], 0.12, "%s: the margins must mean something", text)
	}
}

func TestTruncationStudyCoversEveryKindOfSeries(t *testing.T) {
	sum, err := crv.Sum(studiedModel(t, "independent:marginal=beta,c=2"), studiedModel(t, "compound:phi=1,marginal=gengamma,sigma=0.3"))
	require.NoError(t, err)
	models := []crv.Model{sum}
	for _, text := range []string{"blocks:sizes=1+3", "clayton:theta=1", "additive:z=0.5,marginal=gengamma,sigma=-0.5,mass=4", "gengamma:sigma=0.7,rate=0"} {
		models = append(models, studiedModel(t, text))
	}
	for _, model := range models {
		points, err := StudyTruncation(t.Context(), model, TruncationOptions{Jumps: []int{8}, Tolerance: 0.3, Draws: 10_000, Seed: 1})
		require.NoError(t, err)
		for _, p := range points[:4] {
			assert.Equal(t, Pass, p.Verdict, "%s %s %s", model, p.Method, p.Remainder)
			assert.Equal(t, math.IsInf(model.Covariance(0, 0), 1), p.Unit != "standard deviation")
			assert.Positive(t, *p.Empirical)
			assert.Less(t, *p.Empirical, 1.5**p.Exact)
		}
	}
}

// Gamma jumps below x have the mean 1 − e⁻ˣ and the variance 1 − (1+x)e⁻ˣ.
func TestTruncationStudyOfGammaThresholds(t *testing.T) {
	points, err := StudyTruncation(t.Context(), studiedModel(t, "gamma"), TruncationOptions{Jumps: []int{1}, Thresholds: []float64{0.5}, Draws: 10})
	require.NoError(t, err)
	mean, variance := 1-math.Exp(-0.5), 1-1.5*math.Exp(-0.5)
	assert.InEpsilon(t, math.Sqrt(variance), *points[2].Exact, 1e-10)
	assert.InEpsilon(t, math.Sqrt(variance+mean*mean), *points[3].Exact, 1e-10)
	assert.Equal(t, Inconclusive, points[0].Verdict, "ten draws show nothing")
}

func TestTruncationStudyEndsWithTheLevelsNeeded(t *testing.T) {
	model := studiedModel(t, "gengamma:sigma=0.9")
	points, err := StudyTruncation(t.Context(), model, TruncationOptions{Jumps: []int{2}, Draws: 10})
	require.NoError(t, err)
	needs := points[len(points)-4:]
	for i, jumps := range []float64{210, 5.8e21, 210, 5.8e21} {
		assert.InEpsilon(t, jumps, *needs[i].Jumps, 0.02)
		assert.InDelta(t, 0.00995, *needs[i].Exact, 0.00005+1e-12)
	}
	for _, cut := range []sim.Truncation{{Jumps: int(*needs[0].Jumps)}, {Threshold: *needs[2].Threshold}} {
		sampler, err := sim.New(model, sim.Options{Truncation: cut, FixedSeed: true})
		require.NoError(t, err)
		assert.LessOrEqual(t, sampler.RelativeError(), 0.01)
	}
}

func TestTruncationStudyKeepsTheFormulaWhenItCannotSimulate(t *testing.T) {
	points, err := StudyTruncation(t.Context(), studiedModel(t, "gamma:mass=1e9"), TruncationOptions{})
	require.NoError(t, err)
	for _, p := range points {
		assert.NotNil(t, p.Exact)
		assert.Nil(t, p.Simulated)
		assert.Contains(t, p.Note, "simulated")
	}
}

func TestTruncationStudyRefusesBadOptions(t *testing.T) {
	model := studiedModel(t, "gengamma:sigma=0.5")
	for want, opt := range map[string]TruncationOptions{
		"tolerance = 2":   {Tolerance: 2},
		"level = NaN":     {Level: math.NaN()},
		"not a method":    {Methods: []string{Sticks}},
		"draws = -1":      {Draws: -1},
		"jumps = 0":       {Jumps: []int{3, 0}},
		"threshold = -1":  {Thresholds: []float64{-1}},
		"201 values":      {Jumps: make([]int, MaxStudyGrid+1)},
		"limit for this ": {Jumps: []int{1e9}, Draws: 5},
	} {
		_, err := StudyTruncation(t.Context(), model, opt)
		assert.ErrorContains(t, err, want)
	}
	_, err := StudyTruncation(t.Context(), crv.Model{}, TruncationOptions{})
	assert.ErrorIs(t, err, errNothingToStudy)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = StudyTruncation(ctx, model, TruncationOptions{})
	assert.ErrorIs(t, err, context.Canceled)
}

// At a tiny c the largest jumps of a beta measure all round to 1.
func TestTruncationStudyAllowsForTiedSizes(t *testing.T) {
	points, err := StudyTruncation(t.Context(), studiedModel(t, "beta:c=1e-3,mass=3"), TruncationOptions{Jumps: []int{1, 2}, Draws: 50_000, Seed: 1})
	require.NoError(t, err)
	require.NotEmpty(t, points)
	for _, p := range points {
		assert.NotEqual(t, Fail, p.Verdict, "%+v", p)
	}
}

// Here the exact error comes from draws whose thirtieth jump arrives before the time 1e-9.
func TestTruncationStudyIsInconclusiveWhereTheErrorIsTooRareToSimulate(t *testing.T) {
	model := studiedModel(t, "independent:d=3,marginal=gengamma,sigma=x<0.542?-0.0102:-0.0225,rate=1e-30,mass=1e-09")
	points, err := StudyTruncation(t.Context(), model, TruncationOptions{Jumps: []int{30}, Draws: 1000})
	require.NoError(t, err)
	assert.Equal(t, Inconclusive, points[0].Verdict)
}
