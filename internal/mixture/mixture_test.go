package mixture

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// gamma returns the gamma law of a shape, and of rate 1.
func gamma(shape float64) Law {
	logGamma, _ := math.Lgamma(shape)
	logDensity := func(z float64) float64 { return shape*z - math.Exp(z) - logGamma }
	return Law{Log: logDensity, LogMean: math.Log(shape), Variation: 1 / shape}
}

func TestLogIntegral(t *testing.T) {
	for _, shape := range []float64{1e-3, 1, 40} {
		assert.InDelta(t, 0, LogIntegral(gamma(shape).Log, 0), 1e-12, "shape %g", shape)
	}
	narrow := func(x float64) float64 { return -2000 - 1e8*(x-30)*(x-30) }
	assert.InDelta(t, -2000+math.Log(math.Pi/1e8)/2, LogIntegral(narrow, 0), 1e-9)

	step := func(x float64) float64 {
		if x < 0.3 {
			return math.Inf(-1)
		}
		return -x
	}
	assert.InDelta(t, -0.3, LogIntegral(step, 0.3-StepWidth/2, 0.3+StepWidth/2), 1e-12)
}

func TestCurveFollowsALogDensityAndItsStraightTail(t *testing.T) {
	want := gamma(2.5).Log
	curve := Fit(want, 1, 0.6, Tolerance)
	assert.LessOrEqual(t, curve.Error, Tolerance)
	for _, z := range []float64{-1e4, -200, -7, 0, 1.3, 4} {
		assert.InDelta(t, want(z), curve.At(z), Tolerance*(1+math.Abs(want(z))), "at %g", z)
	}
	assert.False(t, curve.Covers(-1e4))
}

func TestGammaVariablesAddTheirShapes(t *testing.T) {
	got, want := gamma(0.4).Plus(gamma(3)).Scaled(2), gamma(3.4).Scaled(2)
	assert.InDelta(t, want.LogMean, got.LogMean, 1e-14)
	assert.InDelta(t, want.Variation, got.Variation, 1e-14)
	assert.Less(t, got.Error, 1e-11)
	for _, z := range []float64{-50, -1, 2, 5} {
		assert.InDelta(t, want.Log(z), got.Log(z), 1e-12*(1+math.Abs(want.Log(z))), "at %g", z)
	}
}

func TestGaussRulesKeepTheMomentsOfASum(t *testing.T) {
	const n = 300
	var uniform Atoms // on 1, …, n
	for k := range n {
		uniform = append(uniform, Atom{float64(k + 1), 1.0 / n})
	}
	r := Resolution{Nodes: 6, Width: 0.5}
	sum := r.Plus(r.Reduce(uniform), r.Reduce(uniform))
	assert.Less(t, len(sum), n/4)
	var mean, variance float64
	for _, atom := range sum {
		mean += atom.Chance * atom.Value
		variance += atom.Chance * (atom.Value - (n + 1)) * (atom.Value - (n + 1))
	}
	assert.InEpsilon(t, n+1, mean, 1e-12)
	assert.InEpsilon(t, (n*n-1)/6.0, variance, 1e-10)
}
