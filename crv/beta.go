package crv

import (
	"cmp"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
)

var (
	betaParameter      = parameter{"c", 1e-4, 1e6, ""}
	stableBetaC        = parameter{"c", -1, 1e6, ""}
	stableBetaDiscount = parameter{"sigma", 0, 0.9999, ""}
)

var betaFamily = marginalFamily{
	name: "beta", parameters: []parameter{betaParameter},
	build: func(v []float64, _ string) (Measure, error) { return Beta(v[0]) },
}

var stableBetaFamily = marginalFamily{
	name: "stable-beta", parameters: []parameter{stableBetaC, stableBetaDiscount},
	build: func(v []float64, _ string) (Measure, error) { return StableBeta(v[0], v[1]) },
}

// Beta returns the beta measure, with Lévy density c s⁻¹ (1−s)^(c−1) on (0, 1).
func Beta(c float64) (Measure, error) {
	if err := betaParameter.check(c); err != nil {
		return Measure{}, err
	}
	return levy.Named(levy.New(betaShape(0, c, 0, 1/c), c, 1), "beta", betaParameter.setting(c)), nil
}

// StableBeta returns the stable-beta measure, with Lévy density
// Γ(1+c) / (Γ(1−σ) Γ(c+σ)) · s^(−1−σ) (1−s)^(c+σ−1) on (0, 1), for c > −σ.
func StableBeta(c, sigma float64) (Measure, error) {
	if err := cmp.Or(stableBetaDiscount.check(sigma), stableBetaC.check(c)); err != nil {
		return Measure{}, err
	}
	if c+sigma < betaParameter.low {
		return Measure{}, fmt.Errorf("c = %g is out of range: c + sigma must be at least %g", c, betaParameter.low)
	}
	return levy.Named(unitMeanBeta(sigma, c+sigma), "stable-beta", stableBetaC.setting(c), stableBetaDiscount.setting(sigma)), nil
}

// unitMeanBeta is the multiple of s^(−1−σ) (1−s)^(power−1) that has mean 1.
func unitMeanBeta(sigma, power float64) Measure {
	logWeight := special.LogGammaRatio(power, 1-sigma) - math.Log(math.Gamma(1-sigma))
	// Far below σ = 0 the weight and the bare density would each leave float64.
	lift := max(logWeight-50, 0)
	weight := math.Exp(logWeight - lift)
	return levy.New(betaShape(sigma, power, lift, 1/weight), weight, 1)
}

// betaShape has Lévy density e^lift · s^(−1−σ) (1−s)^(power−1), and the given mean.
func betaShape(sigma, power, lift, mean float64) *levy.Shape {
	return (&levy.Shape{
		Key:     fmt.Sprint("beta ", sigma, power),
		Bounded: true,
		Density: cumul.Density{Log: func(y float64) float64 {
			// −log s and −log(1−s) are softplus(∓y), which share this term.
			shared := special.Softplus(-math.Abs(y))
			return lift + sigma*(max(-y, 0)+shared) - power*(max(y, 0)+shared)
		}},
		WholeMoment: func(order int) float64 {
			moment := mean
			for k := 1.0; k < float64(order); k++ {
				moment *= (k - sigma) / (k - sigma + power)
			}
			return moment
		},
	}).Tabulated()
}
