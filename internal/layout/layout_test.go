package layout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func TestOnlyNormalizingDrawsTheRest(t *testing.T) {
	assert.Equal(t, []float64{1}, Row{}.Shares())
	assert.Equal(t, []float64{0.5, 0.5}, Row{Path: 2, Normalize: true}.Shares())
	assert.Equal(t, []float64{0.25}, Row{Sets: []float64{0.25}}.Shares())
	assert.Equal(t, []float64{0.25, 0.75}, Row{Sets: []float64{0.25}, Normalize: true}.Shares())
	thirds := Row{Sets: []float64{0.333333, 0.333333, 0.333333}, Normalize: true}
	assert.Len(t, thirds.Shares(), 3)
	assert.Equal(t, 6, thirds.Width(2))
}

// With the mass 2x, the interval from a to b has the mean b² − a².
func TestModelsLieOnConsecutiveSets(t *testing.T) {
	model, err := crv.Parse("gamma:mass=2*x")
	require.NoError(t, err)
	models, err := Row{Sets: []float64{0.2, 0.3}, Normalize: true}.Models(model)
	require.NoError(t, err)
	require.Len(t, models, 3)
	for set, want := range []float64{0.04, 0.21, 0.75} {
		require.True(t, HasMass(models[set]))
		assert.InEpsilon(t, want, models[set].Marginal().Moment(1), 1e-9)
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	for want, row := range map[string]Row{
		"path = -1":        {Path: -1},
		"too many":         {Path: MaxColumns + 1},
		"they are equal":   {Sets: append(EqualShares(MaxSets), 1e-9)},
		"or for a path":    {Sets: []float64{1}, Path: 2},
		"atoms or for":     {Atoms: true, Path: 2},
		"has measure 1":    {Normalize: true},
		"share of 0 is":    {Sets: []float64{0}},
		"shares sum to 1.": {Sets: []float64{0.6, 0.5}},
	} {
		assert.ErrorContains(t, row.Check(), want)
	}
	for text, want := range map[string]string{
		"independent:d=100": "100100 columns", "gamma:rate=1+x": "depends on x", "gamma": "too many to check",
	} {
		model, err := crv.Parse(text)
		require.NoError(t, err)
		_, err = Row{Path: MaxSets + 1}.Models(model)
		assert.ErrorContains(t, err, want)
	}
}
