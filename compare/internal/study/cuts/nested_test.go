package cuts

import (
	"math"
	"testing"

	"github.com/crvsim/crvsim/crv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func nestedOf(t *testing.T, text string, opt NestedOptions) *Nested {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	nested, err := NewNested(model, opt)
	require.NoError(t, err)
	return nested
}

// The largest jump of a gamma process of mass 1 is the Golomb–Dickman share of
// the total, on average, and the jumps above x have the mean e⁻ˣ.
func TestNestedCutsHaveKnownMeans(t *testing.T) {
	const draws = 40_000
	nested := nestedOf(t, "gamma", NestedOptions{Jumps: []int{1}, Thresholds: []float64{0.1, 1}, Horizon: 4, Seed: 1})
	reference, truncated, err := nested.Sample(t.Context(), draws)
	require.NoError(t, err)
	margin := 5 / math.Sqrt(draws)
	assert.InDelta(t, 1, stat.Mean(reference, nil), margin)
	for k, want := range []float64{1, 0.6243299885, 1, math.Exp(-0.1), 1, math.Exp(-1)} {
		assert.InDelta(t, want, stat.Mean(truncated[k], nil), margin, "sample %d", k)
	}
}

// A reference that stops at the cut leaves the whole error to the allowance.
func TestNestedAllowsForItsReference(t *testing.T) {
	const x = 0.5
	nested := nestedOf(t, "independent:d=3", NestedOptions{Thresholds: []float64{x}})
	mean, variance := 1-math.Exp(-x), 1-(1+x)*math.Exp(-x)
	require.NoError(t, nested.SquaredErrors(t.Context(), 5, func(squared []float64) {
		require.Len(t, squared, 10)
		for i := 0; i < len(squared); i += 2 {
			assert.InEpsilon(t, 3*variance, squared[i], 1e-8)
			assert.InEpsilon(t, 3*(variance+mean*mean), squared[i+1], 1e-8)
		}
	}))
}

func TestNestedErrorsBelongToItsSamples(t *testing.T) {
	const draws, dim = 3000, 3
	opt := NestedOptions{Jumps: []int{5, 2, 5}, Thresholds: []float64{0.2}, Horizon: 150, Seed: 2, Workers: 1}
	reference, truncated, err := nestedOf(t, "additive:d=3,z=0.4", opt).Sample(t.Context(), draws)
	require.NoError(t, err)
	assert.Equal(t, truncated[0], truncated[4])

	opt.Workers = 7
	var squared []float64
	require.NoError(t, nestedOf(t, "additive:d=3,z=0.4", opt).SquaredErrors(t.Context(), draws, func(s []float64) { squared = append(squared, s...) }))
	require.Len(t, squared, draws*len(truncated))
	for i := range draws {
		for k, sample := range truncated {
			distance := floats.Distance(reference[i*dim:][:dim], sample[i*dim:][:dim], 2)
			require.InDelta(t, distance*distance, squared[i*len(truncated)+k], 1e-12)
		}
	}
}

func TestNestedRefusesBadCuts(t *testing.T) {
	model, err := crv.Parse("gamma")
	require.NoError(t, err)
	for want, opt := range map[string]NestedOptions{
		"jumps = 0":       {Jumps: []int{0}},
		"threshold = NaN": {Thresholds: []float64{math.NaN()}},
		"horizon = -1":    {Horizon: -1},
		"1e+12 jumps":     {Horizon: 1e12},
	} {
		_, err := NewNested(model, opt)
		assert.ErrorContains(t, err, want)
	}
}
