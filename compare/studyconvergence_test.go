package compare

import (
	"math"
	"testing"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func convergenceBySeries(t *testing.T, text string, opt ConvergenceOptions) map[string][]ConvergencePoint {
	t.Helper()
	points, err := StudyConvergence(t.Context(), studiedModel(t, text), opt)
	require.NoError(t, err)
	series := map[string][]ConvergencePoint{}
	for _, p := range points {
		series[p.Series] = append(series[p.Series], p)
	}
	return series
}

func TestConvergenceStudyNearsItsTargets(t *testing.T) {
	series := convergenceBySeries(t, "compound:d=2,phi=5", ConvergenceOptions{Draws: []int{30, 300, 3000}, Pooled: []float64{10, 100, 1000}, Radii: []float64{12}, Seed: 1})
	for _, name := range []string{IndependentDraws, CoupledDraws, PooledJumps} {
		last := series[name][2]
		assert.InDelta(t, *last.Target, *last.Mean, 1.5**last.Spread, name)
		assert.InDelta(t, -0.55, *last.Rate, 0.2, name)
		assert.Equal(t, []int{200, 200, 20}, []int{series[name][0].Replicates, series[name][1].Replicates, last.Replicates})
	}
	apart, coupled := series[IndependentDraws][0], series[CoupledDraws][0]
	assert.True(t, *apart.Lower < *apart.Target && *apart.Target < *apart.Bound)
	assert.Greater(t, *apart.AboveBound, 0.8, "small independent samples overshoot the bound")
	assert.Less(t, *coupled.AboveBound, 0.5)
	assert.InEpsilon(t, math.Sqrt(0.17606), *series[FiniteLimit][0].Mean, 0.003)
}

// Of the r largest jumps of d independent coordinates, the one at time t has the
// size Q(t/d), and goes to Q(t) on the diagonal.
func TestFiniteLimitOfIndependentCoordinates(t *testing.T) {
	inverse := studiedModel(t, "gamma").Marginal().InverseTail
	series := convergenceBySeries(t, "independent:d=3", ConvergenceOptions{Draws: []int{1}, Radii: []float64{0.3, 2, 40}, Replicates: 2})
	for _, p := range series[FiniteLimit] {
		want, _ := quad.Adaptive(func(time float64) float64 {
			x, y := inverse(time/3), inverse(time)
			return (x-y)*(x-y) + 2*y*y
		}, []float64{0, *p.Size}, 1e-9, 0)
		assert.InEpsilon(t, math.Sqrt(want), *p.Mean, 1e-6)
		assert.Nil(t, p.Spread, "nothing is random")
	}
	assert.Less(t, *series[FiniteLimit][2].RMSE, 1e-5)
}

func TestStudiesDoNotDependOnTheWorkers(t *testing.T) {
	model := studiedModel(t, "additive:d=2,z=0.5")
	both := func(workers int) ([]ConvergencePoint, []TruncationPoint) {
		convergence, err := StudyConvergence(t.Context(), model, ConvergenceOptions{Draws: []int{2000}, Pooled: []float64{20}, Radii: []float64{1}, Replicates: 5, Workers: workers})
		require.NoError(t, err)
		truncation, err := StudyTruncation(t.Context(), model, TruncationOptions{Jumps: []int{1}, Draws: 5000, Workers: workers})
		require.NoError(t, err)
		return convergence, truncation
	}
	convergence1, truncation1 := both(1)
	convergence7, truncation7 := both(7)
	assert.Equal(t, convergence1, convergence7)
	assert.Equal(t, truncation1, truncation7)
}

func TestStudiesSayWhyTheyDoNotApply(t *testing.T) {
	small := ConvergenceOptions{Draws: []int{10}, Pooled: []float64{50}, Replicates: 2}
	series := convergenceBySeries(t, "gamma", small)
	assert.Zero(t, *series[IndependentDraws][0].Target)
	assert.Contains(t, series[PooledJumps][0].Note, "own comonotone vector")
	series = convergenceBySeries(t, "independent:marginal=gengamma,sigma=-1", small)
	assert.Contains(t, series[PooledJumps][0].Note, "on the axes")
	assert.Contains(t, series[FiniteLimit][0].Note, "finitely many")

	stable := studiedModel(t, "independent:marginal=gengamma,sigma=0.5,rate=0")
	_, err := StudyConvergence(t.Context(), stable, small)
	assert.ErrorContains(t, err, "infinite variance")
	_, err = StudyTightness(t.Context(), stable, TightnessOptions{})
	assert.ErrorContains(t, err, "infinite variance")
	_, err = StudyTightness(t.Context(), studiedModel(t, "comonotone"), TightnessOptions{})
	assert.ErrorContains(t, err, "0 at every mass")
}

func TestConvergenceStudyRefusesBadOptions(t *testing.T) {
	for want, opt := range map[string]ConvergenceOptions{
		"replicates = 1":     {Replicates: 1},
		"draws = 0":          {Draws: []int{0}},
		"r = 0":              {Radii: []float64{0}},
		"draws in all":       {Draws: []int{1e7}},
		"which has 25 jumps": {Draws: []int{1}, Pooled: []float64{1e-3}},
	} {
		_, err := StudyConvergence(t.Context(), studiedModel(t, "additive:z=0.5"), opt)
		assert.ErrorContains(t, err, want)
	}
}

func TestTightnessStudy(t *testing.T) {
	points, err := StudyTightness(t.Context(), studiedModel(t, "independent:d=2,mass=7"), TightnessOptions{Masses: []float64{1000, 1, 0.01}})
	require.NoError(t, err)
	require.Len(t, points, 3)
	assert.InDelta(t, 1.1926947, *points[1].DistanceSq, 1e-7)
	for _, p := range points {
		assert.InEpsilon(t, 1.2413516*p.Mass, p.Bound*p.Bound, 1e-7)
		assert.InEpsilon(t, (4-2*math.Sqrt2)*p.Mass, p.Lower*p.Lower, 1e-9)
		assert.True(t, p.Lower < *p.Distance && *p.Distance < p.Bound)
	}
	// Single jumps rule at a small mass, and the central limit at a large one.
	assert.Greater(t, *points[0].Ratio, 0.999)
	assert.InEpsilon(t, points[2].Lower, *points[2].Distance, 1e-4)
}
