package coupling

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The interpolant is rough, so the objective has many local minima.
func TestSearchStaysJustBelowTheMinimum(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	sites := make([]site, 40)
	for i := range sites {
		sites[i] = site{at: gridPoint{random.Float64(), random.Float64()}, value: 0.1 * random.NormFloat64(), spread: 0.002}
	}
	on := &interpolant{dim: 2, extent: gridPoint{1, 1}}
	require.NoError(t, on.fit(t.Context(), sites, nil, 2))
	const steps, tolerance = 150, 1e-4
	for _, order := range []float64{1, 1.3, 2, 4} {
		g := potential{order: order, interpolants: []*interpolant{on}}
		for range 5 {
			x := []float64{random.Float64(), random.Float64()}
			// The search aims at a looser objective where g exceeds ‖y‖ᵖ.
			least, looser := power(lengthSq(x), order), power(lengthSq(x), order)
			floor := (&search{order: order, length: math.Sqrt(lengthSq(x))}).floor
			for i := range (steps + 1) * (steps + 1) {
				y := gridPoint{float64(i/(steps+1)) / steps, float64(i%(steps+1)) / steps}
				least = min(least, power(distanceSq(x, y[:]), order)-min(on.at(y), power(y.dot(&y), order)))
				looser = min(looser, max(power(distanceSq(x, y[:]), order)-on.at(y), floor(y.dot(&y))))
			}
			found := g.conjugate(x, math.Inf(1), tolerance)
			assert.LessOrEqual(t, found, least)
			assert.Greater(t, found, looser-0.02)
		}
	}
}
