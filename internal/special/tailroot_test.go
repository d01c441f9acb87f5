package special

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"
)

func TestGammaQuantilesInvertBothTails(t *testing.T) {
	chances := []float64{0x1p-53, 1e-9, 0.01, 0.3, 0.5, 0.8, 0.999, 1 - 1e-9, 1 - 0x1p-53}
	logs := make([]float64, len(chances))
	for _, a := range []float64{1e-15, 1e-9, 1e-3, 0.1, 0.49, 0.5, 1, 3, 19, 21, 500, 1e6} {
		LogGammaQuantiles(a, chances, logs)
		for i, chance := range chances {
			x := math.Exp(logs[i])
			switch tolerance := 1e-11 * max(1, math.Sqrt(a)); {
			case x < 1e-10:
			case chance < 0.5:
				assert.InEpsilon(t, chance, mathext.GammaIncReg(a, x), tolerance, "shape %g", a)
			default:
				assert.InEpsilon(t, 1-chance, mathext.GammaIncRegComp(a, x), tolerance, "shape %g, chance %g", a, chance)
			}
		}
	}
	// At this shape the tails themselves lose digits, and the law is all but normal.
	const huge = 1e10
	LogGammaQuantiles(huge, chances, logs)
	for i, chance := range chances {
		z := mathext.NormalQuantile(chance)
		assert.InEpsilon(t, huge+z*math.Sqrt(huge)+(z*z-1)/3, math.Exp(logs[i]), 1e-9)
	}
}
