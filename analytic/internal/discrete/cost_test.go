package discrete

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

func TestCostMeetsOnePercent(t *testing.T) {
	a := parse(t, "compound:d=2,phi=5")
	r, err := Cost(t.Context(), a, a.Comonotone(), 2)
	require.NoError(t, err)
	covers(t, r, 0.17606)
	assert.Less(t, r.Error, 1e-4)

	r, err = Cost(t.Context(), parse(t, "additive:d=3,z=0.5"), parse(t, "compound:d=3,phi=1"), 2)
	require.NoError(t, err)
	assert.Less(t, r.Error, 0.01*r.Cost)
	assert.InDelta(t, r.High-r.Low, 2*r.Error, 1e-12)
}

func TestCostIsRepeatableAndScales(t *testing.T) {
	cost := func(settings string) Result {
		return extrapolated(t, parse(t, "additive:z=0.5,%s", settings), parse(t, "clayton:theta=1,%s", settings), 1.5, true)
	}
	unit := cost("mass=1")
	assert.Equal(t, unit, cost("mass=1"))
	for settings, factor := range map[string]float64{
		"rate=1e6": 1e-9, "rate=1e-30": 1e45, "mass=1e9": 1e9, "mass=1e-9,rate=1e30": 1e-54,
	} {
		r := cost(settings)
		assert.InDelta(t, unit.Cost, r.Cost/factor, unit.Error+r.Error/factor, settings)
		assert.InEpsilon(t, unit.Error, r.Error/factor, 0.5, settings)
	}
}

func TestIdenticalModelsCostNothing(t *testing.T) {
	for _, text := range []string{"clayton:d=3,theta=2", "additive:d=100,z=0.3,marginal=gengamma,sigma=0.99"} {
		r, err := Cost(t.Context(), parse(t, "%s", text), parse(t, "%s", text), 1)
		require.NoError(t, err)
		assert.Zero(t, r)
	}
}

// Cells are far too coarse for this pair; the direct bounds settle it.
func TestNearlyIdenticalModels(t *testing.T) {
	const c = 1 - 1e-4
	r, err := Cost(t.Context(), parse(t, "compound:d=3,phi=2"), parse(t, "compound:d=3,phi=2,rate=%v", 1/c), 2)
	require.NoError(t, err)
	want := 3 * (1 - c) * (1 - c)
	covers(t, r, want)
	assert.Less(t, r.Error, 0.02*want)
}

// Two finite measures that differ a little in mass differ mostly in a narrow span
// of time, at the end of the shorter series.
func TestSteepSizes(t *testing.T) {
	for _, extra := range []float64{1e-3, 1e-6} {
		a, b := parse(t, "gengamma:sigma=-4"), parse(t, "gengamma:sigma=-4,mass=%v", 1+extra)
		r, err := Cost(t.Context(), a, b, 2)
		require.NoError(t, err)
		// The same integral, over the larger measure's sizes in place of times.
		want, _ := quad.Adaptive(func(logX float64) float64 {
			x := math.Exp(logX)
			gap := x - a.Marginal().InverseTail(b.Marginal().Tail(x))
			return gap * gap * x * b.Marginal().Density(x)
		}, []float64{-12, -6, -4, -3, -2, -1, 0, 2, 4}, 1e-7, 0)
		covers(t, r, want, extra)
		assert.Less(t, r.Error, 0.2*want)
	}
	// The value is from SciPy's incomplete gamma function and its inverse.
	a, b := parse(t, "gengamma:sigma=-27.8"), parse(t, "gengamma:sigma=-27.8,mass=1.000265")
	covers(t, extrapolated(t, a, b, 3, true), 0.05095/math.Sqrt(8))
}

// At order 1 and σ near 1, much of the cost lies in jumps too small to keep.
func TestCutJumpsAreInTheError(t *testing.T) {
	a, b := parse(t, "gengamma:sigma=0.99"), parse(t, "gengamma:sigma=0.99,mass=2")
	r := extrapolated(t, a, b, 1, true)
	covers(t, r, 1) // the tails are ordered, so the cost is the difference of the means
	assert.Greater(t, r.Error, 0.3)
}

func TestSumsWithNoSymmetry(t *testing.T) {
	a, err := crv.Sum(parse(t, "blocks:sizes=2+1"), parse(t, "compound:d=3,phi=1"))
	require.NoError(t, err)
	b, err := crv.Sum(parse(t, "blocks:sizes=2+1,rate=2"), parse(t, "compound:d=3,phi=1,rate=2"))
	require.NoError(t, err)
	covers(t, extrapolated(t, a, b, 2, true), 0.25*3*2)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		order float64
		want  string
	}{
		{"independent", "comonotone", 0.5, "order is 0.5"},
		{"independent", "comonotone", 21, "from 1 to 20"},
		{"independent", "comonotone", math.NaN(), "order is NaN"},
		{"independent", "comonotone:d=3", 2, "2 and 3 coordinates"},
		{"independent:d=1001", "comonotone:d=1001", 1, "at most 1000"},
		{"compound:d=33,phi=1", "compound:d=33,phi=2", 2, "at most 32"},
		{"independent:marginal=gengamma,sigma=0.5,rate=0", "comonotone", 1, "no finite moment"},
		{"additive:z=1e-300", "comonotone", 1, "cannot be discretised"},
		{"gamma:rate=1e30", "gamma:rate=5e29", 20, "rescale the models"},
	} {
		_, err := Cost(t.Context(), parse(t, "%s", c.a), parse(t, "%s", c.b), c.order)
		assert.ErrorContains(t, err, c.want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Cost(ctx, parse(t, "additive:z=0.5"), parse(t, "compound:phi=1"), 2)
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkCost(b *testing.B) {
	for _, pair := range [][2]string{
		{"additive:d=2,z=0.5", "compound:d=2,phi=1"},
		{"additive:d=3,z=0.5", "compound:d=3,phi=1"},
		{"clayton:d=3,theta=1", "compound:d=3,phi=1"},
	} {
		b.Run(pair[0], func(b *testing.B) {
			first, second := parse(b, "%s", pair[0]), parse(b, "%s", pair[1])
			for b.Loop() {
				_, err := Cost(b.Context(), first, second, 2)
				require.NoError(b, err)
			}
		})
	}
}
