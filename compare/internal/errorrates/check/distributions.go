package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/radix"
)

// An exactLaw is a marginal with a sampler that needs no series.
type exactLaw struct {
	model string
	draw  func(r *rand.Rand) float64
}

func exactLaws() []exactLaw {
	gamma := func(mass, rate float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 { return math.Exp(logGamma(r, mass)) / rate }
	}
	// The inverse Gaussian law of shape 2, by the method of Michael, Schucany and Haas.
	wald := func(mean float64) func(*rand.Rand) float64 {
		return func(r *rand.Rand) float64 {
			w := mean * math.Pow(r.NormFloat64(), 2) / 4
			x := mean / (1 + w + math.Sqrt(w*(2+w)))
			if r.Float64() < mean/(mean+x) {
				return x
			}
			return mean * mean / x
		}
	}
	return []exactLaw{
		{"gamma:mass=0.01", gamma(0.01, 1)},
		{"gamma:rate=1e-12", gamma(1, 1e-12)},
		{"gamma:mass=30,rate=1e12", gamma(30, 1e12)},
		{"gamma:mass=10000", gamma(1e4, 1)},
		{"gengamma:sigma=0.5", wald(1)},
		{"gengamma:sigma=0.5,rate=1e-6", wald(1e3)},
		{"gengamma:sigma=0.5,rate=1e-12", wald(1e6)},
		{"gengamma:sigma=0.5,rate=0", func(r *rand.Rand) float64 { return 2 / math.Pow(r.NormFloat64(), 2) }},
		{"gengamma:sigma=-1", func(r *rand.Rand) (total float64) {
			for time := r.ExpFloat64(); time < 1; time += r.ExpFloat64() {
				total += r.ExpFloat64()
			}
			return total
		}},
		{"hierarchical:d=1,alpha=1,mass=3", func(r *rand.Rand) float64 { return math.Exp(logGamma(r, math.Exp(logGamma(r, 3)))) }},
		{"hierarchical:d=1,alpha=1", func(r *rand.Rand) float64 { return math.Exp(logGamma(r, r.ExpFloat64())) }},
	}
}

// distributions takes the exact laws in turn. The fault is the one that is hardest to see
// at its Kolmogorov distance: the values between two quantiles move to one of them.
func distributions() []trial {
	const n, distance = 100_000, 0.02
	laws := exactLaws()
	draw := func(seed int, r *rand.Rand) (claim, empirical.Sample) {
		law, values := laws[seed%len(laws)], make([]float64, n)
		for k := range values {
			values[k] = law.draw(r)
		}
		return claim{model: model("%s", law.model)}, empirical.Sample{Dim: 1, Points: values}
	}
	right := func(_ context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
		c, sample := draw(seed, r)
		return c, sample, nil
	}
	faulty := func(_ context.Context, seed int, r *rand.Rand) (claim, empirical.Sample, error) {
		c, sample := draw(seed, r)
		sorted := radix.Sorted(sample.Points)
		var low, high float64
		for low < 1e-280 { // moving zeros would change nothing
			from := r.IntN(n - distance*n)
			low, high = sorted[from], sorted[from+distance*n]
		}
		to := []float64{low, high}[r.IntN(2)]
		for k, x := range sample.Points {
			if x > low && x < high {
				sample.Points[k] = to + 1e-6*(min(high, 2*to)-max(low, to/2))*r.Float64() // so that they are no ties
			}
		}
		return c, sample, nil
	}
	return []trial{
		{name: "distribution: 100,000 exact totals of 11 marginals, at rates from 0 to 1e12", draw: right, level: loose},
		{
			name: "distribution: the same, with 2% of the law between two quantiles moved to one of them",
			draw: faulty, level: strict, faulty: true, sure: true,
		},
	}
}
