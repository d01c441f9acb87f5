package compare

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/sim"
)

func TestCheckSeesWhetherTheMassIsRandomAndShared(t *testing.T) {
	mass := func(r *rand.Rand) float64 { return plain.Gamma(r, 4) / 2 }
	sets := func(r *rand.Rand, first, second float64) []float64 {
		return []float64{plain.Gamma(r, 0.3*first), plain.Gamma(r, 0.7*second)}
	}
	verdictOn := func(draw func(r *rand.Rand) []float64) Verdict {
		return checked(t, "gamma:mass~gamma(4,2)", rowsOf(8000, draw), SampleOptions{Sets: []float64{0.3, 0.7}}).Verdict
	}
	assert.Equal(t, Pass, verdictOn(func(r *rand.Rand) []float64 {
		shared := mass(r)
		return sets(r, shared, shared)
	}))
	assert.Equal(t, Fail, verdictOn(func(r *rand.Rand) []float64 { return sets(r, 2, 2) }))
	assert.Equal(t, Fail, verdictOn(func(r *rand.Rand) []float64 { return sets(r, mass(r), mass(r)) }))
}

func TestCheckSeesTheStrengthOfSticks(t *testing.T) {
	for theta, want := range map[float64]Verdict{2: Pass, 2.2: Fail} {
		sticks := atomsOf(8000, func(r *rand.Rand) []float64 { return plain.Sticks(r, theta, 0.1, 40) }, anywhere)
		result := checked(t, "pitman-yor:sigma=0.1,theta=2", sticks, SampleOptions{Atoms: true, Normalize: true})
		assert.Equal(t, want, result.Verdict, result.Findings)
	}
}

// At a tiny shape the mass often underflows, and the Laplace exponent hardly grows.
func TestCheckPassesMassesOfATinyShape(t *testing.T) {
	// Exponential jumps above 1, and the mean of the others.
	cut := rowsOf(4000, func(r *rand.Rand) []float64 {
		mass := math.Exp(plain.LogGamma(r, 0.002))
		total := mass * (1 - 2/math.E)
		for arrival := r.ExpFloat64(); arrival < mass/math.E; arrival += r.ExpFloat64() {
			total += 1 + r.ExpFloat64()
		}
		return []float64{total}
	})
	result := checked(t, "gengamma:sigma=-1,mass~gamma(0.002,1)", cut, SampleOptions{Truncation: sim.Truncation{Threshold: 1}})
	assert.NotEqual(t, Fail, result.Verdict, result.Findings)

	const beta = "beta:c=0.5,mass~gamma(0.3,0.1)"
	result = checked(t, beta, simulated(t, studiedModel(t, beta), SampleOptions{}, 3000), SampleOptions{})
	assert.Equal(t, Pass, result.Verdict, result.Findings)
}

func TestTruncationStudyOfARandomMass(t *testing.T) {
	for observations := range 2 {
		opt := TruncationOptions{Methods: ranked, Jumps: []int{5}, Tolerance: 0.3, Draws: 10_000, Observations: observations, Seed: 1}
		points, err := StudyTruncation(t.Context(), studiedModel(t, "pitman-yor:sigma=0.3,theta=2"), opt)
		require.NoError(t, err)
		for _, p := range points[:4] {
			assert.Equal(t, Pass, p.Verdict, "%+v", p)
			assert.Less(t, *p.High-*p.Low, 0.3**p.Exact, "%+v", p)
		}
	}
}

func TestWhatNeedsAFixedMassSaysSo(t *testing.T) {
	ctx, random := t.Context(), studiedModel(t, "additive:z=0.4,mass~gamma(4,2)")
	fixed := random.AtMeanMass()
	refused := func(_ any, err error) { assert.ErrorIs(t, err, crv.ErrRandomMass) }
	refused(analytic.Distance(ctx, fixed, random, 2))
	refused(analytic.NewTransport(random, fixed))
	refused(analytic.TrueDistanceSq(ctx, random))
	refused(sim.NewCoupled(fixed, random, sim.CoupledOptions{}))
	refused(Run(ctx, random, crv.Model{}, RunOptions{}))
	refused(Run(ctx, fixed, random, RunOptions{}))
	refused(StudyTightness(ctx, random, TightnessOptions{}))
	refused(StudyConvergence(ctx, random, ConvergenceOptions{}))
	_, _, err := analytic.Couple(ctx, random, fixed, 2)
	refused(nil, err)
	_, _, err = analytic.Supremum(ctx, random, fixed, 2)
	refused(nil, err)
}
