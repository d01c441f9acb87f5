package divisible

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/levy"
)

// gammaMeasure is the Lévy measure whose jumps sum to a gamma variable.
func gammaMeasure(shape, scale float64) Measure {
	unit := levy.Shape{Density: cumul.Density{Log: func(y float64) float64 { return -math.Exp(y) }}}
	return levy.New(unit.Tabulated(), shape, scale)
}

func TestQuantilesOfAGammaLaw(t *testing.T) {
	const tolerance = 1e-5
	for _, shape := range []float64{0.05, 1, 30} {
		q, e, ok := Tabulate(gammaMeasure(shape, 1), 200, 0.01, func(e Error) float64 { return e.Kolmogorov / tolerance })
		require.True(t, ok, "shape %g", shape)
		assert.LessOrEqual(t, e.Kolmogorov, tolerance)
		for _, u := range []float64{1e-4, 0.1, 0.5} {
			assert.InDelta(t, u, mathext.GammaIncReg(shape, q.At(u)), e.Kolmogorov, "shape %g", shape)
			assert.InDelta(t, u, mathext.GammaIncRegComp(shape, q.At(-u)), e.Kolmogorov, "shape %g", shape)
		}
	}
}

// X and 3X are comonotone, so the cost between them, less their means, is 4 Var X.
func TestCentredCostOfAChangeOfScale(t *testing.T) {
	for _, shape := range []float64{0.2, 8} {
		cost, absErr, err := CentredCost(t.Context(), gammaMeasure(shape, 1), gammaMeasure(shape, 3))
		require.NoError(t, err)
		assert.InDelta(t, 4*shape, cost, absErr)
		assert.Less(t, absErr, 1e-3*cost)
	}
}
