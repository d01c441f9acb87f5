package analytic_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/analytic"
)

func trueDistanceSq(t testing.TB, text string) analytic.Estimate {
	e, err := analytic.TrueDistanceSq(t.Context(), parse(t, text))
	require.NoError(t, err, text)
	return e
}

func TestTrueDistanceKnownValue(t *testing.T) {
	assert.InDelta(t, 1.1926947, trueDistanceSq(t, "independent:d=2").Value, 5e-8)
	assert.Zero(t, trueDistanceSq(t, "comonotone:d=2"))
}

// The average of d independent gamma variables is gamma, so quantiles are exact.
func TestTrueDistanceAgainstGammaQuantiles(t *testing.T) {
	for _, c := range []struct{ d, mass, rate float64 }{{2, 0.01, 1}, {1000, 0.1, 1e6}, {3, 10, 1e-6}, {5, 1e4, 1}} {
		got := trueDistanceSq(t, fmt.Sprintf("independent:d=%v,mass=%v,rate=%v", c.d, c.mass, c.rate))
		want := ((c.d-1)*c.mass + c.d*gammaCost(gammaLaw{c.d * c.mass, c.d}, gammaLaw{c.mass, 1}, 2)) / (c.rate * c.rate)
		assert.InDelta(t, want, got.Value, got.Error, "%+v", c)
		assert.Less(t, got.Error, 1e-4*want, "%+v", c)
	}
}

func TestTrueDistanceLiesBetweenItsBounds(t *testing.T) {
	for _, text := range []string{
		"compound:d=3,phi=1", "additive:d=3,z=0.5,marginal=beta,c=0.5,mass=0.1",
		"independent:marginal=gengamma,sigma=0.99", "blocks:sizes=1+2,marginal=gengamma,sigma=-1",
	} {
		m, got := parse(t, text), trueDistanceSq(t, text)
		r := distance(t, m, m.Comonotone(), 2)
		assert.Greater(t, got.Value, r.Lower*r.Lower, text)
		assert.Less(t, got.Value, r.Cost, text)
		assert.Less(t, got.Error, 1e-4*got.Value, text)
	}
}

// At c = 0.05 most jumps lie within one lattice cell of 1. The error then falls
// only in proportion to the cell, and the estimate must still be of use.
func TestTrueDistanceBesideANearAtom(t *testing.T) {
	const text = "additive:d=3,z=0.5,marginal=beta,c=0.05,mass=0.01"
	m, got := parse(t, text), trueDistanceSq(t, text)
	r := distance(t, m, m.Comonotone(), 2)
	assert.Greater(t, got.Value, r.Lower*r.Lower)
	assert.Less(t, got.Value-got.Error, r.Cost)
	assert.Less(t, got.Error, 1e-3*got.Value)
}

func TestTrueDistanceErrors(t *testing.T) {
	_, err := analytic.TrueDistanceSq(t.Context(), parse(t, "independent:marginal=gengamma,sigma=0.5,rate=0"))
	assert.ErrorContains(t, err, "finite moment of order 2")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = analytic.TrueDistanceSq(ctx, parse(t, "independent"))
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkTrueDistanceSq(b *testing.B) {
	for _, mass := range []string{"0.01", "1", "1e4"} {
		b.Run("mass"+mass, func(b *testing.B) {
			for b.Loop() {
				trueDistanceSq(b, "compound:d=3,phi=1,mass="+mass)
			}
		})
	}
}

// On one ray with scales 1 and 3, X = (G, 3G). The partner's coordinate Y is the sum of
// independent gamma variables of shape 1/2 and scales 1 and 3, so the means alone cost 2.
func TestTrueDistanceCountsUnequalMeans(t *testing.T) {
	got := trueDistanceSq(t, "gamma:on=1+2,scale=1+3")
	const n = 400_000
	random := rand.New(rand.NewPCG(1, 2))
	average, partner := make([]float64, n), make([]float64, n)
	for i := range average {
		a, b := random.NormFloat64(), random.NormFloat64()
		average[i], partner[i] = a*a+b*b, (a*a+3*b*b)/2
	}
	slices.Sort(average)
	slices.Sort(partner)
	const means, scatter = 2, 2
	assert.InDelta(t, means+scatter+2*math.Pow(floats.Distance(average, partner, 2), 2)/n, got.Value, 0.01)
}
