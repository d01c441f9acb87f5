package sim

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

func mustAtoms(t *testing.T, text string, base Base, opt Options, n int) []Atoms {
	t.Helper()
	opt.FixedSeed = true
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

// At rate 1 + 9x the atoms before t sum to a mean of log(1 + 9t)/9 for each unit of mass: the
// larger ones lie to the left.
func TestLocationsDependOnTheSize(t *testing.T) {
	var early []float64
	for _, atoms := range mustAtoms(t, "gamma:rate=1+9*x,mass=4", nil, Options{Truncation: Truncation{Threshold: 1e-3}, Seed: 1}, 1500) {
		sum := 0.0
		for a, location := range atoms.Locations {
			if location < 0.2 {
				sum += atoms.Jumps[a]
			}
		}
		early = append(early, sum)
	}
	mean, deviation := stat.MeanStdDev(early, nil)
	assert.InDelta(t, 4*math.Log(2.8)/9, mean, 5*deviation/math.Sqrt(1500))

	_, err := NewAtoms(mustParse(t, "gamma:rate=1+x"), stream.Uniform, Options{})
	assert.ErrorContains(t, err, "depends on the location")
}

func TestRemainderCompletesTheAtoms(t *testing.T) {
	m := mustParse(t, "additive:d=2,z=0.5,marginal=gengamma,sigma=0.9,scale=1+2")
	for _, cut := range []Truncation{{Jumps: 30}, {Tolerance: 0.05}} {
		var totals []float64
		for _, atoms := range mustAtoms(t, m.String(), nil, Options{Truncation: cut, RemainderRow: true, Seed: 1}, 5000) {
			totals = append(totals, floats.Sum(column(atoms.Jumps, 2, 0))+atoms.Remainder[0], floats.Sum(column(atoms.Jumps, 2, 1))+atoms.Remainder[1])
		}
		assertLaplace(t, m, totals, []float64{1, 0.5})
	}
	s, err := NewAtoms(m, nil, Options{Truncation: Truncation{Jumps: 3}, RemainderRow: true, Normalize: true, FixedSeed: true})
	require.NoError(t, err)
	var rows []float64
	require.NoError(t, s.Stream(t.Context(), 2, func(dst []byte, more []float64) []byte { rows = append(rows, more...); return dst }, io.Discard))
	require.Len(t, rows, 2*4*4)
	assert.Equal(t, []float64{1, RemainderLocation}, rows[12:14])
	assert.InDelta(t, 1, floats.Sum(column(rows[:16], 4, 3)), 1e-14)
}

// At c = 0.05 a jump is within δ of 1 at the rate δᶜ, down to the rounding of float64.
func TestAtomsKeepTheirDistanceFromTheEnd(t *testing.T) {
	const n = 20_000
	counts := map[float64]float64{0x1p-50: 0, 0x1p-46: 0, 0x1p-30: 0}
	for _, atoms := range mustAtoms(t, "beta:c=0.05", nil, Options{Truncation: Truncation{Threshold: 0.5}, Seed: 1}, n) {
		for _, jump := range atoms.Jumps {
			require.LessOrEqual(t, jump, 1.0)
			for gap := range counts {
				if 1-jump < gap {
					counts[gap]++
				}
			}
		}
	}
	for gap, count := range counts {
		want := n * math.Pow(gap, 0.05)
		assert.InDelta(t, want, count, 5*math.Sqrt(want), "within %g", gap)
	}
	p := series.Parts(mustParse(t, "beta:c=0.05"))[0]
	for arrival := 0.2; arrival < 0.6; arrival += 0.001 {
		want := -math.Pow(arrival, 20) // the next term is its square
		require.InDelta(t, want, p.LogSizeTable().At(arrival), 5e-17-want*(2e-9-want))
	}
}
