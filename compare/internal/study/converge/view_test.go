package converge

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
)

func TestDiagonalViewGivesTheExactDistance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var view diagonalView
	var points, common, partners []float64
	for range 50 {
		x, y, z := random.ExpFloat64(), random.Float64(), random.ExpFloat64()
		view.add([]float64{x, y}, 3)
		points, common, partners = append(points, x, 0, y), append(common, z), append(partners, z, z, z)
	}
	want, err := empirical.Wasserstein(t.Context(), empirical.Sample{Dim: 3, Points: points}, empirical.Sample{Dim: 3, Points: partners}, empirical.Options{})
	require.NoError(t, err)
	got, err := view.cost(t.Context(), nil, empirical.Sample{Dim: 1, Points: common}, 3)
	require.NoError(t, err)
	require.InEpsilon(t, want.Cost, got, 1e-12)
}
