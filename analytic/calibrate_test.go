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

	fixed := parse(t, "additive:z=0.5")
	f.At = func(float64) (crv.Model, error) { return fixed, nil }
	_, err = analytic.Calibrate(f, index(t, fixed).Index)
	assert.ErrorContains(t, err, "does not determine")
}
