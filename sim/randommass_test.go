package sim

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/internal/plain"
)

func assertMean(t *testing.T, values []float64, want float64, label string) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(values, nil)
	assert.InDelta(t, want, mean, 5*deviation/math.Sqrt(float64(len(values))), label)
}

func TestPitmanYorTotalIsGamma(t *testing.T) {
	for _, cut := range []Truncation{{}, {Tolerance: 0.01, Drop: true}, {Jumps: 100}, {Threshold: 1e-5}} {
		assertLaw(t, mustSample(t, "pitman-yor:sigma=0.3,theta=2", Options{Truncation: cut}, 4000), gammaCDF(2), "a total")
	}
	path := mustSample(t, "pitman-yor:sigma=0.3,theta=2", Options{Path: 3}, 4000)
	assertLaw(t, column(path, 3, 2), gammaCDF(2), "the end of a path")
	assertLaw(t, mustSample(t, "pitman-yor:sigma=0.3,theta=0.05", Options{}, 4000), gammaCDF(0.05), "a small strength")
}

// The sets of a draw share its mass, so that their exponents add up inside (1 + ψ/b)^(−a).
func TestSetsShareTheRandomMass(t *testing.T) {
	for text, law := range map[string][2]float64{
		"gamma:mass~gamma(1.5,0.5)": {1.5, 0.5}, "gamma:mass~gamma(0.001,0.01)": {0.001, 0.01}, "gamma:mass~gamma(1e12,1e12)": {1e12, 1e12},
	} {
		var values []float64
		for row := range slices.Chunk(mustSample(t, text, Options{Sets: []float64{0.3, 0.5}}, 20_000), 2) {
			values = append(values, math.Exp(-4*row[0]-2*row[1]))
		}
		exponent := 0.3*math.Log(5) + 0.5*math.Log(3)
		assertMean(t, values, math.Exp(-law[0]*math.Log1p(exponent/law[1])), text)
	}
}

// With its mean added, the remainder is uncorrelated with the draw, which so lacks the stated error of its variance.
// Dropped above a threshold ε, gamma jumps of mass M have the mean M(1 − e^(−ε)) and the variance M(1 − (1+ε)e^(−ε)).
func TestErrorsAreThoseOfTheMixture(t *testing.T) {
	const text, mean, variance = "gamma:mass~gamma(3,0.5)", 6, 6 + 12
	for _, cut := range []Truncation{{Jumps: 1}, {Threshold: 2}, {Tolerance: 0.5, Mean: true}} {
		s, err := New(mustParse(t, text), Options{Truncation: cut})
		require.NoError(t, err)
		squares := plain.Map(mustSample(t, text, Options{Truncation: cut}, 100_000), func(x float64) float64 { return (x - mean) * (x - mean) })
		assertMean(t, squares, variance-s.MeanSquaredError(), "the variance of a draw")
		assert.InEpsilon(t, math.Sqrt(s.MeanSquaredError()/variance), s.RelativeError(), 1e-9)
	}
	s, err := New(mustParse(t, text), Options{Truncation: Truncation{Threshold: 0.5, Drop: true}})
	require.NoError(t, err)
	left := math.Exp(-0.5)
	assert.InEpsilon(t, (12+mean*mean)*(1-left)*(1-left)+mean*(1-1.5*left), s.MeanSquaredError(), 1e-6)
}

func TestPitmanYorWeightsAreSticks(t *testing.T) {
	const draws, sigma = 1500, 0.25
	for text, theta := range map[string]float64{
		"pitman-yor:sigma=0.25,theta=2": 2, "pitman-yor:sigma=0.25,theta=0": 0, "pitman-yor:sigma=0.25,theta=0.00025": 0.00025,
	} {
		s, err := NewAtoms(mustParse(t, text), nil, Options{Normalize: true, RemainderRow: true, Truncation: Truncation{Tolerance: 0.01}, Seed: 1})
		require.NoError(t, err)
		sample, err := s.Sample(t.Context(), draws)
		require.NoError(t, err)
		var squares, gaps []float64
		random := plain.Random(1)
		for _, atoms := range sample {
			squares = append(squares, floats.Dot(atoms.Jumps, atoms.Jumps))
			gaps = append(gaps, slices.Max(append(atoms.Jumps, 0))-slices.Max(plain.Sticks(random, theta, sigma, 50)))
		}
		assertMean(t, squares, (1-sigma)/(1+theta), text)
		assertMean(t, gaps, 0, "the largest weight of "+text)
	}
}
