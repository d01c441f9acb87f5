package posterior

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func TestCalibrationFindsPitmansStrength(t *testing.T) {
	for _, c := range []struct {
		model        string
		sigma, theta float64
	}{
		{"gamma", 0, 0.01}, {"gamma:rate=7", 0, 5000}, {"compound:d=3,phi=2", 0, 5}, {"pitman-yor:sigma=0.6,theta=1", 0.6, 3},
	} {
		species := 0.0
		for k, chance := range restaurant(c.sigma, c.theta, 0, 0, 60) {
			species += float64(k) * chance
		}
		model, err := crv.Parse(c.model)
		require.NoError(t, err)
		found, err := CalibrateSpecies(t.Context(), model, species, 60)
		require.NoError(t, err, c.model)
		assert.InDelta(t, c.theta, found.Mass, found.Error, c.model)
		assert.Less(t, found.Error, 1e-4*c.theta, c.model)
		assert.InEpsilon(t, found.Mass, found.Model.Mass(), 1e-12)
	}
}

// Two observations show 1 + P(the second is new) species.
func TestCalibrationOfAHierarchyAgreesWithThePrediction(t *testing.T) {
	model, err := crv.Parse("hierarchical:d=2,alpha=2,mass=1.5")
	require.NoError(t, err)
	species := 1 + predict(t, model.String(), Data{Counts: [][]int{{1, 0}}}).New[0]
	found, err := CalibrateSpecies(t.Context(), model, species, 2)
	require.NoError(t, err)
	assert.InDelta(t, 1.5, found.Mass, 1e-5)
}

func TestAStableMeasuresMassSetsNoSpecies(t *testing.T) {
	model, err := crv.Parse("gengamma:sigma=0.8,rate=0")
	require.NoError(t, err)
	_, err = CalibrateSpecies(t.Context(), model, 20, 100)
	require.ErrorIs(t, err, ErrUnreachable)
	assert.ErrorContains(t, err, "42.709476")
}
