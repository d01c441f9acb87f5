package analytic_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

// counted returns a family and the number of members that have been built from it.
func counted(t *testing.T, text string) (crv.Family, *int) {
	f, err := crv.ParseFamily(text)
	require.NoError(t, err)
	at, calls := f.At, new(int)
	f.At = func(value float64) (crv.Model, error) {
		*calls++
		return at(value)
	}
	return f, calls
}

func TestCalibrateMatchesReference(t *testing.T) {
	for _, r := range reference(t, "calibrate.csv") {
		f, calls := counted(t, r.family())
		target, want := r.number(t, "index"), r.number(t, "param")
		got, err := analytic.Calibrate(f, target)
		require.NoError(t, err, r)
		assert.InEpsilon(t, want, got.Value, 1e-9, r)
		assert.InDelta(t, want, got.Value, got.Error+printed(want)+r.number(t, "abs_err"), "the error must cover: %v", r)
		assert.Less(t, got.Error, 1e-9*want, r)
		assert.InDelta(t, target, index(t, got.Model).Index, 1e-11, r)
		assert.LessOrEqual(t, *calls, 10, r)
	}
}

func TestCalibrateNearAndAtTheEnds(t *testing.T) {
	additive, _ := counted(t, "additive:d=3")
	for _, end := range []float64{0, 1} {
		got, err := analytic.Calibrate(additive, end)
		require.NoError(t, err)
		assert.Equal(t, end, got.Value)
		assert.Zero(t, got.Error)
	}

	compound, _ := counted(t, "compound:d=3")
	for _, end := range []float64{0, 1e-13, 1 - 1e-13, 1} {
		_, err := analytic.Calibrate(compound, end)
		assert.ErrorContains(t, err, "the nearest is", end)
	}

	for text, want := range map[string]float64{"additive:d=3,z=1e-7": 1e-7, "additive:d=3,z=0.5": 0.5, "additive:d=3,z=0.9999999": 0.9999999} {
		got, err := analytic.Calibrate(additive, index(t, parse(t, text)).Index)
		require.NoError(t, err)
		assert.InDelta(t, want, got.Value, got.Error)
		assert.Less(t, got.Error, 1e-10)
	}
}

// Above three dimensions the Clayton index has only a few digits. The search must
// stop at that noise, and pass it on to the parameter.
func TestCalibrateWithANoisyIndex(t *testing.T) {
	target := index(t, parse(t, "clayton:d=4,theta=2.5"))
	f, calls := counted(t, "clayton:d=4")
	got, err := analytic.Calibrate(f, target.Index)
	require.NoError(t, err)
	assert.InDelta(t, 2.5, got.Value, got.Error)
	assert.Greater(t, got.Error, target.Error)
	assert.Less(t, got.Error, 0.01)
	assert.LessOrEqual(t, *calls, 6)
}

func TestCalibrateToCarriesTheErrorOfTheTarget(t *testing.T) {
	compound, _ := counted(t, "compound:d=4")
	for _, target := range []analytic.IndexResult{index(t, parse(t, "clayton:d=4,theta=1")), {Index: 0.9, Error: 0.05}} {
		got, err := analytic.CalibrateTo(compound, target)
		require.NoError(t, err)
		farthest := 0.0
		for _, side := range []float64{-1, 1} {
			moved, err := analytic.Calibrate(compound, target.Index+side*target.Error)
			require.NoError(t, err)
			farthest = max(farthest, math.Abs(moved.Value-got.Value))
		}
		assert.InEpsilon(t, farthest, got.Error, 1e-3)
	}

	// No member has the index 1, so the target allows every large phi.
	got, err := analytic.CalibrateTo(compound, analytic.IndexResult{Index: 0.99, Error: 0.02})
	require.NoError(t, err)
	assert.InEpsilon(t, compound.High, got.Value+got.Error, 1e-12)
	_, err = analytic.CalibrateTo(compound, analytic.IndexResult{Index: 0.5, Error: math.NaN()})
	assert.ErrorContains(t, err, "at least 0")
}

func TestCalibrateRefusesBadInput(t *testing.T) {
	f, _ := counted(t, "additive:d=3")
	for _, target := range []float64{-0.1, 1.1, math.NaN()} {
		_, err := analytic.Calibrate(f, target)
		assert.ErrorContains(t, err, "from 0 to 1")
	}
	_, err := analytic.Calibrate(crv.Family{}, 0.5)
	assert.ErrorContains(t, err, "empty")

	stable, _ := counted(t, "additive:marginal=gengamma,sigma=0.5,rate=0")
	_, err = analytic.Calibrate(stable, 0.5)
	assert.ErrorContains(t, err, "no index")

	// Below θ = 0.02 the Clayton index is zero to within its error.
	flat, _ := counted(t, "clayton:d=2")
	_, err = analytic.Calibrate(flat, 1e-14)
	assert.ErrorContains(t, err, "does not determine")
}
