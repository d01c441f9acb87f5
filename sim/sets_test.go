package sim

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// With mass 6x on (0, 1), the interval from a to b has a Gamma(3b² − 3a²) measure.
func TestSetsAreConsecutiveIntervals(t *testing.T) {
	m, err := mustParse(t, "gamma:mass=6*x").On(0.2, 1)
	require.NoError(t, err)
	s, err := New(m, Options{Sets: []float64{0.25, 0.25, 0.5}, Seed: 1})
	require.NoError(t, err)
	rows, err := s.Sample(t.Context(), 20_000)
	require.NoError(t, err)
	for set, ends := range [][2]float64{{0.2, 0.4}, {0.4, 0.6}, {0.6, 1}} {
		assertLaw(t, column(rows, 3, set), gammaCDF(3*(ends[1]*ends[1]-ends[0]*ends[0])), "set")
	}
}

func TestPathIsTheRunningSum(t *testing.T) {
	rows := mustSample(t, "gamma:mass=6*x", Options{Path: 4, Seed: 1}, 20_000)
	for k := range 4 {
		end := float64(k+1) / 4
		assertLaw(t, column(rows, 4, k), gammaCDF(3*end*end), "path")
	}
	for _, text := range []string{"additive:d=2,z=0.5,mass=8", "additive:d=2,z=0.5,mass=1e-3"} {
		rows = mustSample(t, text, Options{Path: 4, Normalize: true, Seed: 1}, 5000)
		for row := range slices.Chunk(rows, 8) {
			require.True(t, slices.IsSorted(column(row, 2, 1)))
			require.Equal(t, []float64{1, 1}, row[6:])
		}
		assert.InDelta(t, 0.25, stat.Mean(column(rows, 8, 1), nil), 0.03, text)
	}
	rows = mustSample(t, "gamma:mass=8", Options{Path: 4, Normalize: true, Seed: 1}, 20_000)
	assertLaw(t, column(rows, 4, 0), func(x float64) float64 { return mathext.RegIncBeta(2, 6, x) }, "Dirichlet")
}

// Given the root's share B ~ Beta(m/2, m/2) and total S, a coordinate's share is
// Beta(αSB, αS(1 − B)). At α = 1e4 that is B, and at α = 1e-4 it is 0 or 1 by a coin.
func TestNormalizedHierarchicalSets(t *testing.T) {
	opt := Options{Sets: []float64{0.5}, Normalize: true, Seed: 1}
	rows := mustSample(t, "hierarchical:d=2,alpha=1e4,mass=2,scale=1+5", opt, 10_000)
	assert.InDelta(t, 1.0/12, stat.Variance(column(rows, 2, 1), nil), 0.004)
	rows = mustSample(t, "hierarchical:d=2,alpha=1e-4,mass=2", opt, 10_000)
	assert.InDelta(t, 0.25, stat.Variance(rows, nil), 0.001)
	assert.InDelta(t, 1.0/12, stat.Covariance(column(rows, 2, 0), column(rows, 2, 1), nil), 0.012)
}

func TestSubnormalThresholdKeepsItsJumps(t *testing.T) {
	s, err := New(mustParse(t, "gamma"), Options{Truncation: Truncation{Threshold: 0x1p-1070}, FixedSeed: true})
	require.NoError(t, err)
	const euler = 0.5772156649015329
	assert.InEpsilon(t, 1070*math.Ln2-euler, s.JumpsPerDraw(), 1e-12)
}

func TestCoarseToleranceKeepsCrowdedJumps(t *testing.T) {
	for _, tolerance := range []float64{0.1, 0.3, 0.5, 0.7} {
		s, err := New(mustParse(t, "beta:c=1e-4,mass=1e4"), Options{Truncation: Truncation{Tolerance: tolerance, Mean: true}, FixedSeed: true})
		require.NoError(t, err)
		assert.LessOrEqual(t, s.RelativeError(), tolerance)
	}
}

// Many sets take their sizes term by term.
func TestLongPathOfAModelThatDependsOnTheLocation(t *testing.T) {
	const steps = 20
	for _, cut := range []Truncation{{Mean: true}, {Jumps: 8}} {
		m := mustParse(t, "gamma:rate=1+9*x,mass=4")
		rows := mustSample(t, m.String(), Options{Truncation: cut, Path: steps, Seed: 1}, 5000)
		assertLaplace(t, m, column(rows, steps, steps-1), []float64{1})
		early, err := m.On(0, 0.25)
		require.NoError(t, err)
		assertLaplace(t, early, column(rows, steps, steps/4-1), []float64{3})
	}
}

func TestSetWithNoMassIsZero(t *testing.T) {
	for _, normalize := range []bool{false, true} {
		rows := mustSample(t, "gamma:mass=x<0.5?0:2", Options{Path: 2, Normalize: normalize}, 100)
		assert.Zero(t, slices.Max(column(rows, 2, 0)))
		assert.Positive(t, slices.Min(column(rows, 2, 1)))
	}
}
