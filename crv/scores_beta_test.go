package crv_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/quad"
)

// A jump u·S is above x with the chance that the beta score is above x/u.
func TestBetaScoresOnADirectingDensityWithAGap(t *testing.T) {
	const b = 9.58
	for _, a := range []float64{0.787, 2.13} {
		text := fmt.Sprintf("scored:d=1,scores=beta,a=%g,b=%g,directing=levy,density=(s<1.54)+(s>2.53),upper=3.46", a, b)
		marginal := mustParse(t, text).Marginal()
		assert.Less(t, marginal.Accuracy(), 1e-10)
		for _, x := range []float64{0.001, 0.03, 0.2, 0.5, 1, 1.5, 2, 3} {
			above := func(u float64) float64 { return mathext.RegIncBeta(b, a, max(1-x/u, 0)) }
			low, _ := quad.Adaptive(above, []float64{min(x, 1.54), 1.54}, 1e-13, 0)
			high, _ := quad.Adaptive(above, []float64{max(x, 2.53), 3.46}, 1e-13, 0)
			assert.InEpsilon(t, low+high, marginal.Tail(x), marginal.Accuracy(), "a = %g, at %g", a, x)
		}
	}
}
