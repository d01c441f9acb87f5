package vec

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// taylor is the cell of log x, or on the upper side of −log x.
func taylor(from, _ float64, upper bool) Cell {
	c := Cell{Coef: [Terms]float64{math.Log(from)}, Start: from}
	for k := 1; k < Terms; k++ {
		c.Coef[k] = -math.Pow(-from, -float64(k)) / float64(k)
	}
	for k := range c.Coef {
		if upper {
			c.Coef[k] *= -1
		}
	}
	return c
}

func TestMapFindsEachCellOrFallsBack(t *testing.T) {
	exact := func(x float64) float64 {
		if x > 0.5 {
			return -math.Log(1 - x)
		}
		return math.Log(x)
	}
	xs := make([]float64, 1003)
	seeded().Uniforms(xs)
	copy(xs, []float64{0x1p-53, 1 - 0x1p-53, 0x1p-6, 1 - 0x1p-6, 0.5, 0.25, 5e-324})
	calls := 0
	table := NewTable(0x1p-6, 0.5, 128, true, taylor, func(x float64) float64 { calls++; return exact(x) })
	got := sameBits(t, func() []float64 {
		values := make([]float64, len(xs))
		calls = 0
		table.Map(values, xs)
		assert.InDelta(t, 35, calls, 25, "a share 2/64 lies outside")
		return values
	})
	for i, x := range xs {
		assert.InDelta(t, exact(x), got[i], 1e-13)
		assert.Equal(t, table.At(x), got[i])
	}
}

func TestSumsAddWhatEachLaneDraws(t *testing.T) {
	table := NewTable(0x1p-4, 64, 128, false, taylor, math.Log)
	counts := []int64{5, 0, 100, 1, 17, 99, 3, 40, 0, 0, 0, 0, 0, 0, 0, 0, 7, 2, 30}
	horizons := make([]float64, len(counts))
	for i := range horizons {
		horizons[i] = 4 * float64(1+i) // the last are past the table's end
	}
	got := sameBits(t, func() []float64 {
		r, sums := seeded(), make([]float64, len(counts)+Lanes)
		table.Sums(r, sums, horizons, counts)
		r.Uniforms(sums[len(counts):])
		return sums
	})
	r, want := seeded(), make([]float64, len(got))
	for first := 0; first < len(counts); first += Lanes {
		round := counts[first:min(first+Lanes, len(counts))]
		for k := range slices.Max(round) {
			var u [Lanes]float64
			r.Uniforms(u[:])
			for lane, count := range round {
				if k < count {
					want[first+lane] += math.Log(horizons[first+lane] * u[lane])
				}
			}
		}
	}
	r.Uniforms(want[len(counts):])
	assert.InDeltaSlice(t, want, got, 1e-11)
}

func BenchmarkMap(b *testing.B) {
	table := NewTable(0x1p-16, 0.5, 64, true, taylor, math.Log)
	xs, values := make([]float64, 1024), make([]float64, 1024)
	seeded().Uniforms(xs)
	benchForms(b, len(xs), func() { table.Map(values, xs) })
}

func BenchmarkSums(b *testing.B) {
	table, r := NewTable(0x1p-12, 128, 128, false, taylor, math.Log), seeded()
	horizons, counts, sums := slices.Repeat([]float64{100}, 64), slices.Repeat([]int64{100}, 64), make([]float64, 64)
	benchForms(b, 6400, func() { table.Sums(r, sums, horizons, counts) })
}
