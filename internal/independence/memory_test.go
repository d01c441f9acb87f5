package independence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSlowestFindsTheDecayTime(t *testing.T) {
	const rows, time = 50_000, 20.0
	for name, c := range map[string]struct {
		// value is made from a slow standard normal chain, and from independent noise.
		value       func(slow, noise float64) float64
		least, most float64
	}{
		"slow":        {func(slow, _ float64) float64 { return math.Exp(slow) }, 0.8 * time, 1.6 * time},
		"faint":       {func(slow, noise float64) float64 { return math.Exp(slow + 3*noise) }, 0.5 * time, 1.6 * time},
		"slow spread": {func(slow, noise float64) float64 { return 100 + math.Exp(slow/2)*noise*9 }, 0.5 * time, 1.6 * time},
		"independent": {func(_, noise float64) float64 { return math.Exp(noise) }, 0, 0},
		"rare":        {func(_, noise float64) float64 { return max(0, noise-3.5) }, 0, 0},
	} {
		r, keep, slow := rand.New(rand.NewPCG(1, 2)), math.Exp(-1/time), 0.0
		table := Table{Width: 2}
		for range rows {
			slow = keep*slow + math.Sqrt(1-keep*keep)*r.NormFloat64()
			table.Values = append(table.Values, r.Float64(), c.value(slow, r.NormFloat64()))
		}
		memory, err := Slowest(t.Context(), table, 1)
		require.NoError(t, err)
		assert.True(t, c.least <= memory.Time && memory.Time <= c.most, "%s: %v", name, memory)
		assert.Equal(t, c.most > 0, memory.Column == 1, name)
	}
	memory, err := Slowest(t.Context(), Table{Width: 2, Values: []float64{1, 0, 1, 0, 1, 0}}, 1)
	require.NoError(t, err)
	assert.Equal(t, math.Inf(1), memory.Time)
}
