package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
)

func pairModels(t *testing.T, first, second string) (a, b crv.Model) {
	t.Helper()
	a, err := crv.Parse(first)
	require.NoError(t, err)
	b, err = crv.Parse(second)
	require.NoError(t, err)
	return a, b
}

func pairVerdicts(out pairOutcome) (verdicts []Verdict) {
	for _, check := range out.Checks {
		verdicts = append(verdicts, check.Verdict)
	}
	return verdicts
}

func TestPairPassesRightTheory(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		order  float64
		checks int
		want   Verdict
	}{
		{"additive:d=2,z=0.2", "compound:d=2,phi=5,rate=2", 2, 4, Pass},
		{"clayton:d=2,theta=2", "clayton:d=2,theta=2", 2, 4, Pass},
		// At this mass 2000 draws hold too few jumps for any bound to fail.
		{"additive:d=3,z=0.5,mass=0.001", "blocks:sizes=2+1,mass=0.001", 2, 4, Inconclusive},
		{"independent:d=2,rate=1e6", "comonotone:d=2,rate=1e6", 1, 4, Pass},
		{"independent:d=2,marginal=gengamma,sigma=-1", "comonotone:d=2,marginal=beta,c=2", 3, 3, Pass},
	} {
		t.Run(c.a, func(t *testing.T) {
			a, b := pairModels(t, c.a, c.b)
			theory, err := analytic.Distance(t.Context(), a, b, c.order)
			require.NoError(t, err)
			out, err := pairChecks(t.Context(), a, b, theory, pairOptions{Level: 0.01, Draws: 2000, Seed: 1})
			require.NoError(t, err)
			assert.Len(t, out.Checks, c.checks)
			assert.Equal(t, c.want, verdict.Overall(out.Checks), "%+v", out.Checks)
			assert.Equal(t, 2000, out.Draws)
			assert.Positive(t, out.Empirical)
		})
	}
}

// The true W₂² between the independent and the comonotone gamma vectors at d = 2
// is 1.1926947, from the laws of the sum and of the marginal.
func TestPairSeesWrongBounds(t *testing.T) {
	a, b := pairModels(t, "independent:d=2", "comonotone:d=2")
	truth := math.Sqrt(1.1926947)
	run := func(lower, bound float64) pairOutcome {
		theory := analytic.DistanceResult{Order: 2, Lower: lower, Bound: bound, HasBound: true}
		out, err := pairChecks(t.Context(), a, b, theory, pairOptions{Draws: 20000, Seed: 1})
		require.NoError(t, err)
		return out
	}
	tight := run(truth, truth)
	assert.Equal(t, []Verdict{Pass, Pass, Pass, Pass}, pairVerdicts(tight))
	assert.InDelta(t, truth, tight.Empirical, 0.08)
	assert.InDelta(t, truth, tight.Checks[3].Estimate, 0.05, "the potentials should be nearly optimal here")
	assert.Contains(t, tight.Checks[3].Note, "would have failed")
	assert.Equal(t, []Verdict{Pass, Pass, Fail, Fail}, pairVerdicts(run(1.6*truth, 0.85*truth)))
}

func TestPairIsTheSameForAnyWorkers(t *testing.T) {
	a, b := pairModels(t, "blocks:sizes=2+1", "blocks:sizes=1+2")
	theory := analytic.DistanceResult{Order: 1.5, Bound: 2, HasBound: true}
	var done, total int64
	one, err := pairChecks(t.Context(), a, b, theory, pairOptions{Draws: 1000, Workers: 1, Progress: func(d, of int64) {
		assert.GreaterOrEqual(t, d, done)
		done, total = d, of
	}})
	require.NoError(t, err)
	assert.Equal(t, [2]int64{3000, 3000}, [2]int64{done, total})
	seven, err := pairChecks(t.Context(), a, b, theory, pairOptions{Draws: 1000, Workers: 7})
	require.NoError(t, err)
	assert.Equal(t, one, seven)
}

func TestPairWithFewDrawsOrNoTime(t *testing.T) {
	a, b := pairModels(t, "additive:z=0.5", "compound:phi=1")
	theory := analytic.DistanceResult{Order: 2, Bound: 0.37, HasBound: true}
	for _, draws := range []int{1, 999} {
		out, err := pairChecks(t.Context(), a, b, theory, pairOptions{Draws: draws})
		require.NoError(t, err)
		assert.Equal(t, Inconclusive, verdict.Overall(out.Checks))
	}
	_, err := pairChecks(t.Context(), a, b, theory, pairOptions{Draws: -1})
	require.ErrorContains(t, err, "at least 1 draw")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = pairChecks(ctx, a, b, theory, pairOptions{})
	require.ErrorIs(t, err, context.Canceled)
}

func pairNormalRows(r *rand.Rand, n int, scales ...float64) (rows []float64) {
	for range n {
		for _, scale := range scales {
			rows = append(rows, scale*r.NormFloat64())
		}
	}
	return rows
}

func TestPairDualNeverExceedsTheCost(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, order := range []float64{1, 1.5, 2, 3.5} {
		a, b := pairNormalRows(r, 300, 1, 2, 0.1), pairNormalRows(r, 300, 3, 1, 1)
		for i := range 150 {
			a[i] = math.Round(a[i]) // ties
		}
		for v, view := range pairViews(a, b, 3) {
			dual := fitPairDual(view, a, b, 3, order)
			var floor float64
			for k, stairs := range dual.stairs {
				floor += dual.weights[k] * stairs.floor()
			}
			// The fresh rows reach well beyond the pilot's.
			x, y := pairNormalRows(r, 2000, 1, 5, 1), pairNormalRows(r, 2000, 6, 1, 1)
			for i, value := range dual.values(x, y) {
				gap := math.Hypot(math.Hypot(x[3*i]-y[3*i], x[3*i+1]-y[3*i+1]), x[3*i+2]-y[3*i+2])
				if value > math.Pow(gap, order)+1e-9 || value < floor-1e-9 {
					require.Fail(t, fmt.Sprintf("order %g, view %d: %g is outside [%g, %g]", order, v, value, floor, math.Pow(gap, order)))
				}
			}
		}
	}
}

// Between centred normal laws with standard deviations (1, 1) and (2, 3),
// W₂² is 1 + 4.
func TestPairDualKeepsItsLevel(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	dual := newPairDual(pairNormalRows(r, 20000, 1, 1), pairNormalRows(r, 20000, 2, 3), 2, 2)
	const trials, level = 200, 0.1
	var alarms, mean, width float64
	for range trials {
		estimate, margin := dual.estimate(pairNormalRows(r, 1000, 1, 1), pairNormalRows(r, 1000, 2, 3), level)
		if estimate-margin > 5 {
			alarms++
		}
		mean, width = mean+estimate/trials, width+margin/trials
	}
	assert.LessOrEqual(t, alarms, level*trials)
	assert.InDelta(t, 5, mean, 0.1)
	// The optimal potentials are (1 − c)x² and (1 − 1/c)y² for c = 2 and 3, with
	// variance 90 in all. A normal tail bound that knew this would give:
	ideal := math.Sqrt(2 * 90 * math.Log(1/level) / 1000)
	assert.Less(t, width, 2*ideal)
}

func TestPairMomentBounds(t *testing.T) {
	// The difference of two unit exponentials is Laplace, with E Z^k = k!.
	a, b := pairModels(t, "comonotone:d=3", "comonotone:d=3")
	s, err := drawPair(t.Context(), a, b, pairOptions{Draws: 1})
	require.NoError(t, err)
	assert.InEpsilon(t, 27*720/64.0, s.gapMoment(6, 2), 1e-9)
	assert.GreaterOrEqual(t, s.gapMoment(3, 1), math.Pow(3, 1.5)*6)

	// Gamma jumps below a small ε have cumulants ε^k/k, so the fourth moment of
	// their centred sum is ε⁴(1/4 + 3/4).
	side := s.sides[0]
	exact := math.Sqrt(3) * a.Marginal().InverseTail(side.sampler.JumpsPerDraw())
	assert.GreaterOrEqual(t, side.truncationNorm(4), exact)
	assert.Less(t, side.truncationNorm(4), 3*exact)
}
