package independence

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/tally"
)

var stores = map[string]func(float64) float64{
	"exact": func(x float64) float64 { return x }, "float32": plain.Single, "six digits": plain.Stored('g', 6),
	"three digits": plain.Stored('g', 3), "three decimals": plain.Stored('f', 3), "six decimals": plain.Stored('f', 6),
	"rescaled": func(x float64) float64 { return plain.Stored('g', 6)(x) / 7 },
}

func findingOf(t testing.TB, values []float64, width int, level float64) string {
	t.Helper()
	table := Table{Values: values, Width: width, Rounding: tally.RoundingOf(values), Unit: "row", Thin: 1}
	table.Advice = func(step int) string { return fmt.Sprint("try --thin ", step) }
	result, err := Test(t.Context(), table, level, 1)
	require.NoError(t, err)
	if !result.Failed() {
		return ""
	}
	require.NotEmpty(t, result.Finding)
	return result.Finding
}

func shuffled(values []float64) []float64 {
	values = slices.Clone(values)
	plain.Random(9).Shuffle(len(values), func(a, b int) { values[a], values[b] = values[b], values[a] })
	return values
}

func TestIndependentRowsPassHoweverStored(t *testing.T) {
	for seed, mass := range []float64{1e-3, 0.01, 1, 100, 1e8} {
		for _, c := range [][2]int{{1, 1}, {2, 2}, {40, 12}, {10_000, 1}, {3000, 3}} {
			rows := plain.Additive(uint64(seed), c[0], c[1], 0.9, mass, plain.Gamma)
			for name, store := range stores {
				require.Empty(t, findingOf(t, plain.Map(rows, store), c[1], 1e-4), "mass %g, %v, %s", mass, c, name)
			}
		}
	}
}

func TestFalseAlarmsStayWithinALargeLevel(t *testing.T) {
	alarms := 0
	for seed := range uint64(200) {
		if findingOf(t, plain.Map(plain.Additive(seed, 500, 1, 0, 0.3, plain.Gamma), plain.Stored('f', 3)), 1, 0.2) != "" {
			alarms++
		}
	}
	require.LessOrEqual(t, alarms, 40)
}

func TestCopiesAndChainsAreCaught(t *testing.T) {
	for _, mass := range []float64{0.01, 1, 100} {
		half, chain := plain.Additive(1, 10_000, 1, 0, mass, plain.Gamma), plain.Chain(2, 20_000, mass, 0.1)
		for _, name := range []string{"exact", "float32", "three decimals"} {
			doubled := plain.Map(slices.Repeat(half, 2), stores[name])
			require.Regexp(t, `repeat earlier ones in order \(row 1?\d+ equals row \d+\)`, findingOf(t, doubled, 1, 1e-7), "mass %g, %s", mass, name)
			require.Contains(t, findingOf(t, plain.Map(chain, stores[name]), 1, 1e-7), "try --thin", "mass %g, %s", mass, name)
		}
	}
}

func TestEachKindOfCopyIsNamed(t *testing.T) {
	r, rows := plain.Random(3), plain.Additive(3, 5000, 1, 0, 1, plain.Gamma)
	var inTurn []float64
	for _, x := range rows {
		inTurn = append(inTurn, x, x, x)
	}
	for want, values := range map[string][]float64{
		`99 of them repeat earlier ones in order \(row 5100 equals row 100\)`: slices.Concat(rows, rows[:100]),
		"share a seed; if a Markov chain made them, try --thin":               inTurn,
		"5000 of them occur exactly 4 times":                                  shuffled(slices.Repeat(rows, 4)),
		"as after resampling":                                                 plain.Map(rows, func(float64) float64 { return rows[r.IntN(len(rows))] }),
		"a sorted file":                                                       slices.Sorted(slices.Values(rows)),
	} {
		require.Regexp(t, want, findingOf(t, values, 1, 1e-7))
	}
}

func BenchmarkCheck(b *testing.B) {
	rows := plain.Additive(1, 1_000_000, 3, 0.5, 1, plain.Gamma)
	for b.Loop() {
		findingOf(b, rows, 3, 1e-7)
	}
}
