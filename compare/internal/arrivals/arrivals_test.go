package arrivals

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

func test(t *testing.T, p Process, n int, level float64, seed uint64, draw func(*rand.Rand) []float64) Result {
	t.Helper()
	r, draws := plain.Random(seed), make([][]float64, n)
	for k := range draws {
		draws[k] = draw(r)
	}
	p.Rounding = tally.RoundingOf(slices.Concat(draws...))
	p.Floor = max(p.Floor, 100*p.Rounding.Absolute)
	result, err := p.Test(t.Context(), n, func(buffer []float64, k int) []float64 { return append(buffer, draws[k]...) }, level)
	require.NoError(t, err)
	require.Equal(t, verdict.Overall(result.Checks) == verdict.Fail, len(result.Findings) > 0)
	return result
}

// series draws the largest jumps of the beta process with c = 1, whose tail is −mass·log x.
func series(mass float64, count int) func(*rand.Rand) []float64 {
	return func(r *rand.Rand) []float64 {
		sizes, time := make([]float64, count), 0.0
		for k := range sizes {
			time += r.ExpFloat64()
			sizes[k] = math.Exp(-time / mass)
		}
		return sizes
	}
}

func TestFaultsAreCaughtAndPlaced(t *testing.T) {
	gamma := Process{Measure: plain.Model(t, "gamma:mass=5").Marginal(), Jumps: 40}
	grid := floats.LogSpan(make([]float64, 40), 30, 1e-9)
	tails := plain.Map(grid, gamma.Measure.Tail)
	interpolated := func(size float64) float64 {
		time := gamma.Measure.Tail(size)
		k := sort.SearchFloat64s(tails, time)
		return grid[k-1] + (grid[k]-grid[k-1])*(time-tails[k-1])/(tails[k]-tails[k-1])
	}
	for want, draw := range map[string]func(*rand.Rand) []float64{
		`^$`:                                   func(r *rand.Rand) []float64 { return plain.Largest(r, 5, 40) },
		`^are too many .*; mass 1\.0[234]\d*$`: func(r *rand.Rand) []float64 { return plain.Largest(r, 5.15, 40) },
		`^are too few .*; mass 0\.9[67]\d*$`:   func(r *rand.Rand) []float64 { return plain.Largest(r, 4.85, 40) },
		`(?s)of rank 1 are too small .*; largest lost$`: func(r *rand.Rand) []float64 { return plain.Largest(r, 5, 41)[1:] },
		`in many other narrow ranges`:                   func(r *rand.Rand) []float64 { return plain.Map(plain.Largest(r, 5, 40), interpolated) },
		`of rank 40 are too small`: func(r *rand.Rand) []float64 {
			return slices.Delete(plain.Largest(r, 5, 44), 39, 43)
		},
		`not spaced as in a Poisson process`: func(r *rand.Rand) []float64 { // each jump twice, at half the mass
			sizes := slices.Repeat(plain.Largest(r, 2.5, 20), 2)
			sort.Sort(sort.Reverse(sort.Float64Slice(sizes)))
			return sizes
		},
	} {
		result := test(t, gamma, 2000, 4e-7, 1, draw)
		t.Log(result.Findings, result.Mass.With(1))
		found := strings.Join(result.Findings, "\n")
		if result.MassFactor > 0 {
			found += fmt.Sprint("; mass ", result.MassFactor)
		}
		if result.LargestLost {
			found += "; largest lost"
		}
		require.Regexp(t, want, found)
		require.Less(t, result.Mass.With(1), 0.035)
	}
}

func TestRightSeriesKeepTheLevelUnderEitherCutAndRounding(t *testing.T) {
	const level, seeds = 0.2, 15
	for _, mass := range []float64{0.02, 3, 1e4} {
		measure := plain.Model(t, "beta:c=1,mass=%g", mass).Marginal()
		for _, p := range []Process{{Jumps: 1}, {Jumps: 12}, {Floor: math.Exp(-5 / mass)}} {
			p.Measure = measure
			alarms := 0
			for seed := range uint64(seeds) {
				store := []func(float64) float64{math.Abs, plain.Single, plain.Stored('f', 3)}[seed%3]
				draw := func(r *rand.Rand) []float64 { return plain.Map(series(mass, 30)(r), store) }
				alarms += min(1, len(test(t, p, 1+int(seed*seed), level, seed, draw).Findings))
			}
			require.LessOrEqual(t, float64(alarms), level*seeds, "mass %g, %d jumps", mass, p.Jumps)
		}
	}
}

func TestTheStatedEffectIsCaught(t *testing.T) {
	for _, p := range []Process{{Jumps: 10}, {Floor: 1e-3}} {
		p.Measure = plain.Model(t, "beta:c=1").Marginal()
		effect := test(t, p, 200, 1e-6, 0, series(1, 40)).Mass.With(1)
		caught := 0
		for seed := range uint64(20) {
			mass := math.Pow(1-effect, float64(1-2*int(seed%2)))
			caught += min(1, len(test(t, p, 200, 1e-6, seed, series(mass, 40)).Findings))
		}
		require.GreaterOrEqual(t, caught, 18)
	}
}
