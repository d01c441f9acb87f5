package analytic_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
)

func transport(t require.TestingT, a, b crv.Model) analytic.Transport {
	tr, err := analytic.NewTransport(a, b)
	require.NoError(t, err)
	return tr
}

// For beta at c = 1, U(x) = −log x. Independent coordinates have U₊ = d·U, so
// T(x) = x^d; the map as printed would be x^(1/d).
func TestMapAndPotentialsInClosedForm(t *testing.T) {
	a := parse(t, "independent:d=3,marginal=beta,c=1")
	tr := transport(t, a, a.Comonotone())
	assert.Zero(t, tr.Map(0))
	for _, x := range []float64{1e-30, 0.01, 0.5, 0.999} {
		assert.InEpsilon(t, x*x*x, tr.Map(x), 1e-11)

		source, err := tr.SourcePotential([]float64{0, x, 0})
		require.NoError(t, err)
		assert.InDelta(t, x*x/2-x*x*x*x/4, source.Value, source.Error)
		target, err := tr.TargetPotential([]float64{x, x, x})
		require.NoError(t, err)
		assert.InDelta(t, 1.5*x*x-0.75*math.Pow(x, 4.0/3), target.Value, target.Error)
	}
}

// integrateRays integrates a potential against a model whose jumps lie on rays.
func integrateRays(t *testing.T, m crv.Model, potential func([]float64) (analytic.Estimate, error)) float64 {
	sum := 0.0
	for _, part := range series.Parts(m) {
		for _, group := range part.Groups {
			value, _ := quad.Adaptive(func(logSize float64) float64 {
				size, jump := math.Exp(logSize), make([]float64, m.Dim())
				for _, i := range group {
					jump[i] = size
				}
				e, err := potential(jump)
				require.NoError(t, err)
				return e.Value * size * part.Size.Density(size)
			}, []float64{-60, -20, -6, -1, min(4, math.Log(part.Size.Upper()))}, 1e-9, 0)
			sum += value
		}
	}
	return sum
}

// Proposition S6 with Proposition S3: the potentials are admissible, tight on the
// graph of the map, and their integrals add up to the cost.
func TestPrimalEqualsDual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, pair := range [][2]string{
		{"additive:d=3,z=0.4", "comonotone:d=3"},
		{"blocks:sizes=1+2,marginal=gengamma,sigma=0.5", "comonotone:d=3,mass=2,rate=3"},
		{"independent:d=2,marginal=gengamma,sigma=-1", "comonotone:d=2,marginal=gengamma,sigma=-1"},
		{"beta:c=2", "beta:c=1,mass=3"},
	} {
		a, b := parse(t, pair[0]), parse(t, pair[1])
		tr := transport(t, a, b)
		dual := integrateRays(t, a, tr.SourcePotential) + integrateRays(t, b, tr.TargetPotential)
		assert.InEpsilon(t, distance(t, a, b, 2).Cost/2, dual, 1e-9, pair)

		slack := func(from, to []float64) float64 {
			source, err := tr.SourcePotential(from)
			require.NoError(t, err)
			target, err := tr.TargetPotential(to)
			require.NoError(t, err)
			return math.Pow(floats.Distance(from, to, 2), 2)/2 - source.Value - target.Value
		}
		for range 20 {
			from, to := make([]float64, a.Dim()), make([]float64, a.Dim())
			for i := range from {
				from[i], to[i] = random.Float64(), random.Float64()
			}
			assert.GreaterOrEqual(t, slack(from, to), -1e-11, pair)
			assert.InDelta(t, 0, slack(from, slices.Repeat([]float64{tr.Map(floats.Sum(from))}, a.Dim())), 1e-11, pair)
		}
	}
}

func TestTransportRefusesBadInput(t *testing.T) {
	a := parse(t, "independent")
	_, err := analytic.NewTransport(a.Comonotone(), a)
	assert.ErrorContains(t, err, "only towards a comonotone vector")

	tr := transport(t, a, a.Comonotone())
	_, err = tr.SourcePotential([]float64{1})
	assert.ErrorContains(t, err, "1 coordinates")
	_, err = tr.TargetPotential([]float64{1, math.NaN()})
	assert.ErrorContains(t, err, "coordinate 2")
	_, err = tr.SourcePotential([]float64{1e6, 1})
	assert.ErrorContains(t, err, "no jumps that large")
}
