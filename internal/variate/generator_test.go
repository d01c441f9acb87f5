package variate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

func TestGeneratorHasTheGammaLaw(t *testing.T) {
	const n = 40_000
	shapes := []float64{0.02, 0.6, 1, 1.7, 30, 1e4}
	var g Generator
	g.Seed(rand.NewPCG(1, 2))
	values := slices.Repeat(shapes, n)
	g.Gammas(values)
	for k, shape := range shapes {
		chances := make([]float64, n)
		for j := range chances {
			chances[j] = mathext.GammaIncReg(shape, values[j*len(shapes)+k])
		}
		slices.Sort(chances)
		distance := 0.0
		for j, chance := range chances {
			distance = max(distance, math.Abs(chance-(float64(j)+0.5)/n))
		}
		assert.Less(t, distance*math.Sqrt(n), 2.0, "Kolmogorov's statistic at the shape %g", shape)
	}
	ends := []float64{0, 1e-300, 1e40}
	g.Gammas(ends)
	assert.Equal(t, []float64{0, 0, 1e40}, ends)
}

func TestGammaSqueezeLiesUnderTheExactTest(t *testing.T) {
	for _, shape := range []float64{1, 2, 50} {
		for normal := -8.0; normal < 8; normal += 0.11 {
			for uniform := 1e-6; uniform < 1; uniform *= 1.1 {
				if _, slack := proposeGamma(shape, normal, uniform); slack >= 0 && !acceptGamma(shape, normal, uniform) {
					t.Fatal(shape, normal, uniform)
				}
			}
		}
	}
}

func TestTemperedHasItsLaplaceTransform(t *testing.T) {
	const n = 10_000
	random := rand.New(rand.NewPCG(3, 4))
	logs, values := make([]float64, n), make([]float64, n)
	for _, sigma := range []float64{-3, -0.4, -1e-12, 0, 1e-20, 0.01, 0.3, 0.5, 0.8, 0.99} {
		for _, mean := range []float64{0.2, 1, 6, 1e3, 1e10} {
			law, weight := NewTempered(sigma), mean/math.Gamma(1-sigma)
			for k := range logs {
				logs[k] = law.LogDraw(math.Log(weight), random)
			}
			for _, deviations := range []float64{0.2, 1} {
				lambda := deviations / math.Sqrt(mean*(1-sigma))
				exponent := mean * math.Log1p(lambda)
				if sigma != 0 {
					exponent = mean * math.Expm1(sigma*math.Log1p(lambda)) / sigma
				}
				for k, logSum := range logs {
					values[k] = math.Exp(exponent - lambda*math.Exp(logSum))
				}
				got, deviation := stat.MeanStdDev(values, nil)
				assert.InDelta(t, 1, got, 4.5*deviation/math.Sqrt(n), "sigma %g, mean %g", sigma, mean)
			}
		}
	}
}

func BenchmarkGammas(b *testing.B) {
	var g Generator
	g.Seed(rand.NewPCG(1, 2))
	shapes := slices.Repeat([]float64{1, 2, 5, 30}, 250)
	values := make([]float64, len(shapes))
	for b.Loop() {
		copy(values, shapes)
		g.Gammas(values)
	}
}
