package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/posterior"
)

// At the indexes 0 and 1 an additive vector is two Dirichlet processes, or one.
func TestBorrowingAtTheEndsFollowsEwens(t *testing.T) {
	family, err := crv.ParseFamily("additive:d=2")
	require.NoError(t, err)
	families, data := []crv.Family{family}, posterior.Data{Counts: [][]int{{3, 0}, {1, 0}, {0, 2}}}
	opt := BorrowingOptions{Indexes: []float64{0, 1}, Species: 1 + 2.0/3 + 2.0/4, Observations: 3} // mass 2
	points, err := StudyBorrowing(t.Context(), families, data, opt)
	require.NoError(t, err)
	require.Len(t, points, 4)
	for k, want := range [][]float64{{2.0 / 6, 0}, {2.0 / 4, 0}, {2.0 / 8, 2.0 / 8}, {2.0 / 8, 4.0 / 8}} {
		assert.InDeltaSlice(t, want, []float64{*points[k].New, *points[k].Borrowed}, 1e-6)
	}

	data.Counts[0][1] = 1
	points, err = StudyBorrowing(t.Context(), families, data, opt)
	require.NoError(t, err)
	assert.Contains(t, points[0].Note, "cannot produce this table")
	assert.Nil(t, points[0].New)
}

// The figures were simulated from the prior's atoms, to one decimal.
func TestPriorsOfOneIndexShareDifferentNumbersOfSpecies(t *testing.T) {
	for text, shared := range map[string]float64{"additive:d=2,mass=5": 5.4, "compound:d=2,mass=5": 10.6} {
		family, err := crv.ParseFamily(text)
		require.NoError(t, err)
		member, err := analytic.Calibrate(family, 0.5)
		require.NoError(t, err)
		prior, err := posterior.New(member.Model, posterior.Data{}, posterior.Options{})
		require.NoError(t, err)
		forecast, err := prior.Forecast(t.Context(), []int{100}, posterior.ForecastOptions{Draws: 400})
		require.NoError(t, err)
		assert.InDelta(t, shared, forecast.SharedSpecies, forecast.CountError, text)
		assert.Less(t, forecast.CountError, 1.5, text)
	}
}
