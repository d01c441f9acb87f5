package empirical_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// In each case the atoms that are kept have an index of their own, outside the
// interval that sampling error alone would give.
func TestIndexFromCoversASeriesCutEarly(t *testing.T) {
	for _, c := range []struct {
		model, rows string
		cut         sim.Truncation
	}{
		{"hierarchical:d=3,alpha=1,mass=30", "as drawn", sim.Truncation{Jumps: 30}},
		{"hierarchical:d=3,alpha=1,mass=30", "shuffled", sim.Truncation{Jumps: 30}},
		{"hierarchical:d=3,alpha=1,mass=30", "as drawn", sim.Truncation{Threshold: 0.2}},
		{"hierarchical:d=3,alpha=0.1,mass=10", "reversed", sim.Truncation{Jumps: 10}},
		{"hierarchical:d=2,alpha=1,root=gengamma,sigma=0.5,mass=5", "as drawn", sim.Truncation{Jumps: 10}},
		{"thinned:d=20,keep=0.3,mass=10", "as drawn", sim.Truncation{Jumps: 20}},
	} {
		model, err := crv.Parse(c.model)
		require.NoError(t, err)
		want, err := analytic.Index(model)
		require.NoError(t, err)
		sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: c.cut, FixedSeed: true})
		require.NoError(t, err)
		sample, err := sampler.Sample(t.Context(), 3000)
		require.NoError(t, err)
		draws, random := make([]empirical.Draw, len(sample)), rand.New(rand.NewPCG(1, 2))
		for i, atoms := range sample {
			rows := slices.Collect(slices.Chunk(atoms.Jumps, model.Dim()))
			switch c.rows {
			case "reversed":
				slices.Reverse(rows)
			case "shuffled":
				random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
			}
			draws[i].Jumps = slices.Concat(rows...)
		}
		e, err := empirical.IndexFrom(t.Context(), model.Dim(), draws)
		require.NoError(t, err)
		assert.True(t, e.Lower < want.Index && want.Index < e.Upper, "%v: %+v", c, e)
		assert.True(t, want.Index < e.Lower+e.Cut || want.Index > e.Upper-e.Cut, "%v needs no allowance: %+v", c, e)
		assert.Less(t, e.Cut, 0.25, c)
	}
}
