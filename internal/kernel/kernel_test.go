package kernel_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
)

// exponential is the law of the size times a standard exponential score.
type exponential struct{ kernel.Conditional } // it is not drawn from

func (exponential) Moment(size float64, k int) float64 {
	return math.Gamma(float64(k+1)) * math.Pow(size, float64(k))
}

func (exponential) Exponent(lambda float64) func(size float64) float64 {
	return func(size float64) float64 { return math.Log1p(lambda * size) }
}

type declaredExponential struct{ exponential }

func (declaredExponential) IsProportional() {}

// The sizes have the Lévy density e⁻ˢ, whose k-th moment is k!.
func exponentialSizes(t *testing.T) crv.Measure {
	sizes, err := crv.GenGamma(-1, 1)
	require.NoError(t, err)
	return sizes
}

func TestIndependentHasTheClosedFormsWithOrWithoutItsShortcut(t *testing.T) {
	const gompertz = 0.596347362323194074 // ∫ e⁻ˢ/(1 + s) ds
	sizes := exponentialSizes(t)
	for _, law := range []kernel.Conditional{exponential{}, declaredExponential{}} {
		k := kernel.NewIndependent(kernel.Key{}, 2, law)
		assert.InEpsilon(t, 2, k.Covariance(sizes), 1e-12)
		// The difference of two scores is a Laplace variable D, and the scatter is size²·D²/2.
		assert.InEpsilon(t, 2, k.Scatter(sizes), 1e-12)
		assert.InEpsilon(t, 24*24/4, k.ScatterVariance(sizes), 1e-9)
		assert.InEpsilon(t, 1-gompertz, k.LaplaceExponent(sizes, []float64{1, 0}), 1e-12)
		assert.InEpsilon(t, gompertz, k.LaplaceExponent(sizes, []float64{1, 1}), 1e-12)
		assert.InEpsilon(t, 2*(2-5/math.E), math.Exp(k.PartialMoment(sizes, 2)(0)), 1e-11)
		// λ·size is 3, though λ overflows and the size underflows.
		assert.InEpsilon(t, 0.75, k.CoordinateLaplace(2000+math.Log(3))(-2000), 1e-11)
	}
}

func TestARayMultipliesTheSize(t *testing.T) {
	sizes, ray := exponentialSizes(t), kernel.Ray(3)
	sum, err := ray.Sum(sizes, 3)
	require.NoError(t, err)
	assert.InEpsilon(t, math.Exp(-2), sum.Tail(6), 1e-12)
	weighted, err := ray.WeightedSum(sizes, []float64{1, 2, 3})
	require.NoError(t, err)
	assert.InEpsilon(t, math.Exp(-1), weighted.Tail(6), 1e-12)
	assert.InEpsilon(t, 6.0/7, ray.LaplaceExponent(sizes, []float64{1, 2, 3}), 1e-12)
}
