package radix

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var kinds = map[string]func(r *rand.Rand) float64{
	"normal":   (*rand.Rand).NormFloat64,
	"narrow":   func(r *rand.Rand) float64 { return 1e9 + r.Float64() },
	"decades":  func(r *rand.Rand) float64 { return math.Pow(r.Float64(), 200) },
	"ties":     func(r *rand.Rand) float64 { return float64(r.IntN(7) - 3) },
	"constant": func(*rand.Rand) float64 { return 2 },
	"extremes": func(r *rand.Rand) float64 {
		return []float64{math.Inf(-1), -5e-324, math.Copysign(0, -1), 0, 5e-324, math.MaxFloat64}[r.IntN(6)]
	},
}

func draw(n int, next func(*rand.Rand) float64) []float64 {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	values := make([]float64, n)
	for i := range values {
		values[i] = next(r)
	}
	return values
}

func TestAgainstComparisonSort(t *testing.T) {
	for name, next := range kinds {
		for _, n := range []int{0, 1, 2, 25, 1000, 70_000} {
			values := draw(n, next)
			want := make([]int32, n)
			for i := range want {
				want[i] = int32(i)
			}
			slices.SortFunc(want, func(i, j int32) int { return cmp.Or(cmp.Compare(values[i], values[j]), cmp.Compare(i, j)) })
			sorted, rows := Ranked(values)
			require.True(t, slices.Equal(want, rows), "%s, %d values", name, n)
			require.True(t, slices.EqualFunc(sorted, rows, func(v float64, row int32) bool { return v == values[row] }))
			require.True(t, slices.Equal(sorted, Sorted(values)))
			require.True(t, slices.Equal(values, draw(n, next)), "the input changed")
		}
	}
}

func BenchmarkSorted(b *testing.B) {
	for _, name := range []string{"normal", "narrow", "decades", "ties"} {
		for _, n := range []int{1e4, 1e6} {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				values := draw(n, kinds[name])
				for b.Loop() {
					Sorted(values)
				}
			})
		}
	}
}
