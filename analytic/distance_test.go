package analytic_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

func TestDistanceMatchesReference(t *testing.T) {
	for _, r := range reference(t, "distance1d.csv") {
		side := func(i string) crv.Model {
			return parse(t, fmt.Sprintf("%s:%s,mass=%s", r["family"+i], r["params"+i], r["mass"+i]))
		}
		got, want := distance(t, side("1"), side("2"), r.number(t, "p")), r.number(t, "distance")
		assert.InEpsilon(t, want, got.Extended, 1e-10, r)
		assert.InEpsilon(t, r.number(t, "distance_pow_p"), got.Cost, 1e-10, r)
		assert.InDelta(t, want, got.Extended, got.Error+printed(want)+r.number(t, "abs_err"), "the error must cover: %v", r)
		assert.Less(t, got.Error, 1e-10*want, r)
	}
}

func TestDistanceClosedForms(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		order, cost float64
	}{
		// Ordered tails at order 1: the difference of the means. At σ = 0.99 a
		// thousandth of it lies beyond t = 1e300, and at σ = 0.999 half.
		{"gengamma:sigma=0.99", "gengamma:sigma=0.99,mass=2", 1, 1},
		{"gengamma:sigma=0.999", "gengamma:sigma=0.999,mass=2", 1, 1},
		{"gengamma:sigma=0.99", "gengamma:sigma=0.99,rate=2", 1, 1 - math.Pow(2, -0.01)},
		{"gengamma:sigma=-0.5", "gengamma:sigma=-0.5,mass=3", 1, 2},
		{"gamma:mass=1e-6", "gamma:mass=1e8", 1, 1e8 - 1e-6},
		// A change of rate stretches Q, and the gamma measure's moments are Γ(p).
		{"gamma", "gamma:rate=2", 1.5, math.Pow(0.5, 1.5) * math.Gamma(1.5)},
		{"gamma", "gamma:rate=2", 40, math.Pow(0.5, 40) * math.Gamma(40)},
		{"gamma:rate=1e-6", "gamma:rate=1e6", 3, 2e18 - 6e6},
		{"comonotone:d=4", "comonotone:d=4,rate=2", 3, 2},
		// Q = e^(−t/mass) for beta at c = 1, and Q = −log(t/mass) at σ = −1.
		{"beta:c=1", "beta:c=1,mass=3", 2, 0.5 + 1.5 - 2*0.75},
		{"gengamma:sigma=-1", "gengamma:sigma=-1,mass=2", 2, 2 - 2*math.Ln2},
	} {
		got := distance(t, parse(t, c.a), parse(t, c.b), c.order)
		assert.InDelta(t, c.cost, got.Cost, got.CostError, "%+v", c)
		assert.InEpsilon(t, c.cost, got.Cost, 1e-10, "%+v", c)
		assert.Less(t, got.CostError, 1e-7*c.cost, "%+v", c)
	}
}

// A sum of measures with far-apart sizes has a cliff in its inverse tail. With
// ordered tails the distance of order 1 is still the difference of the means.
func TestDistanceAcrossACliff(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		large := must(crv.GenGamma(evenly(t, "finite", -6, -2), scale(t, "rate", 1e-4, 1e-2)))
		small := must(crv.GenGamma(evenly(t, "infinite", 0, 0.9), 100))
		sum := large.Times(scale(t, "weight", 1e-9, 1) / large.Activity()).Plus(small)
		r := distance(t, crv.Scalar(sum), crv.Scalar(sum.Times(1.5)), 1)
		require.InDelta(t, sum.Moment(1)/2, r.Cost, r.CostError)
		require.Less(t, r.CostError, 1e-10*r.Cost)
	})
}

func TestDistanceToItselfIsZero(t *testing.T) {
	for _, text := range []string{"gamma:mass=7", "gengamma:sigma=0.99", "gengamma:sigma=-2", "beta:c=0.1", "comonotone:d=3"} {
		for _, order := range []float64{1, 1.5, 2, 3} {
			r := distance(t, parse(t, text), parse(t, text), order)
			assert.Zero(t, r.Extended+r.Error+r.Lower+r.Bound, text)
		}
	}
	r := distance(t, parse(t, "gamma"), parse(t, "gamma:rate=1.00000000000001"), 2)
	assert.InDelta(t, 1e-14, r.Extended, r.Error)
	assert.Less(t, r.Error, 1e-11)
}

// The papers state W_p ≤ W*_p. Between these gamma laws it is false, and the
// corrected bound holds.
func TestCounterexamplesToThePrintedBound(t *testing.T) {
	for _, c := range []struct {
		a, b                   gammaLaw
		order, truth, extended float64
	}{
		{gammaLaw{0.1, 1}, gammaLaw{100, 1000}, 1.5, 0.2095, 0.2007},
		{gammaLaw{10, 1}, gammaLaw{10, 2}, 2, 5.244, 1.581},
		{gammaLaw{10, 1}, gammaLaw{20, 2}, 3, 1.145, 1.062},
		{gammaLaw{10, 1}, gammaLaw{20, 2}, 4, 1.373, 1.163},
	} {
		r := distance(t, c.a.model(t), c.b.model(t), c.order)
		truth := math.Pow(gammaCost(c.a, c.b, c.order), 1/c.order)
		assert.InEpsilon(t, c.truth, truth, 5e-4)
		assert.InEpsilon(t, c.extended, r.Extended, 5e-4)
		assert.Greater(t, truth, r.Extended)
		assert.LessOrEqual(t, truth, r.Bound*(1+1e-9), r.Hypothesis)
	}
}

func (g gammaLaw) model(t require.TestingT) crv.Model {
	return parse(t, fmt.Sprintf("gamma:mass=%v,rate=%v", g.shape, g.rate))
}

func TestBoundsEncloseTheTrueDistance(t *testing.T) {
	laws := []gammaLaw{{0.1, 1}, {1, 1}, {3, 3}, {10, 0.5}, {100, 100}}
	for i, a := range laws {
		for _, b := range laws[:i] {
			for _, order := range []float64{1, 1.2, 1.8, 2, 3, 4} {
				r := distance(t, a.model(t), b.model(t), order)
				truth := math.Pow(gammaCost(a, b, order), 1/order)
				assert.LessOrEqual(t, r.Lower, truth*(1+1e-8), "%v %v order %g", a, b, order)
				assert.LessOrEqual(t, truth, r.Bound*(1+1e-8), "%v %v order %g", a, b, order)
			}
		}
	}
}

func TestHypothesisNamesTheCase(t *testing.T) {
	a := parse(t, "gamma")
	assert.Contains(t, distance(t, a, parse(t, "gamma:mass=3,rate=3"), 2).Hypothesis, " equal means")
	assert.Contains(t, distance(t, a, parse(t, "gamma:mass=3"), 2).Hypothesis, "unequal means")
	r := distance(t, a, parse(t, "gamma:mass=3"), 2.5)
	assert.Contains(t, r.Hypothesis, "between orders 2 and 4")
}

func TestDistanceToAComonotoneVectorWithAnotherMarginal(t *testing.T) {
	// Doubling the target's jumps doubles the cross term of Proposition 3.
	a, b := parse(t, "compound:d=3,phi=1"), parse(t, "comonotone:d=3,rate=0.5")
	cross := 6 - index(t, a).DistanceSq
	r := distance(t, a, b, 2)
	assert.True(t, analytic.HasFormula(a, b, 2))
	assert.False(t, analytic.HasFormula(a, b, 1))
	assert.InEpsilon(t, 3+12-2*cross, r.Cost, 1e-11)
	assert.InEpsilon(t, math.Sqrt(3), r.MeanGap, 1e-13)
	assert.Equal(t, r, distance(t, b, a, 2))
}

func TestDistanceRefusesBadInput(t *testing.T) {
	gamma := parse(t, "gamma")
	for want, c := range map[string]struct {
		b     crv.Model
		order float64
	}{
		"order is 0.5":             {gamma, 0.5},
		"order is NaN":             {gamma, math.NaN()},
		"order is +Inf":            {gamma, math.Inf(1)},
		"dimensions 1 and 2":       {parse(t, "independent"), 2},
		"empty":                    {crv.Model{}, 2},
		"finite moment of order 1": {parse(t, "gengamma:sigma=0.9,rate=0"), 1},
		"beyond floating point":    {parse(t, "gamma:rate=1e-6"), 100},
	} {
		_, err := analytic.Distance(t.Context(), gamma, c.b, c.order)
		assert.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := analytic.Distance(ctx, gamma, gamma, 2)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkDistanceOnALine(b *testing.B) {
	one, other := parse(b, "gamma"), parse(b, "gengamma:sigma=0.9")
	for _, order := range []float64{1, 2, 3} {
		b.Run(fmt.Sprint("order", order), func(b *testing.B) {
			for b.Loop() {
				distance(b, one, other, order)
			}
		})
	}
}

// The triangle inequality through the comonotone vector brackets this distance.
func TestDistanceWithoutAFormula(t *testing.T) {
	a, b := parse(t, "additive:z=0.2"), parse(t, "additive:z=0.7")
	require.False(t, analytic.HasFormula(a, b, 2))
	r := distance(t, a, b, 2)
	toA, toB := math.Sqrt(index(t, a).DistanceSq), math.Sqrt(index(t, b).DistanceSq)
	assert.Greater(t, r.Extended, toA-toB)
	assert.Less(t, r.Extended, toA+toB)
	assert.Contains(t, r.Method, "coupling")
	assert.InEpsilon(t, math.Sqrt(r.CostUpper), r.Bound, 1e-9)
	assert.InEpsilon(t, math.Hypot(math.Sqrt(1.7)-math.Sqrt(1.2), math.Sqrt(0.8)-math.Sqrt(0.3)), r.Lower, 1e-13)
}
