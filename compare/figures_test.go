package compare

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPaperFigures(t *testing.T) {
	figures, err := PaperFigures(t.Context(), 0)
	require.NoError(t, err)
	require.Len(t, figures, 4)
	at := func(curve FigureCurve, x float64) float64 { return curve.Y[slices.Index(curve.X, x)] }

	for _, curve := range figures[1].Panels[0].Curves {
		assert.True(t, slices.IsSorted(curve.Y))
		for i, z := range curve.X {
			assert.GreaterOrEqual(t, curve.Y[i], z-1e-10, "the additive index is at least z")
		}
	}
	assert.InDelta(t, 1-0.17606/1.2413516, at(figures[1].Panels[1].Curves[0], 5), 1e-5)
	assert.InDelta(t, 0.742259, at(figures[2].Panels[0].Curves[0], 0.8), 1e-6)
	assert.InDelta(t, 3.059977, at(figures[2].Panels[1].Curves[0], 0.8), 1e-6)

	bySize, byCount := figures[3].Panels[0].Curves, figures[3].Panels[1].Curves
	assert.Equal(t, at(bySize[2], 5), at(byCount[2], 2), "two blocks of five, in both panels")
	far, err := figureIndex("blocks:sizes=5000+5000")
	require.NoError(t, err)
	assert.Less(t, far.Index, bySize[3].Y[0])
	assert.InDelta(t, far.Index, bySize[3].Y[0], math.Log(1e4)/1e4, "two growing blocks near their limit like log(d)/d")
}
