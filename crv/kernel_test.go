package crv_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/slice"

	. "github.com/crvsim/crvsim/crv"
)

func ones(dim int, value float64) []float64 {
	return slice.Map(make([]int, dim), func(int) float64 { return value })
}

// A total comes from tabulated mixtures, and the model's exponent and moments from
// the kernel's closed forms.
func TestTabulatedTotalsAgreeWithClosedForms(t *testing.T) {
	for _, text := range []string{
		"thinned:d=7,keep=0.3,marginal=beta,c=2", "thinned:d=4,keep=0.6,scale=1+2+2+0.5",
		"scored:d=3,shape=1e-4", "scored:d=10000,shape=1e4", "scored:d=3,shape=2,directing=stable-beta,c=1,sigma=0.9999",
		"scored:d=3,shape=0.7,scale=1+2+3", "compound:d=3,phi=2,rate=3,scale=1+2+2",
		"scored:d=3,scores=lognormal,sdlog=3", "scored:d=2,scores=lognormal,sdlog=0.01,directing=gengamma,sigma=-100",
		"scored:d=3,scores=beta,a=0.01,b=1e4", "scored:d=5,scores=beta,a=2,b=0.5,scale=1+1+2+2+3",
		"scored:d=2,scores=beta,a=1,b=2,directing=beta,c=0.5", "scored:d=2,shape=1,directing=levy,density=(s<1||s>2)*exp(-s)/s",
		"hierarchical:d=2,alpha=1e-4", "hierarchical:d=10000,alpha=1e4", "hierarchical:d=3,alpha=2,root=beta,c=0.1,scale=5",
		"hierarchical:d=3,alpha=1,rate=1e-30", "compound:phi=10000,marginal=gengamma,sigma=-100", "gamma:on=1+2,scale=1+3;compound:d=2,phi=1+x,on=3+2",
	} {
		m := mustParse(t, text)
		total, err := m.Total()
		require.NoError(t, err, text)
		d, marginal := m.Dim(), m.Marginal()
		tolerance := 1e-10 + total.Accuracy()
		assert.InEpsilon(t, float64(d)*marginal.Moment(1), total.MomentBelow(1, math.Inf(1)), tolerance, text)
		assert.InEpsilon(t, marginal.Moment(2), marginal.MomentAbove(2, 0), 1e-10, text)
		assert.InDelta(t, float64(d)*marginal.Moment(2)-total.MomentAbove(2, 0)/float64(d), m.Scatter(), tolerance*float64(d)*marginal.Moment(2), text)
		for _, rate := range []float64{0.3, 20} {
			rate *= marginal.Moment(1) / marginal.Moment(2) / float64(d)
			assert.InEpsilon(t, m.LaplaceExponent(ones(d, rate)), total.LaplaceExponent(rate), tolerance, text)
			first := make([]float64, d)
			first[0] = rate
			assert.InEpsilon(t, m.LaplaceExponent(first), m.MarginalOf(0).LaplaceExponent(rate), 1e-10, text)
		}
	}
}

// Griffin and Leisen (2017): these directing measures give gamma and beta marginals.
func TestScoredMarginalsInClosedForm(t *testing.T) {
	for text, want := range map[string]string{
		"scored:shape=3,directing=beta,c=3":                 "gamma:mass=3",
		"scored:scores=beta,a=2,b=1,directing=beta,c=1":     "levy:density=(1-s^2)/s,upper=1",
		"scored:d=1,scores=beta,a=1,b=1,directing=beta,c=1": "beta:c=2,mass=0.5",
	} {
		got, want := mustParse(t, text).Marginal(), mustParse(t, want).Marginal()
		for _, x := range []float64{1e-80, 1e-5, 0.3, 0.99} {
			assert.InEpsilon(t, want.Tail(x), got.Tail(x), 1e-11, "%s at %g", text, x)
		}
	}
}

// The sum of two uniform scores has the tent density, and the directing tail is −log u.
func TestSmoothedSumOfBetaScoresStatesItsError(t *testing.T) {
	total, err := mustParse(t, "scored:d=2,scores=beta,a=1,b=1,directing=beta,c=1").Total()
	require.NoError(t, err)
	for _, x := range []float64{0.01, 0.4, 1, 1.3} {
		want, _ := quad.Adaptive(func(s float64) float64 { return (1 - math.Abs(s-1)) * math.Log(s/x) }, []float64{x, max(x, 1), 2}, 1e-12, 0)
		assert.InDelta(t, want, total.Tail(x), total.Accuracy()*max(want, 0.5), "at %g", x)
	}
	assert.Less(t, total.Accuracy(), 2e-3)
}

func TestHierarchicalTailFarBelowFloat64(t *testing.T) {
	// Q(a, x) is 1 − xᵃ/Γ(1+a) for a tiny x.
	marginal := mustParse(t, "hierarchical:alpha=2").Marginal()
	for _, logX := range []float64{-50, -1e4, -1e9} {
		want, _ := quad.Adaptive(func(y float64) float64 {
			a := 2 * math.Exp(y)
			logGamma, _ := math.Lgamma(1 + a)
			return -math.Expm1(a*logX-logGamma) * math.Exp(-math.Exp(y))
		}, []float64{-60, -25, -20, -10, -5, 0, 4}, 1e-13, 0)
		assert.InEpsilon(t, want, marginal.TailAtLog(logX), 1e-9, "at %g", logX)
	}
	assert.True(t, math.IsInf(marginal.Activity(), 1))
}

func TestGammaMassesAreGammaQuantiles(t *testing.T) {
	part, jump := series.Parts(mustParse(t, "hierarchical:alpha=1"))[0], make([]float64, 2)
	for _, a := range []float64{1e-6, 9e-4, 0.02, 0.7, 3, 19, 500} {
		for _, u := range []float64{1e-9, 0.1, 0.5, 0.97, 1 - a/(30+60*a), 1 - 1e-9} {
			part.Fill(1, a, []float64{u, u}, jump)
			if jump[0] > 1e-300 {
				assert.InEpsilon(t, u, mathext.GammaIncReg(a, jump[0]), 1e-9, "shape %g at %g", a, u)
				assert.InEpsilon(t, 1-u, mathext.GammaIncRegComp(a, jump[0]), 1e-7, "shape %g at %g", a, u)
			}
		}
	}
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// uniformScores multiplies the size by independent uniform scores, for one or two coordinates.
type uniformScores struct{ meanFactor float64 }

func (uniformScores) Uniforms() int { return 2 }

func (uniformScores) Fill(size float64, uniforms, jump []float64) {
	jump[0], jump[1] = size*uniforms[0], size*uniforms[1]
}

func (uniformScores) Sum(sizes Measure, k int) (Measure, error) {
	return sizes.Mixed(func(logSize, logX float64) float64 {
		s := math.Exp(logX - logSize)
		if k == 1 {
			return math.Log(s * truth(s < 1))
		}
		return math.Log(s * max(min(s, 2-s), 0))
	})
}

func (k uniformScores) Moment(size float64, powers []int) float64 {
	moment := k.meanFactor
	for _, power := range powers {
		moment *= math.Pow(size, float64(power)) / float64(power+1)
	}
	return moment
}

func (uniformScores) Laplace(lambda []float64) func(float64) float64 {
	exponent := func(rate float64) float64 {
		if rate < 1e-4 {
			return rate/2 - rate*rate/24
		}
		return -math.Log(-math.Expm1(-rate) / rate)
	}
	return func(size float64) float64 { return -math.Expm1(-exponent(lambda[0]*size) - exponent(lambda[1]*size)) }
}

// A kernel from Go has only Fill, which cannot be given a size below the range of float64.
func TestLogJumpsOfAKernelWithOnlyFill(t *testing.T) {
	m, err := FromKernel("uniform", mustParse(t, "gamma").Marginal(), 2, uniformScores{1})
	require.NoError(t, err)
	part, logJump := series.Parts(m)[0], make([]float64, 2)
	for _, logSize := range []float64{40, -0.7, -299, -301, -800, -1e6} {
		part.FillLog(1, logSize, []float64{0.2, 0}, logJump)
		assert.InDelta(t, logSize+math.Log(0.2), logJump[0], 1e-9)
		assert.True(t, math.IsInf(logJump[1], -1), "a coordinate with no jump, at log size %g", logSize)
	}
}

func TestAKernelFromGo(t *testing.T) {
	sizes := mustParse(t, "gamma:rate=2").Marginal()
	own, err := FromKernel("uniform", sizes, 2, uniformScores{1})
	require.NoError(t, err)
	assert.Equal(t, "custom(uniform):d=2,sizes=gamma,rate=2,mass=1", own.String())
	named := mustParse(t, "scored:scores=beta,a=1,b=1,rate=2")
	got, _ := own.Total()
	want, _ := named.Total()
	assert.InEpsilon(t, want.Tail(0.4), got.Tail(0.4), 1e-9)
	assert.InEpsilon(t, named.ScatterVariance(), own.ScatterVariance(), 1e-9)
	for _, logSize := range []float64{-1000, -1, 3} {
		assert.InDelta(t, series.Parts(named)[0].LogMomentBelow(2, logSize), series.Parts(own)[0].LogMomentBelow(2, logSize), 1e-9)
	}

	_, err = FromKernel("wrong", sizes, 2, uniformScores{1.001})
	assert.ErrorContains(t, err, "kernel wrong: by Moment, a coordinate's mean")
	_, err = FromKernel("none", sizes, 2, nil)
	assert.ErrorContains(t, err, "nil")
}
