package empirical_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
)

// betaDraws keeps the largest jumps of the additive vector whose marginal has the
// Lévy density mass/s on (0, 1), and so the inverse tail e^(−t/mass).
func betaDraws(r *rand.Rand, n, jumps int, z, mass float64) []empirical.Draw {
	draws := make([]empirical.Draw, n)
	for i := range draws {
		time := 0.0
		for range jumps {
			time += r.ExpFloat64() / (2 - z)
			jump := []float64{math.Exp(-time / mass), math.Exp(-time / mass)}
			if r.Float64()*(2-z) > z {
				jump[r.IntN(2)] = 0
			}
			draws[i].Jumps = append(draws[i].Jumps, jump...)
		}
	}
	return draws
}

// betaIndex is that vector's index. Its sums have the tail z·log(2/s) down to 1,
// and z·log 2 − (2−z)·log s below; M₂ = 1/2, and independence has the cross term 2/3.
func betaIndex(z float64) float64 {
	cross := 2*z/(1+z)*(1-math.Pow(2, -1-z)) + math.Pow(2, -z)*(2-z)/(3-z)
	return 1 - (1-cross)/(1-2.0/3)
}

func TestIndexFromCoversTheIndex(t *testing.T) {
	const samples = 200
	for z, width := range map[float64]float64{0: 0.04, 0.45: 0.15, 0.99: 0.03, 1: 0.01} {
		r := rand.New(rand.NewPCG(1, uint64(100*z)))
		want, covered, bias, widths := math.Round(1e12*betaIndex(z))/1e12, 0, 0.0, 0.0
		for range samples {
			e, err := empirical.IndexFrom(t.Context(), 2, betaDraws(r, 200, 14, z, 1))
			require.NoError(t, err)
			require.True(t, e.Lower <= e.Index && e.Index <= e.Upper && e.Lower < e.Upper, "%+v", e)
			if e.Lower <= want && want <= e.Upper {
				covered++
			}
			bias, widths = bias+(e.Index-want)/samples, widths+(e.Upper-e.Lower)/samples
		}
		assert.GreaterOrEqual(t, covered, 183, "z = %g: a 95%% interval covers less with chance 0.01", z)
		assert.Less(t, widths, width, "z = %g", z)
		assert.Less(t, math.Abs(bias), width/15, "z = %g", z)
	}
}

func TestIndexFromAllowsForACut(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	short, err := empirical.IndexFrom(t.Context(), 2, betaDraws(r, 30_000, 4, 0.5, 3))
	require.NoError(t, err)
	want := betaIndex(0.5)
	assert.True(t, want < short.Lower+short.Cut || want > short.Upper-short.Cut, "without the allowance the interval misses: %+v", short)
	assert.True(t, short.Lower < want && want < short.Upper, "%+v", short)

	long, err := empirical.IndexFrom(t.Context(), 2, betaDraws(r, 100, 100, 0.5, 3))
	require.NoError(t, err)
	assert.Less(t, long.Cut, 1e-5)
}

// Jumps of size 1, half of them shared: the sums 2 and 1 meet the partner 1, so
// the cross term is 3/2, between 1 and 2.
func TestIndexFromJumpsOfOneSize(t *testing.T) {
	for _, unit := range []float64{1, 1e-200, 1e200} {
		e, err := empirical.IndexFrom(t.Context(), 2, []empirical.Draw{{Jumps: slices.Repeat([]float64{unit, unit, unit, 0, 0, unit}, 5000)}})
		require.NoError(t, err)
		assert.InDelta(t, 0.5, e.Index, 1e-9)
	}
}

func TestIndexFromNextToNothing(t *testing.T) {
	for _, jumps := range [][]float64{{2, 3}, {2, 0}, {1e-320, 0, 2, 2}} {
		e, err := empirical.IndexFrom(t.Context(), 2, []empirical.Draw{{Jumps: jumps}, {}})
		require.NoError(t, err)
		assert.True(t, e.Lower < 0.2 && e.Upper > 0.8, "%v: %+v", jumps, e)
	}
}

func TestIndexFromRefuses(t *testing.T) {
	unequal := betaDraws(rand.New(rand.NewPCG(5, 6)), 300, 10, 0.5, 1)
	for _, d := range unequal {
		for k := 0; k < len(d.Jumps); k += 2 {
			d.Jumps[k] *= 3
		}
	}
	for want, draws := range map[string][]empirical.Draw{
		"marginals differ":   unequal,
		"look normalised":    {{Jumps: []float64{0.25, 1, 0.75, 0}}, {Jumps: []float64{0.5, 0.5}, Remainder: []float64{0.5, 0.5}}},
		"whole rows":         {{Jumps: []float64{1, 2, 3}}},
		"cannot be negative": {{Jumps: []float64{1, -2}}},
		"are zero":           {{Jumps: []float64{0, 0}}},
		"no rows":            nil,
	} {
		_, err := empirical.IndexFrom(t.Context(), 2, draws)
		assert.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := empirical.IndexFrom(ctx, 2, []empirical.Draw{{Jumps: []float64{2, 3}}})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestIndexFromRefusesDrawsThatFollowOneAnother(t *testing.T) {
	draws := make([]empirical.Draw, 400)
	for i := range draws {
		size := 2 + math.Sin(float64(i)/10)
		draws[i].Jumps = []float64{size, size / 3}
	}
	_, err := empirical.IndexFrom(t.Context(), 2, draws)
	assert.ErrorContains(t, err, "as in a Markov chain")
}
