package sim

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/slice"
)

func TestExactSetsHaveTheirLaw(t *testing.T) {
	const sets, first, n = 40, 12, 5000
	for _, text := range []string{
		"gamma:mass=12,rate=1+9*x", "gamma:mass=x", "gengamma:sigma=0.5,mass=3,rate=1+9*x", "pitman-yor:sigma=0.3,theta=4",
		"additive:z=x,mass=5,scale=1+3", "hierarchical:alpha=2,mass~gamma(2,0.5)",
	} {
		m, opt := mustParse(t, text), Options{Sets: layout.EqualShares(sets), Seed: 1}
		s, err := New(m, opt)
		require.NoError(t, err)
		assert.Zero(t, s.JumpsPerDraw()+s.RelativeError(), text)
		rows, err := s.Sample(t.Context(), n)
		require.NoError(t, err)
		// The last coordinate on the first sets, which under a random mass are dependent.
		on, err := m.On(0, float64(first)/sets)
		require.NoError(t, err)
		lambda, values := make([]float64, m.Dim()), make([]float64, n)
		lambda[m.Dim()-1] = 1
		for draw := range values {
			values[draw] = math.Exp(-slice.Sum(column(rows[draw*s.Width():][:first*m.Dim()], m.Dim(), m.Dim()-1)))
		}
		assertMean(t, values, math.Exp(-on.LaplaceExponent(lambda)), text)
	}
}

// At the least of these masses nearly every set's measure underflows, and half of the totals do.
func TestManyNormalizedSetsAreDirichlet(t *testing.T) {
	const sets, n = 60, 10_000
	for _, mass := range []float64{1e-3, 0.3, 3, 20} {
		for _, format := range []string{"gamma:mass=%g", "gamma:mass=%g+0*x"} {
			text := fmt.Sprintf(format, mass)
			rows := mustSample(t, text, Options{Path: sets, Normalize: true, Seed: 1}, n)
			weights := column(rows, sets, 0)
			for _, x := range []float64{1e-250, 1e-30, 1e-3, 0.1, 0.9} {
				chance := mathext.RegIncBeta(mass/sets, mass-mass/sets, x)
				below := 0.0
				for _, weight := range weights {
					if weight <= x {
						below += 1.0 / n
					}
				}
				assert.InDelta(t, chance, below, 4.5*math.Sqrt(chance*(1-chance)/n)+1e-9, "%s at %g", text, x)
			}
		}
	}
}

// Where a set's measure can underflow, the table holds logarithms, which must meet the tolerance there too.
func TestTableInLogsHasTheGammaQuantiles(t *testing.T) {
	for _, shape := range []float64{1e-6, 1e-3, 0.05} {
		s, err := New(mustParse(t, fmt.Sprint("gamma:mass=", 100*shape)), Options{Path: 100, Normalize: true, Seed: 1})
		require.NoError(t, err)
		cut := s.sets[0].cut.(*thresholdCut).parts[0]
		table := cut.remainder.(tabulatedSum)
		require.True(t, table.inLogs)
		for _, u := range []float64{1e-12, 1e-4, 0.01, 0.1, 0.3} {
			want := (math.Log(u) - cut.jumps + math.Log(math.Gamma(1+shape))) / shape
			assert.InDelta(t, want, table.quantiles.At(u), sumsFraction*DefaultTolerance, "shape %g at %g", shape, u)
		}
	}
}

// The weights are Dirichlet, whose squares sum to (1 + m/N)/(1 + m) on average.
func TestEqualSetsGoUpToTheLimitOnColumns(t *testing.T) {
	const mass, draws = 2e4, 10
	s, err := New(mustParse(t, "gamma:mass=2e4"), Options{Sets: layout.EqualShares(MaxColumns), Normalize: true, Seed: 1})
	require.NoError(t, err)
	rows, err := s.Sample(t.Context(), draws)
	require.NoError(t, err)
	require.Len(t, rows, draws*MaxColumns)
	squares := 0.0
	for _, weight := range rows {
		squares += weight * weight
	}
	assert.InEpsilon(t, (1+mass/MaxColumns)/(1+mass), squares/draws, 0.025) // five standard errors
}
