package weights

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/series"
)

func momentsOf(t *testing.T, text string, share float64) moments {
	t.Helper()
	model := plain.Model(t, "%s", text)
	whole := model.Marginal()
	r, ok := newRule(t.Context(), whole, series.FactorOf(model))
	require.True(t, ok, "%s: error %g", text, r.err)

	return r.moments(r.tabulate(whole.Times(share)), 1)
}

func TestMomentsOfGammaWeightsAreDirichlet(t *testing.T) {
	for text, mass := range map[string]float64{"gamma:mass=0.002": 0.002, "gamma:rate=1e6": 1, "gamma:mass=1e5": 1e5} {
		part, want := momentsOf(t, text, 0.3), 1.0
		for k := range 4 {
			want *= (0.3*mass + float64(k)) / (mass + float64(k))
			require.InEpsilon(t, want, part.weight[k+1], 1e-8, "%s, moment %d", text, k+1)
		}
		// By Ewens's formula, the chances that two observations tie, and that two pairs do.
		all := momentsOf(t, text, 1)
		require.InEpsilon(t, 1/(1+mass), all.squares[1], 1e-8, text)
		require.InEpsilon(t, (6+mass)/(1+mass)/(2+mass)/(3+mass), all.squares[2], 1e-8, text)
	}
}

func TestMomentsOfOtherWeights(t *testing.T) {
	for text, tie := range map[string]float64{
		"gengamma:sigma=0.3,rate=0": 0.7, "gengamma:sigma=0.9,rate=0,mass=50": 0.1, // 1 − σ
		// A Poisson number N > 0 of exponential jumps, for which E Q = 2/(N + 1).
		"gengamma:sigma=-1,mass=3": 2 * (math.Expm1(3)/3 - 1) / math.Expm1(3),
	} {
		require.InEpsilon(t, tie, momentsOf(t, text, 1).squares[1], 1e-7, text)
	}
	for _, text := range []string{"beta:c=0.1", "beta:c=2,mass=30"} {
		part, all := momentsOf(t, text, 0.3), momentsOf(t, text, 1)
		require.InEpsilon(t, 0.3*0.3+0.3*0.7*all.squares[1], part.weight[2], 1e-7, text)
	}
}

// By Pitman's formula, the chances that two observations tie, and that two pairs do.
func TestMomentsOfPitmanYorWeights(t *testing.T) {
	for _, c := range [][2]float64{{0.25, 3}, {0.8, 0.3}, {0.01, 50}, {0.5, 1e5}} {
		sigma, theta := c[0], c[1]
		text := fmt.Sprintf("pitman-yor:sigma=%g,theta=%g", sigma, theta)
		all, tie := momentsOf(t, text, 1), (1-sigma)/(1+theta)
		require.InEpsilon(t, tie, all.squares[1], 1e-7, text)
		require.InEpsilon(t, tie*((2-sigma)*(3-sigma)+(theta+sigma)*(1-sigma))/(2+theta)/(3+theta), all.squares[2], 1e-7, text)
		require.InEpsilon(t, 1, all.weight[4], 1e-7, text)
	}
}
