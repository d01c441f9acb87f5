package special

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"
)

func TestGammaQuantilesFarIntoTheUpperTail(t *testing.T) {
	for _, a := range []float64{1e-100, 1e-45, 1e-8, 0.01, 0.5, 3, 30, 150, 700, 1e4, 9e5} {
		for _, above := range []float64{1e-3, 1e-20, 1e-60, 1e-110, 1e-170, 1e-250} {
			if above > a {
				continue // the quantile is too small for float64
			}
			logs := []float64{math.Log1p(-above)}
			LogGammaQuantilesAtLog(a, logs, logs)
			assert.InEpsilon(t, above, mathext.GammaIncRegComp(a, math.Exp(logs[0])), 1e-8, "shape %g, tail %g", a, above)
		}
	}
}
