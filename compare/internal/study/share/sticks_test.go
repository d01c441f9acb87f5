package share

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sticksAccuracy = 1e-6

// pitmanYorRest is the mean of what n sticks leave.
func pitmanYorRest(sigma, theta, n float64) float64 {
	rest := 1.0
	for k := 1.0; k <= n; k++ {
		rest *= (theta + k*sigma) / (theta + k*sigma + 1 - sigma)
	}
	return rest
}

func TestSticksOfPitmanYorProcesses(t *testing.T) {
	for _, c := range []struct {
		text         string
		sigma, theta float64
		sticks       []float64
	}{
		{"gamma:mass=5", 0, 5, []float64{1, 10, 150}},
		{"gamma:mass=1e5,rate=1e9", 0, 1e5, []float64{1, 1e6}},
		{"pitman-yor:sigma=0.3,theta=2", 0.3, 2, []float64{1, 20, 1e5}},
		{"gengamma:sigma=0.999,rate=0", 0.999, 0, []float64{1, 1000}},
		// Given the root's weights, those of a coordinate have them as their means.
		{"hierarchical:d=3,alpha=0.2,mass=2", 0, 2, []float64{1, 20}},
	} {
		t.Run(c.text, func(t *testing.T) {
			sticks := firstOf(t, c.text).Sticks()
			for _, n := range c.sticks {
				want := pitmanYorRest(c.sigma, c.theta, n)
				assert.InEpsilon(t, want, dropped(t, sticks, Stop{Jumps: n}), sticksAccuracy, "%g sticks", n)
			}
		})
	}
}

// The values are from a double quadrature of the formula in ψ.
func TestSticksOfGeneralisedGammaProcesses(t *testing.T) {
	assert.InEpsilon(t, 0.02750546, dropped(t, firstOf(t, "gengamma:sigma=0.25,mass=5").Sticks(), Stop{Jumps: 50}), sticksAccuracy)
	assert.InEpsilon(t, 0.20522449, dropped(t, firstOf(t, "gengamma:sigma=0.5,mass=2").Sticks(), Stop{Jumps: 20}), sticksAccuracy)
}

// At the time t = α log(1 + τ), the gamma jumps still to come have the variance α/(1 + τ)².
func TestVarianceOfTheLaterSticks(t *testing.T) {
	got, err := firstOf(t, "gamma:mass=5").Sticks().RelativeVariance(Stop{20, true})
	require.NoError(t, err)
	assert.InEpsilon(t, 5*math.Exp(-8)/12, got, Accuracy)
}

// Under a Pitman–Yor process an observation is new with the chance (θ + σK)/(θ + n).
func TestSpeciesPairsAreBoundedClosely(t *testing.T) {
	for _, c := range [][2]float64{{0, 5}, {0.5, 3}} {
		sigma, theta, observations := c[0], c[1], []float64{1e5, 10}
		bounds := firstOf(t, fmt.Sprintf("pitman-yor:sigma=%g,theta=%g", sigma, theta)).SpeciesPairs(observations)
		for i, n := range observations {
			mean, pairs := 1.0, 0.0
			for seen := 1.0; seen < n; seen++ {
				pairs += 2 * (theta*mean + sigma*(pairs+mean)) / (theta + seen)
				mean += (theta + sigma*mean) / (theta + seen)
			}
			assert.True(t, pairs <= bounds[i] && bounds[i] < 2.5*pairs, "%v, %g observations: %g for %g", c, n, bounds[i], pairs)
		}
	}
}
