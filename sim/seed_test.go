package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFreshSeedIsReportedAndRepeats(t *testing.T) {
	model := mustParse(t, "independent")
	for name, draw := range map[string]func(seed uint64, fixed bool) (uint64, []float64){
		"totals": func(seed uint64, fixed bool) (uint64, []float64) {
			s, err := New(model, Options{Seed: seed, FixedSeed: fixed})
			require.NoError(t, err)
			rows, err := s.Sample(t.Context(), 2)
			require.NoError(t, err)
			return s.Seed(), rows
		},
		"atoms": func(seed uint64, fixed bool) (uint64, []float64) {
			s, err := NewAtoms(model, nil, Options{Seed: seed, FixedSeed: fixed})
			require.NoError(t, err)
			draws, err := s.Sample(t.Context(), 1)
			require.NoError(t, err)
			return s.Seed(), draws[0].Jumps
		},
		"coupled": func(seed uint64, fixed bool) (uint64, []float64) {
			s, err := NewCoupled(model, model.Comonotone(), CoupledOptions{Seed: seed, FixedSeed: fixed})
			require.NoError(t, err)
			block, err := s.Sample(t.Context(), 2)
			require.NoError(t, err)
			return s.Seed(), block.X
		},
	} {
		seed, first := draw(0, false)
		_, second := draw(0, false)
		_, again := draw(seed, false)
		zero, _ := draw(0, true)
		assert.Less(t, seed, uint64(1)<<53, name)
		assert.NotEqual(t, first, second, name)
		assert.Equal(t, first, again, name)
		assert.Zero(t, zero, name)
	}
}
