package crv

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/quad"
	"gonum.org/v1/gonum/mathext"
)

// The rules alone are tested, since these models' tables take seconds.
func TestRulesFollowAKernelThatChangesWithX(t *testing.T) {
	for text, f := range map[string]func(x float64) float64{
		// The 40th moment of a score.
		"scored:d=1,scores=lognormal,sdlog=0.1+0.5*x": func(x float64) float64 { return math.Exp(800 * (0.1 + 0.5*x) * (0.1 + 0.5*x)) },
		"hierarchical:d=1,alpha=1+9*x":                func(x float64) float64 { return risingPower(1+9*x, 80) },
		// The chance that a score takes the largest size past 1300.
		"scored:shape=1000*(1+x),directing=beta,c=1": func(x float64) float64 { return mathext.GammaIncRegComp(1000*(1+x), 1300) },
	} {
		terms, err := parseTerms(text)
		require.NoError(t, err)
		require.NoError(t, terms[0].readValues(location.UnitInterval))
		integrand, err := terms[0].intensity().Integrand()
		require.NoError(t, err)
		rule, err := location.NewRule(integrand, 0, 1)
		require.NoError(t, err)
		got := 0.0
		for j, x := range rule.Nodes {
			got += rule.Weights[j] * f(x)
		}
		want, _ := quad.Adaptive(f, []float64{0, 0.2, 0.4, 0.9, 1}, 1e-13, 0)
		assert.InEpsilon(t, want, got, 1e-10, text)
	}
}
