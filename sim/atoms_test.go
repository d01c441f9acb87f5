package sim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func mustAtoms(t *testing.T, text string, base Base, opt Options, n int) []Atoms {
	t.Helper()
	s, err := NewAtoms(mustParse(t, text), base, opt)
	require.NoError(t, err)
	draws, err := s.Sample(t.Context(), n)
	require.NoError(t, err)
	return draws
}

func TestAtomsInASetSumToItsMeasure(t *testing.T) {
	normal := func(source rand.Source) float64 { return rand.New(source).NormFloat64() }
	var measures []float64
	for _, atoms := range mustAtoms(t, "compound:phi=1,mass=3", normal, Options{Seed: 1}, 10_000) {
		sum := 0.0
		for a, location := range atoms.Locations {
			if location < 0 {
				sum += atoms.Jumps[2*a+1]
			}
		}
		measures = append(measures, sum)
	}
	assertLaw(t, measures, gammaCDF(1.5), "half of the line")
}

func TestLargestAtomsComeFirst(t *testing.T) {
	var largest []float64
	for _, atoms := range mustAtoms(t, "gamma", nil, Options{Truncation: Truncation{Jumps: 30}, Normalize: true, Seed: 1}, 20_000) {
		require.Len(t, atoms.Jumps, 30)
		require.True(t, slices.IsSortedFunc(atoms.Jumps, func(a, b float64) int { return int(1e18 * (b - a)) }))
		largest = append(largest, atoms.Jumps[0])
	}
	// The largest weight of a Dirichlet process of mass 1 has the Golomb–Dickman constant for its mean.
	assert.InDelta(t, 0.62432999, stat.Mean(largest, nil), 0.006)
}

func TestNormalizedAtomsAtATinyMass(t *testing.T) {
	for _, atoms := range mustAtoms(t, "additive:z=0.5,mass=1e-4", nil, Options{Normalize: true, Seed: 1}, 2000) {
		for c := range 2 {
			require.InDelta(t, 1, floats.Sum(column(atoms.Jumps, 2, c)), 1e-14)
		}
	}
}
