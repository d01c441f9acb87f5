package empirical_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
)

// The index is defined by two extended distances to the comonotone measure.
func TestPooledIndexAgainstItsDefinition(t *testing.T) {
	r := stream(1)
	for _, dim := range []int{2, 3} {
		for _, fill := range []shape{rays, additive(0.5, 1)} {
			plain := cloud(r, 9, dim, fill)
			for _, jumps := range []empirical.Sample{plain, weighted(plain, func([]float64) float64 { return float64(r.IntN(4)) / 3 })} {
				comonotone, independent := empirical.Sample{Dim: dim}, empirical.Sample{Dim: dim}
				for k, x := range jumps.Points {
					w := masses(jumps, true)[k/dim] / float64(dim)
					comonotone.Points = append(comonotone.Points, slices.Repeat([]float64{x}, dim)...)
					comonotone.Weights = append(comonotone.Weights, w)
					for axis := range dim {
						point := make([]float64, dim)
						point[axis] = x
						independent.Points, independent.Weights = append(independent.Points, point...), append(independent.Weights, w)
					}
				}
				opt := empirical.Options{Order: 2, Extended: true}
				want := 1 - plainCost(jumps, comonotone, opt)/plainCost(independent, comonotone, opt)
				for _, scale := range []float64{1, 1e-200, 1e200} {
					got, err := empirical.PooledIndex(mapped(jumps, func(_ int, x float64) float64 { return scale * x }))
					require.NoError(t, err)
					require.InDelta(t, want, got, 1e-12)
				}
			}
		}
	}
}

func TestPooledIndexRefuses(t *testing.T) {
	for want, jumps := range map[string]empirical.Sample{
		"at least 2 coordinates": line(1, 2),
		"row 2, column 1 is -1":  plane(1, 2, -1, 0),
		"column 2 is NaN":        plane(1, math.NaN()),
		"all are zero":           with(plane(0, 0, 1, 2), 1, 0),
		"no rows":                plane(),
	} {
		_, err := empirical.PooledIndex(jumps)
		require.ErrorContains(t, err, want)
	}
}

func BenchmarkPooledIndex(b *testing.B) {
	jumps := cloud(stream(1), 1e6, 3, rays)
	for b.Loop() {
		_, err := empirical.PooledIndex(jumps)
		require.NoError(b, err)
	}
}
