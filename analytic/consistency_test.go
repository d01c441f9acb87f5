package analytic

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func TestAResultThatContradictsItselfIsAnError(t *testing.T) {
	a, err := crv.Parse("gamma")
	require.NoError(t, err)
	b, err := crv.Parse("gamma:scale=2")
	require.NoError(t, err)
	// The cost of order 3 is Γ(3), which is just what the moments force.
	_, err = newDistanceResult(a, b, 3, Estimate{2, 1e-12})
	require.NoError(t, err)
	_, err = newDistanceResult(a, b, 3, Estimate{1.9999, 1e-12})
	require.ErrorContains(t, err, "the moments force at least 2")

	r := DistanceResult{Order: 1, MeanGap: 0.18, Lower: 0.18}
	assert.ErrorContains(t, r.setBound(func(float64) float64 { return 0.15 }), "below the lower")
}

func TestAQuadratureThatMissesAMomentWidensByAsMuch(t *testing.T) {
	m, err := crv.Parse("gamma")
	require.NoError(t, err)
	l := lineIntegral{measures: [2]crv.Measure{m.Marginal(), m.Marginal().Stretched(2)}, order: 2}
	controls, ends := l.controls(), [2]knot{l.at(-logEdge), l.at(logEdge)}
	for _, last := range []float64{0, 5} { // the first stops short of the small jumps
		p := l.integrate([]float64{-60, -30, -15, -5, -2, last}, 0, controls)
		missed := l.missed(p, controls, ends)
		assert.InDelta(t, 1, p.Value, p.Error+missed+1e-11)
		assert.Equal(t, last == 0, missed > 1e-12) // above the rounding of the moments
		assert.Less(t, missed, 11*math.Abs(1-p.Value)+1e-11)
	}
}
