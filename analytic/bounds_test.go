package analytic_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBoundsBetweenTwoGammaLaws(t *testing.T) {
	a, b := gammaLaw{10, 1}, gammaLaw{20, 2}
	for order, want := range map[float64][2]float64{
		1.5: {0.8316, 1.0985}, 2.5: {1.0371, 1.2697}, 3: {1.1448, 1.3984}, 4: {1.3728, 1.5777}, 6: {1.8508, 2.0883},
	} {
		assert.InDelta(t, want[0], math.Pow(gammaCost(a, b, order), 1/order), 1e-4, "order %g", order)
		assert.InDelta(t, want[1], distance(t, a.model(t), b.model(t), order).Bound, 1e-4, "order %g", order)
	}
	for _, order := range []float64{33.3, 99.5, 100} {
		// Halving the jumps halves the sum, and the coupling by rank does just that.
		r := distance(t, gammaLaw{1, 1}.model(t), gammaLaw{1, 2}.model(t), order)
		logFactorial, _ := math.Lgamma(order + 1)
		assert.InEpsilon(t, math.Exp(logFactorial/order)/2, r.Bound, 1e-3, "order %g", order)
	}
}
