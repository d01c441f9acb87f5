package cuts

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

func parsed(t *testing.T, text string) crv.Model {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return model
}

// gridOf prepares to simulate a study's grid, with a reference of that many jumps.
func gridOf(t *testing.T, model crv.Model, referenceJumps float64, opt Options) *simulation {
	t.Helper()
	opt.Tolerance, opt.Seed = 0.5, 1
	all, err := exactCuts(t.Context(), model, opt)
	require.NoError(t, err)
	s := &simulation{}
	for i := range len(all) - len(ways) {
		s.cuts = append(s.cuts, &all[i])
	}
	s.nested, err = newNested(model, s.cuts, referenceJumps, opt)
	require.NoError(t, err)
	return s
}

// The largest jump of a gamma process of mass 1 is the Golomb–Dickman share of
// the total, on average, and the jumps above x have the mean e⁻ˣ.
func TestCutDrawsHaveKnownMeans(t *testing.T) {
	const draws = 40_000
	s := gridOf(t, parsed(t, "gamma"), 4, Options{Jumps: []float64{1}, Thresholds: []float64{0.1, 1}})
	reference, truncated, err := s.sample(t.Context(), draws)
	require.NoError(t, err)
	margin := 5 / math.Sqrt(draws)
	assert.InDelta(t, 1, stat.Mean(reference, nil), margin)
	for k, want := range []float64{1, 0.6243299885, 1, 1, math.Exp(-1), math.Exp(-0.1)} {
		assert.InDelta(t, want, stat.Mean(truncated[k], nil), margin, "sample %d", k)
	}
}

// A reference that stops at the cut leaves the whole error to the allowance.
func TestErrorsAllowForTheReference(t *testing.T) {
	const x = 0.5
	model := parsed(t, "independent:d=3")
	nested, err := newNested(model, []*Cut{{Way: Way{Method: Threshold}, Jumps: 3 * model.Marginal().Tail(x)}}, 0, Options{})
	require.NoError(t, err)
	mean, variance, totals := 1-math.Exp(-x), 1-(1+x)*math.Exp(-x), make([]float64, 2)
	require.NoError(t, nested.sums(t.Context(), 5, totals, nil, func(d *draw, totals []float64) {
		totals[0] += d.squaredError(0, false)
		totals[1] += d.squaredError(0, true)
	}))
	assert.InEpsilonSlice(t, []float64{15 * variance, 15 * (variance + mean*mean)}, totals, 1e-8)
}

func TestAWrongFormulaFails(t *testing.T) {
	model := parsed(t, "gengamma:sigma=0.5")
	for observations := range 2 {
		opt := Options{Jumps: []float64{10}, Tolerance: 0.5, Draws: 20_000, Level: verdict.DefaultLevel, Observations: observations}
		exact, err := exactCuts(t.Context(), model, opt)
		require.NoError(t, err)
		for _, factor := range []float64{0.85, 1.15} {
			cuts := slices.Clone(exact[:4+2*observations]) // with the sticks
			for i := range cuts {
				cuts[i].Exact, cuts[i].meanSquared = factor*cuts[i].Exact, factor*cuts[i].meanSquared
			}
			require.NoError(t, simulate(t.Context(), model, cuts, opt))
			for _, c := range cuts {
				assert.Equal(t, verdict.Fail, c.Verdict, "%+v × %g, %d observations", c.Way, factor, observations)
			}
		}
	}
}

func TestNoiseBoundsTheVariance(t *testing.T) {
	const draws = 40_000
	for _, text := range []string{"gamma:mass=3", "additive:d=4,z=0.5", "compound:d=3,phi=0.5,mass=2", "hierarchical:alpha=2,mass=3", "scored:scores=lognormal,sdlog=0.5,mass=3,scale=1+2"} {
		model := parsed(t, text)
		s, squares := gridOf(t, model, 20, Options{Jumps: []float64{4}}), make([]float64, 4)
		require.NoError(t, s.nested.sums(t.Context(), draws, squares, nil, func(d *draw, squares []float64) {
			for i, c := range s.cuts {
				miss := d.squaredError(i, c.Drop)/c.meanSquared - 1
				squares[i] += miss * miss
			}
		}))
		for i, c := range s.cuts {
			ratio := squares[i] / draws / newNoise(model).variance(c)
			assert.True(t, ratio > 0.1 && ratio < 1.05, "%s, cut %d: the variance is %g of its bound", text, i, ratio)
		}
	}
}
