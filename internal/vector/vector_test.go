package vector_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/vector"
)

// onRays returns a part whose sizes have the Lévy density e⁻ˢ, with k! for its k-th moment.
func onRays(t *testing.T, weight float64, groups ...[]int) vector.Part {
	sizes, err := crv.GenGamma(-1, 1)
	require.NoError(t, err)
	return vector.OnRays(sizes, weight, groups)
}

// The jumps are s·(1, 3, 0, 0) at the rate 2, and s·(0, 0, 1, 0) and s·(0, 0, 0, 1) at the rate 1.
func TestASumOfRaysHasItsClosedForms(t *testing.T) {
	scaled := onRays(t, 2, []int{0, 1}).Placed([]int{0, 1}, []float64{1, 3})
	v := vector.New(4, []vector.Part{scaled, onRays(t, 1, []int{2}, []int{3})})
	assert.InEpsilon(t, 2*3*2, v.Covariance(0, 1), 1e-13)
	assert.Zero(t, v.Covariance(2, 3))
	assert.InEpsilon(t, 2*(2*6+2*0.75), v.Scatter(), 1e-13)
	assert.InEpsilon(t, 24*(2*6*6+2*0.75*0.75), v.ScatterVariance(), 1e-13)
	assert.InEpsilon(t, 2*7.0/8+3.0/4, v.LaplaceExponent([]float64{1, 2, 3, 0}), 1e-13)

	total, err := v.Total()
	require.NoError(t, err)
	assert.InEpsilon(t, 2*math.Exp(-1)+2*math.Exp(-4), total.Tail(4), 1e-12)
	marginals, err := v.Marginals()
	require.NoError(t, err)
	for i, mean := range []float64{2, 6, 1, 1} {
		assert.InEpsilon(t, mean, marginals.Of(i).Moment(1), 1e-13)
	}
	assert.InEpsilon(t, 2.5, marginals.Average.Moment(1), 1e-13)
	assert.Equal(t, [][]int{{0}, {1}, {2, 3}}, vector.Classes(v))
}

func TestACoordinateWithNoPartHasNoMass(t *testing.T) {
	_, err := vector.New(2, []vector.Part{onRays(t, 1, []int{0})}).Marginals()
	assert.ErrorIs(t, err, vector.ErrNoMass)
}

func TestOnlyPartsOnTheSameGroupsMerge(t *testing.T) {
	both, first := []int{0, 1}, []int{0}
	merged := vector.Merged([]vector.Part{onRays(t, 1, both), onRays(t, 1, first), onRays(t, 3, both)})
	require.Len(t, merged, 2)
	half := vector.New(2, []vector.Part{onRays(t, 0.5, first), onRays(t, 2, both)})
	assert.True(t, vector.Equal(vector.New(2, merged), 1, half, 2))
	assert.False(t, vector.Equal(vector.New(2, merged), 1, half, 1))
}
