package crv_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func TestTypedLaplaceExponentAtEveryRate(t *testing.T) {
	for density, known := range map[string]func(lambda float64) float64{
		"exp(-s)/s":           math.Log1p,
		"exp(-s)":             func(l float64) float64 { return l / (1 + l) },
		"s^(-1.95)":           func(l float64) float64 { return math.Gamma(0.05) / 0.95 * math.Pow(l, 0.95) },
		"s^(-1.05)":           func(l float64) float64 { return math.Gamma(0.95) / 0.05 * math.Pow(l, 0.05) },
		"exp(-s)*(s>2)":       func(l float64) float64 { return math.Exp(-2) * (l - math.Expm1(-2*l)) / (1 + l) },
		"exp(-s)/s,upper=900": math.Log1p,
	} {
		m, err := crv.Parse("levy:density=" + density)
		require.NoError(t, err)
		for power := -32.0; power <= 18; power += 0.7 {
			lambda := math.Pow(10, power)
			assert.InEpsilon(t, known(lambda), m.Marginal().LaplaceExponent(lambda), 1e-12+m.Marginal().Accuracy(), "%s at %g", density, lambda)
		}
	}
}
