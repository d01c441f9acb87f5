package crv

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/levy"
)

var (
	rateParameter     = parameter{"rate", 1e-30, 1e30, "1"}
	genGammaParameter = parameter{"sigma", -100, 0.9999, ""}
	// gammaShape is shared, so that its tables are built once.
	gammaShape = temperedShape(0)
)

var gammaFamily = marginalFamily{
	name: "gamma", parameters: []parameter{rateParameter},
	build: func(v []float64, _ string) (Measure, error) { return Gamma(v[0]) },
}

var genGammaFamily = marginalFamily{
	name: "gengamma", parameters: []parameter{genGammaParameter, rateParameter},
	build: func(v []float64, _ string) (Measure, error) { return GenGamma(v[0], v[1]) },
}

// leastStableSigma keeps the jumps of a stable measure within float64.
const leastStableSigma = 0.05

// Gamma returns the gamma measure, with Lévy density s⁻¹ e^(−rate·s). At mass α
// its jumps sum to a gamma variable of shape α and the given rate.
func Gamma(rate float64) (Measure, error) {
	if err := rateParameter.check(rate); err != nil {
		return Measure{}, err
	}
	return levy.Named(levy.New(gammaShape, 1, 1/rate), "gamma", rateParameter.setting(rate)), nil
}

// GenGamma returns the generalized gamma measure, with Lévy density
// s^(−1−σ) e^(−rate·s) / Γ(1−σ). It has finite activity for σ < 0. With rate 0
// and σ > 0 it is the stable measure, which has no mean.
func GenGamma(sigma, rate float64) (Measure, error) {
	rateErr := rateParameter.check(rate)
	if rate == 0 {
		rateErr = nil
		if sigma < leastStableSigma {
			rateErr = fmt.Errorf("rate = 0 is the stable measure, which needs sigma of at least %g, not %g", leastStableSigma, sigma)
		}
	}
	if err := cmp.Or(genGammaParameter.check(sigma), rateErr); err != nil {
		return Measure{}, err
	}
	var m Measure
	if rate == 0 {
		m = levy.New(stableShape(sigma), 1/math.Gamma(1-sigma), 1)
	} else {
		if activity := math.Pow(rate, sigma); activity < 1e-60 || activity > 1e60 {
			return Measure{}, fmt.Errorf("sigma = %g with rate = %g is out of range: "+
				"rate^sigma, which scales the number of jumps, must be from 1e-60 to 1e60", sigma, rate)
		}
		s := gammaShape
		if sigma != 0 {
			s = recentTemperedShape(sigma)
		}
		m = levy.New(s, math.Pow(rate, sigma)/math.Gamma(1-sigma), 1/rate)
	}
	return levy.Named(m, "gengamma", genGammaParameter.setting(sigma), rateParameter.setting(rate)), nil
}

// lastTempered lets the many measures of a model whose rate depends on x share their tables.
var lastTempered atomic.Pointer[levy.Shape]

func recentTemperedShape(sigma float64) *levy.Shape {
	s := lastTempered.Load()
	if s == nil || s.Sigma != sigma {
		s = temperedShape(sigma)
		lastTempered.Store(s)
	}
	return s
}

// temperedShape has Lévy density s^(−1−σ) e^(−s).
func temperedShape(sigma float64) *levy.Shape {
	return (&levy.Shape{
		Key: fmt.Sprint("tempered ", sigma), Tempered: true, Sigma: sigma,
		Density:     cumul.Density{Log: func(y float64) float64 { return -sigma*y - math.Exp(y) }},
		WholeMoment: func(order int) float64 { return math.Gamma(float64(order) - sigma) },
		Laplace: func(lambda float64) float64 {
			exponent := math.Log1p(lambda)
			if math.Abs(sigma) < 1e-30 {
				return exponent
			}
			return math.Gamma(1-sigma) * math.Expm1(sigma*exponent) / sigma
		},
	}).Tabulated()
}

// stableShape has Lévy density s^(−1−σ).
func stableShape(sigma float64) *levy.Shape {
	return (&levy.Shape{
		Key: fmt.Sprint("stable ", sigma), Stable: true, Sigma: sigma,
		Density:     cumul.Density{Log: func(y float64) float64 { return -sigma * y }},
		WholeMoment: func(int) float64 { return math.Inf(1) },
		Laplace:     func(lambda float64) float64 { return math.Gamma(1-sigma) * math.Pow(lambda, sigma) / sigma },
	}).Tabulated()
}
