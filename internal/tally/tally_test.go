package tally

import (
	"math"
	"sort"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/internal/plain"
)

func TestCountMarginBoundsExactPoissonTails(t *testing.T) {
	for _, mean := range []float64{0.01, 1, 30, 1e4} {
		law, margin := distuv.Poisson{Lambda: mean}, CountMargin(mean, 1e-6)
		require.LessOrEqual(t, law.Survival(mean+margin), 1e-6, mean)
		require.LessOrEqual(t, law.CDF(mean-margin), 1e-6, mean)
		require.Greater(t, law.Survival(mean+margin/2), 1e-9, "the margin at %g is wasteful", mean)
	}
}

func TestShareMarginBoundsExactHypergeometricTails(t *testing.T) {
	const level = 1e-3
	for _, c := range [][3]float64{{100, 400, 250}, {100, 400, 20}, {1000, 30, 900}} {
		n, m, inside := c[0], c[1], c[2]
		margin, beyond := shareMargin(inside/(n+m), n, m, level), 0.0
		for a := max(0, inside-m); a <= min(n, inside); a++ {
			if math.Abs(a/n-(inside-a)/m) > margin {
				beyond += math.Exp(combin.LogGeneralizedBinomial(n, a) + combin.LogGeneralizedBinomial(m, inside-a) - combin.LogGeneralizedBinomial(n+m, inside))
			}
		}
		require.LessOrEqual(t, beyond, 2*level, c)
	}
}

func TestCoinMarginHoldsAtAllTimesAtOnce(t *testing.T) {
	const level, tosses = 0.05, 3000
	// walk[k] is the chance of k heads so far, with the margin never crossed.
	walk, crossed := []float64{1}, 0.0
	for n := 1; n <= tosses; n++ {
		walk = append(walk, 0)
		margin := coinMargin(float64(n), level)
		for k := n; k >= 0; k-- {
			if walk[k] /= 2; k > 0 {
				walk[k] += walk[k-1] / 2
			}
			if math.Abs(float64(2*k-n)) > margin {
				crossed, walk[k] = crossed+walk[k], 0
			}
		}
	}
	require.InDelta(t, level/2, crossed, level/2)
	require.Greater(t, crossed, level/10)
}

func TestPlaceFindsTheCell(t *testing.T) {
	all := []float64{0, 1, 2, 3, 4, 5, 6}
	for count := range len(all) + 1 {
		for x := -1.0; x < 8; x += 0.5 {
			h := NewHistogram(count + 1)
			h.Place(all[:count], Span{x, x + 1})
			require.Equal(t, 1.0, h.low[sort.SearchFloat64s(all[:count], x)])
			require.Equal(t, 1.0, h.high[sort.SearchFloat64s(all[:count], x+1)])
		}
	}
}

func TestRoundedCountsHoldTheTrueOnes(t *testing.T) {
	values := plain.Additive(1, 2000, 1, 0, 0.2, plain.Gamma)
	stored := plain.Map(values, plain.Stored('f', 3))
	rounding, cuts := RoundingOf(stored), []float64{1e-4, 0.0012, 0.01, 0.5}
	exact, rounded := NewHistogram(len(cuts)+1), NewHistogram(len(cuts)+1)
	for k, x := range values {
		exact.Place(cuts, Exactly(x))
		rounded.Place(cuts, Around(stored[k], rounding.ErrorBound(stored[k])))
	}
	truth, seen := Cumulate(exact), Cumulate(rounded)
	Scan(truth.Edges(), 1, func(from, to int, _ float64) Count {
		require.InDelta(t, truth.Between(from, to).Low, seen.Between(from, to).Middle(), seen.Between(from, to).Radius())
		return Count{}
	})
}
