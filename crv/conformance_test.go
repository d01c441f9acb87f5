package crv_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/series"
)

// kernelCases holds a model of one part for each kernel. Each has finitely many jumps, so
// that the part's integrals are plain means over them. A new family adds a line.
func kernelCases(t *testing.T) (models []crv.Model) {
	for _, text := range []string{
		"comonotone:d=3,scale=3+1+2,marginal",
		"thinned:d=4,keep=0.3,marginal", "thinned:d=3,keep=0.6,scale=1+2+3,marginal", "thinned:d=10,keep=0.15,marginal",
		"scored:d=4,shape=2,directing", "scored:d=3,scores=lognormal,sdlog=0.3,scale=1+1+2,directing",
		"scored:d=4,scores=beta,a=0.5,b=2,directing",
		"hierarchical:d=4,alpha=0.7,root",
		"compound:d=3,phi=4,scale=3+1+2,marginal", "compound:d=2,phi=5,marginal",
		"clayton:d=3,theta=2,marginal",
	} {
		models = append(models, mustParse(t, text+"=gengamma,sigma=-3,mass=1.7"))
	}
	custom, err := crv.FromKernel("uniform", mustParse(t, "gengamma:sigma=-3").Marginal(), 2, uniformScores{1})
	require.NoError(t, err)
	return append(models, custom)
}

func TestEveryKernel(t *testing.T) {
	const count = 20_000
	for _, m := range kernelCases(t) {
		t.Run(m.String(), func(t *testing.T) {
			part := series.Parts(m)[0]
			single, batch := drawJumps(t, part, count)
			checkIntegrals(t, m, part, single)
			checkIntegrals(t, m, part, batch)
			checkDeclarations(t, part, single)
		})
	}
}

type sizedJump struct {
	size float64
	jump []float64
}

// drawJumps draws independent jumps by Fill, with which FillLog must agree, and by FillScores.
func drawJumps(t *testing.T, part series.Part, count int) (single, batch []sizedJump) {
	random, places := rand.New(rand.NewPCG(3, 4)), part.Places()
	uniforms, logJump := make([]float64, part.Uniforms()), make([]float64, places)
	for range count {
		for i := range uniforms {
			uniforms[i] = random.Float64()
		}
		arrival := part.Size.Activity() * random.Float64()
		size, jump, scores := part.Size.InverseTail(arrival), make([]float64, places), make([]float64, places)
		part.Fill(arrival, size, uniforms, jump)
		part.FillLog(arrival, math.Log(size), uniforms, logJump)
		if last := jump[places-1]; !(math.Abs(math.Exp(logJump[places-1])-last) <= 1e-10*last) {
			t.Fatalf("Fill gives %g, and FillLog the logarithm %g", last, logJump[places-1])
		}
		sizes := []float64{size}
		part.FillScores([]float64{arrival}, sizes, uniforms, random, scores)
		for place := range scores {
			scores[place] *= sizes[0] * part.Factor(place)
		}
		single, batch = append(single, sizedJump{size, jump}), append(batch, sizedJump{size, scores})
	}
	return single, batch
}

// mean returns the mean of f over the jumps, and five of its standard errors.
func mean(jumps []sizedJump, f func(size float64, jump []float64) float64) (value, margin float64) {
	values := make([]float64, len(jumps))
	for k, j := range jumps {
		values[k] = f(j.size, j.jump)
	}
	value, deviation := stat.MeanStdDev(values, nil)
	return value, 5*deviation/math.Sqrt(float64(len(jumps))) + 1e-12*math.Abs(value)
}

// checkIntegrals holds what the model computes against means over its jumps.
func checkIntegrals(t *testing.T, m crv.Model, part series.Part, jumps []sizedJump) {
	d, activity := m.Dim(), part.Size.Activity()
	cut, lambda := part.Size.InverseTail(activity/2), make([]float64, d)
	copy(lambda, []float64{0.1, 0, 0.4, 0.2})
	equals := func(name string, want float64, f func(size float64, jump []float64) float64) {
		got, margin := mean(jumps, f)
		assert.InDelta(t, want/activity, got, margin, name)
	}
	bounds := func(name string, bound float64, f func(size float64, jump []float64) float64) {
		got, margin := mean(jumps, f)
		assert.Less(t, got-margin, bound/activity, name)
	}
	scatter := func(_ float64, jump []float64) float64 { return float64(d-1) * stat.Variance(jump, nil) }
	equals("mean", m.MarginalOf(d-1).Moment(1), func(_ float64, s []float64) float64 { return s[d-1] })
	equals("covariance", m.Covariance(0, d-1), func(_ float64, s []float64) float64 { return s[0] * s[d-1] })
	equals("scatter", m.Scatter(), scatter)
	equals("Laplace exponent", m.LaplaceExponent(lambda), func(_ float64, s []float64) float64 { return -math.Expm1(-floats.Dot(lambda, s)) })
	equals("partial moment", math.Exp(part.LogMomentBelow(2, math.Log(cut))), func(size float64, s []float64) float64 {
		return truth(size <= cut) * math.Pow(s[0]/part.Factor(0), 2)
	})
	total, err := m.Total()
	require.NoError(t, err)
	equals("tail of the sum", total.Tail(cut), func(_ float64, s []float64) float64 { return truth(floats.Sum(s) > cut) })
	fourth := bounds
	if part.Factors == nil {
		fourth = equals
	}
	fourth("fourth moment", m.ScatterVariance(), func(size float64, s []float64) float64 { return math.Pow(scatter(size, s), 2) })
	for _, order := range []float64{1.5, 3} {
		bounds("moment of the norm", math.Exp(part.LogNormMomentBelow(order, math.Log(cut))), func(size float64, s []float64) float64 {
			return truth(size <= cut) * math.Pow(floats.Norm(s, 2), order)
		})
	}
}

// checkDeclarations holds the kernel to the optional interfaces that it declares.
func checkDeclarations(t *testing.T, part series.Part, jumps []sizedJump) {
	_, byMax := part.Kernel.(kernel.RankedByMax)
	_, bySum := part.Kernel.(kernel.RankedBySum)
	for _, j := range jumps {
		require.LessOrEqual(t, floats.Sum(j.jump), part.SumBound*j.size*(1+1e-12))
		for place := range j.jump {
			j.jump[place] /= part.Factor(place)
		}
		require.False(t, byMax && math.Abs(slices.Max(j.jump)/j.size-1) > 1e-9, "the size is not the largest coordinate")
		require.False(t, bySum && math.Abs(floats.Sum(j.jump)/j.size-1) > 1e-9, "the size is not the sum")
	}
	isZero := func(name string, f func(size float64, jump []float64) float64) {
		got, margin := mean(jumps, f)
		assert.InDelta(t, 0, got, margin+1e-12, name)
	}
	if k, ok := part.Kernel.(kernel.Transformer); ok {
		laplace := k.CoordinateLaplace(math.Log(0.3))
		isZero("CoordinateLaplace", func(size float64, s []float64) float64 { return laplace(math.Log(size)) + math.Expm1(-0.3*s[0]) })
	} else {
		assert.Implements(t, (*kernel.Copula)(nil), part.Kernel)
	}
	if k, ok := part.Kernel.(kernel.Convolution); ok {
		mean, variance := k.PerSize()
		isZero("mean per size", func(size float64, s []float64) float64 { return s[0] - mean*size })
		isZero("variance per size", func(size float64, s []float64) float64 {
			deviation := s[0] - mean*size
			return deviation*deviation - variance*size
		})
	}
	if k, ok := part.Kernel.(kernel.Thinning); ok {
		chanceOfOne := k.KeepChances()[1]
		isZero("KeepChances", func(size float64, s []float64) float64 { return truth(floats.Sum(s) < 1.5*size) - chanceOfOne })
	}
}
