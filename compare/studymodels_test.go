package compare

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/sim"
)

// everyKind has each kernel, unequal marginals and scales, and parameters that vary along the line.
var everyKind = []string{
	"thinned:d=3,keep=0.5",
	"scored:d=2,scores=gamma,shape=0.5,directing=gengamma,sigma=0.2",
	"scored:d=2,scores=lognormal,sdlog=0.5",
	"hierarchical:d=2,alpha=2,scale=1+2",
	"gamma:on=1+2;beta:c=2,on=2+3",
	"additive:d=2,z=0.5,scale=1+3",
	"compound:d=2,phi=1,scale=1+2",
	"gamma:rate=1+x",
}

var ranked = []string{LargestJumps, AboveThreshold}

func TestTruncationStudyOfEveryKind(t *testing.T) {
	for _, text := range append(everyKind, "clayton:theta=1") {
		model := studiedModel(t, text)
		for _, normalize := range []bool{false, true} {
			if !normalize && !slices.Contains(everyKind, text) {
				continue // TestTruncationStudyCoversEveryKindOfSeries has it
			}
			points, err := StudyTruncation(t.Context(), model, TruncationOptions{Methods: ranked, Jumps: []int{2}, Tolerance: 0.3, Normalize: normalize, Draws: 8000})
			require.NoError(t, err)
			for _, p := range points[:4] {
				assert.Equal(t, Pass, p.Verdict, "%s, normalised: %v, %s %s", text, normalize, p.Method, p.Remainder)
				assert.InEpsilon(t, *p.Exact, *p.Simulated, 0.1, text)
			}
		}
	}
}

// The weights of a Dirichlet process of mass 1 after the first sum to 1 less the
// Golomb–Dickman constant, and the jumps below x have the share 1 − E₂(x).
func TestObservationsOfADirichletProcess(t *testing.T) {
	model := studiedModel(t, "gamma")
	points, err := StudyTruncation(t.Context(), model, TruncationOptions{Methods: ranked, Observations: 1000, Jumps: []int{1}, Thresholds: []float64{1e-5}, Draws: 10})
	require.NoError(t, err)
	below := func(x float64) float64 { return -math.Expm1(-x) + x*model.Marginal().Tail(x) }
	assert.InEpsilon(t, 1-0.6243299885, *points[1].Exact, 1e-6)
	assert.InEpsilon(t, below(1e-5), *points[3].Exact, 1e-6)
	assert.InEpsilon(t, 1-math.Pow(1-below(1e-5), 1000), *points[3].Notice, 2e-5)

	needs := points[4:]
	assert.Contains(t, needs[0].Note, "drop the remainder")
	assert.InDelta(t, 0.00999, 1-math.Pow(1-below(*needs[3].Threshold), 1000), 0.00001)
	assert.LessOrEqual(t, *needs[1].Notice, 0.01)
	fewer, err := StudyTruncation(t.Context(), model, TruncationOptions{Methods: ranked, Observations: 1000, Jumps: []int{int(*needs[1].Jumps) - 1}, Draws: 10})
	require.NoError(t, err)
	assert.Greater(t, *fewer[1].Notice, 0.01)
}

// Two observations of a Dirichlet process tie with chance 1/(1 + α). On diffuse mass they never do.
func TestTiesNoticeARemainderRowNoMoreThanStated(t *testing.T) {
	const draws = 20_000
	model := studiedModel(t, "gamma:mass=5")
	points, err := StudyTruncation(t.Context(), model, TruncationOptions{Methods: ranked, Observations: 2, Jumps: []int{1}, Thresholds: []float64{0.3}, Draws: 10})
	require.NoError(t, err)
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: sim.Truncation{Threshold: 0.3}, Normalize: true, RemainderRow: true, FixedSeed: true})
	require.NoError(t, err)
	sample, err := sampler.Sample(t.Context(), draws)
	require.NoError(t, err)
	gap := 1.0 / 6
	for _, atoms := range sample {
		gap -= floats.Dot(atoms.Jumps, atoms.Jumps) / draws
	}
	assert.True(t, gap < *points[2].Notice && gap > *points[2].Notice/20, "ties are %g rarer, and the bound is %g", gap, *points[2].Notice)
}

// The small jumps lie mostly at a large x, so a uniform base misplaces them: at four
// jumps, that moves the law of one observation by 0.085.
func TestARemainderThatLiesElsewhereIsNoticed(t *testing.T) {
	opt := TruncationOptions{Methods: ranked, Observations: 1, Jumps: []int{4}, Tolerance: 0.9, Draws: 10}
	points, err := StudyTruncation(t.Context(), studiedModel(t, "gengamma:sigma=0.1+0.8*x,mass=5"), opt)
	require.NoError(t, err)
	assert.Greater(t, *points[0].Notice, 0.085)

	// A mass that varies only shapes the base distribution.
	shaped, err := StudyTruncation(t.Context(), studiedModel(t, "gengamma:sigma=0.5,mass=10*x"), opt)
	require.NoError(t, err)
	flat, err := StudyTruncation(t.Context(), studiedModel(t, "gengamma:sigma=0.5,mass=5"), opt)
	require.NoError(t, err)
	assert.InEpsilon(t, *flat[0].Notice, *shaped[0].Notice, 1e-5)
}

func TestAThresholdAtTheUpperEndOfOneTermKeepsNoneOfIt(t *testing.T) {
	model := studiedModel(t, "gengamma:sigma=0.3,mass=3,on=1;beta:c=0.01,mass=1e5,on=2")
	for _, normalize := range []bool{false, true} {
		opt := TruncationOptions{Methods: ranked, Jumps: []int{1}, Thresholds: []float64{1}, Tolerance: 0.9, Normalize: normalize, Draws: 20_000}
		points, err := StudyTruncation(t.Context(), model, opt)
		require.NoError(t, err)
		for _, p := range points[2:4] {
			assert.Equal(t, Pass, p.Verdict, "normalised: %v, %s", normalize, p.Remainder)
		}
	}
}

func TestARemainderRowMakesALargeSigmaUsable(t *testing.T) {
	points, err := StudyTruncation(t.Context(), studiedModel(t, "gengamma:sigma=0.9"), TruncationOptions{Methods: ranked, Observations: 1000, Jumps: []int{1}, Draws: 10})
	require.NoError(t, err)
	assert.Less(t, *points[4].Jumps, 1e5)
	assert.Greater(t, *points[5].Jumps, 1e40)
}

func TestConvergenceStudyOfEveryKind(t *testing.T) {
	for _, text := range []string{"thinned:d=3,keep=0.5", "hierarchical:alpha=0.5,root=gengamma,sigma=0.25", "compound:d=2,phi=1,scale=1+2", "additive:d=3,z=x"} {
		series := convergenceBySeries(t, text, ConvergenceOptions{Draws: []int{2000}, Pooled: []float64{300}, Radii: []float64{50}, Replicates: 4})
		for name, points := range series {
			if p := points[0]; name == PooledJumps && studiedModel(t, text).EqualMarginals() != nil {
				assert.Contains(t, p.Note, "marginals differ")
			} else {
				assert.InDelta(t, *p.Target, *p.Mean, 0.1, "%s %s", text, name)
			}
		}
		p := series[CoupledDraws][0]
		assert.True(t, *p.Lower <= *p.Target && *p.Target <= *p.Bound, text)
	}
}
