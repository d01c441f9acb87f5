package variate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

var probabilities = []float64{1e-15, 1e-6, 0.01, 0.3, 0.5, 0.51, 0.9, 1 - 0x1p-30}

func logQuantile(g *Inverse, u float64) float64 {
	logs := []float64{u}
	g.LogQuantiles(logs, logs)
	return logs[0]
}

func TestGammaQuantileInvertsTheDistribution(t *testing.T) {
	for _, shape := range []float64{0.1, 1, 3.5, 100, 3000} {
		g := NewGamma(shape)
		for _, u := range probabilities {
			x := g.Quantile(u)
			assert.InEpsilon(t, u, mathext.GammaIncReg(shape, x), 1e-9, "shape %g", shape)
			assert.InEpsilon(t, 1-u, mathext.GammaIncRegComp(shape, x), 1e-9, "shape %g", shape)
			assert.InDelta(t, math.Log(x), logQuantile(g, u), 1e-12)
		}
	}
	// From mpmath: at this shape gonum's incomplete gamma function has five digits.
	assert.InEpsilon(t, 995253.7719775001, NewGamma(1e6).Quantile(1e-6), 1e-13)
	// Where x underflows, P(X ≤ x) = x^shape / Γ(1 + shape).
	assert.InEpsilon(t, math.Log(0.3*math.Gamma(1.0001))/1e-4, logQuantile(NewGamma(1e-4), 0.3), 1e-12)
}

func TestPoissonQuantileInvertsTheDistribution(t *testing.T) {
	for _, mean := range []float64{1e-9, 0.4, 17, 3e5} {
		p, law := NewPoisson(mean), distuv.Poisson{Lambda: mean}
		for _, u := range probabilities {
			k := float64(p.Quantile(u))
			assert.GreaterOrEqual(t, law.CDF(k), u, "mean %g", mean)
			assert.Less(t, law.CDF(k-1), u, "mean %g", mean)
		}
	}
	assert.Zero(t, NewPoisson(0).Quantile(1-0x1p-53))
}

func TestBinomialHasItsMeanAndVariance(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, law := range []distuv.Binomial{{N: 1, P: 0.5}, {N: 99, P: 0.9}, {N: 5000, P: 0.3}, {N: 1e8, P: 1e-7}} {
		counts := make([]float64, 10_000)
		for i := range counts {
			counts[i] = float64(Binomial(int(law.N), law.P, rng.Float64))
		}
		mean, variance := stat.MeanVariance(counts, nil)
		assert.InDelta(t, law.Mean(), mean, 5*law.StdDev()/100, "%v", law)
		assert.InEpsilon(t, law.Variance(), variance, 0.07, "%v", law)
	}
}

// A processor that fuses multiply and add can put a chance of 1/2 on either side of it.
func TestBinomialIsOneFunctionAcrossAHalf(t *testing.T) {
	for _, n := range []int{1, 99, 3000} {
		below, above := rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewPCG(1, 2))
		for range 200 {
			assert.Equal(t, Binomial(n, 0.5, below.Float64), Binomial(n, math.Nextafter(0.5, 1), above.Float64))
		}
	}
}

func TestGammaVariatesHaveTheirLaw(t *testing.T) {
	const n = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []float64{0.03, 0.99, 1, 40} {
		chances, even := make([]float64, n), floats.Span(make([]float64, n), 0, 1)
		for i := range chances {
			chances[i] = mathext.GammaIncReg(shape, Gamma(shape, random.Float64(), random))
		}
		slices.Sort(chances)
		assert.Less(t, floats.Distance(chances, even, math.Inf(1)), 2.5/math.Sqrt(n), "shape %g", shape)
	}
	assert.Zero(t, Gamma(0, 0.99, random))
}
