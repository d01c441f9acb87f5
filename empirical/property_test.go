package empirical_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crvsim/crvsim/empirical"
)

func solve(t require.TestingT, a, b empirical.Sample, opt empirical.Options) empirical.Result {
	res, err := empirical.Wasserstein(context.Background(), a, b, opt)
	require.NoError(t, err)
	return res
}

// drawSamples returns samples of one dimension with up to size rows, and options.
func drawSamples(t *rapid.T, count, size int) ([]empirical.Sample, empirical.Options) {
	r := stream(rapid.Uint64().Draw(t, "seed"))
	dim := rapid.SampledFrom([]int{2, 1, 3, 5, 12}).Draw(t, "dim")
	opt := empirical.Options{Order: rapid.SampledFrom([]float64{2, 1, 1.5, 3, 2.7}).Draw(t, "order"), Extended: r.IntN(4) == 0}
	n, even := 1+r.IntN(size), r.IntN(3) == 0
	samples := make([]empirical.Sample, count)
	for k := range samples {
		if !even {
			n = 1 + r.IntN(size)
		}
		samples[k] = cloud(r, n, dim, shapes[r.IntN(len(shapes))])
		if !even && r.IntN(2) == 0 {
			samples[k] = weighted(samples[k], func([]float64) float64 { return []float64{0, 1, 2, r.ExpFloat64()}[r.IntN(4)] })
			samples[k].Weights[r.IntN(n)] = 0.1
		}
	}
	return samples, opt
}

func TestAgainstPlainSolver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, opt := drawSamples(t, 2, 40)
		requireClose(t, plainCost(s[0], s[1], opt), solve(t, s[0], s[1], opt).Cost, 1e-9)
	})
}

func TestDualityGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, opt := drawSamples(t, 2, 400)
		points, weights := slices.Concat(s[0].Points, s[1].Points), slices.Concat(s[0].Weights, s[1].Weights)
		opt.Plan = true
		requireOptimal(t, s[0], s[1], opt, solve(t, s[0], s[1], opt))
		require.True(t, slices.Equal(points, slices.Concat(s[0].Points, s[1].Points)), "the points changed")
		require.True(t, slices.Equal(weights, slices.Concat(s[0].Weights, s[1].Weights)), "the weights changed")
	})
}

func TestMetricAxioms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, opt := drawSamples(t, 3, 90)
		distance := func(i, j int) float64 { return solve(t, s[i], s[j], opt).Distance }
		require.Zero(t, distance(0, 0))
		direct := distance(0, 1)
		requireClose(t, direct, distance(1, 0), 1e-9)
		require.LessOrEqual(t, direct, (distance(0, 2)+distance(2, 1))*(1+1e-9))
	})
}

func TestScaling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, opt := drawSamples(t, 2, 90)
		length := rapid.SampledFrom([]float64{-3, 1e-200, 1e200, 0.1}).Draw(t, "length")
		weight := rapid.SampledFrom([]float64{7, 1e-300, 1e300}).Draw(t, "weight")
		want := math.Abs(length) * solve(t, s[0], s[1], opt).Distance
		if opt.Extended {
			weight = 7
			want *= math.Pow(weight, 1/opt.Order)
		}
		for k := range s {
			s[k].Weights = masses(s[k], true)
			for i := range s[k].Weights {
				s[k].Weights[i] *= weight
			}
			s[k] = mapped(s[k], func(_ int, x float64) float64 { return length * x })
		}
		requireClose(t, want, solve(t, s[0], s[1], opt).Distance, 1e-9)
	})
}
