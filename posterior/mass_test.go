package posterior

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/sim"
)

// At this strength the Laplace exponent overflows at a quarter of the latent rates. Pitman's
// sampling formula gives the evidence, and the weight of the unseen is Beta(θ + kσ, n − kσ).
func TestAPitmanYorProcessOfATinyStrength(t *testing.T) {
	const sigma, theta, draws = 0.5, 0.001, 20_000
	evidence := math.Log((theta+sigma)*(theta+2*sigma)*(1-sigma)) + special.LogGammaRatio(1-sigma, 4) - special.LogGammaRatio(theta+1, 7)
	chance := (theta + 3*sigma) / (theta + 8)
	data := Data{Counts: table(t, "5 / 2 / 1")}
	for _, model := range []string{
		"pitman-yor:sigma=0.5,theta=0.001",
		"levy:density=s^(-1.5)*exp(-s),mass~gamma(0.002,2*sqrt(pi))",
	} {
		p := predict(t, model, data)
		assert.InDelta(t, evidence, p.LogEvidence, p.EvidenceError, model)
		assert.InDelta(t, chance, p.New[0], p.Error, model)
		assert.Less(t, p.EvidenceError, 1e-6, model)
	}
	sampler, err := given(t, "pitman-yor:sigma=0.5,theta=0.001", data).NewSampler(t.Context(), sim.Options{Seed: 1})
	require.NoError(t, err)
	rows, err := sampler.Sample(t.Context(), draws)
	require.NoError(t, err)
	mean := 0.0
	for k := 3; k < len(rows); k += 4 {
		mean += rows[k] / draws
	}
	assert.InDelta(t, chance, mean, 4*math.Sqrt(chance*(1-chance)/(theta+9)/draws))
}

// Nearly all of these masses are below 1e-12. Two observations of a Dirichlet process differ with
// the chance m/(1 + m), whose mean under Gamma(a, b) is a·bᵃ·eᵇ·Γ(−a, b), here 0.0063170.
func TestAForecastUnderAVaguePriorOnTheMass(t *testing.T) {
	p := given(t, "comonotone:mass~gamma(0.001,0.001)", Data{})
	f, err := p.Forecast(t.Context(), []int{1}, ForecastOptions{Draws: 20_000})
	require.NoError(t, err)
	assert.InDelta(t, 0.0063170, f.CountLaw[2], f.CountLawError)
	assert.Less(t, f.CountLawError, 0.004)
}

// A draw in which a group has no mass must not search all the way to the farthest rate.
func TestADrawWithNothingToObserveEndsSoon(t *testing.T) {
	const trials = 100 // for a draw that has a jump
	s, err := given(t, "gengamma:sigma=-1,mass=0.01", Data{}).NewTableSampler(t.Context(), []int{1}, sim.Options{})
	require.NoError(t, err)
	assert.Less(t, s.WorkPerDraw()*nanosecondsPerWork/s.singles[0].Work(), 6.0*trials)
}

// Each species brings a term as large as the logarithm of the Laplace exponent, which the mass cancels.
func TestTheErrorCoversTheRoundingOfAHugeExponent(t *testing.T) {
	const sigma, theta, singletons = 0.05, 5.1e-5, 30_000
	p := predict(t, "pitman-yor:sigma=0.05,theta=5.1e-5", Data{Counts: append(slices.Repeat([][]int{{1}}, singletons), []int{50})})
	want := singletons*math.Log(sigma) + special.LogGammaRatio(theta/sigma+1, singletons) +
		special.LogGammaRatio(1-sigma, 49) - special.LogGammaRatio(theta+1, singletons+49)
	assert.InDelta(t, want, p.LogEvidence, p.EvidenceError)
	assert.Less(t, p.EvidenceError, 1e-6)
}
