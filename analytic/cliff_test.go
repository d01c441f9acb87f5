package analytic_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Two masses of one measure differ only on a narrow cliff of the inverse tail.
// Integrating over sizes instead of arrival times spreads that cliff out.
func TestCloseMeasuresWithASteepInverseTail(t *testing.T) {
	for _, c := range []struct {
		marginal    string
		mass, order float64
	}{
		{"beta:c=0.000183", 1.0000028, 1.3}, {"beta:c=0.000413", 1.00234, 3}, {"beta:c=0.01", 1.001, 2}, {"gengamma:sigma=-3.97", 1.0000451, 12},
	} {
		light, err := crv.Parse(c.marginal)
		require.NoError(t, err)
		heavy, err := crv.Parse(fmt.Sprintf("%s,mass=%g", c.marginal, c.mass))
		require.NoError(t, err)
		from, to := heavy.Marginal(), light.Marginal()
		want, _ := from.Integrate(func(x float64) float64 {
			if x > 1-1e-13 && from.Upper() == 1 {
				return 0 // the image is within 1e-10 of x
			}
			return math.Pow(math.Abs(x-to.InverseTail(from.Tail(x))), c.order)
		})
		got, err := analytic.Distance(t.Context(), light, heavy, c.order)
		require.NoError(t, err)
		assert.InEpsilon(t, want, got.Cost, 1e-7, c.marginal)
	}
}
