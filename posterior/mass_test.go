package posterior

import (
	"math"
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
