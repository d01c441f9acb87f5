package weights

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/plain"
)

func momentsOf(t *testing.T, text string, share float64) moments {
	t.Helper()
	whole := plain.Model(t, "%s", text).Marginal()
	r, ok := newRule(t.Context(), whole)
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
