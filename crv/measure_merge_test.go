package crv_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/series"

	. "github.com/crvsim/crvsim/crv"
)

// A coordinate's Laplace exponent is the root's at alpha·log(1 + λ), which takes no merged term.
func TestARootThatVariesIsMixedInFewTerms(t *testing.T) {
	for text, terms := range map[string]int{
		"hierarchical:alpha=3,rate=1+x":                                1,
		"hierarchical:alpha=3,root=beta,c=1+5*x":                       1,
		"hierarchical:alpha=3,root=gengamma,sigma=0.1+0.85*x":          1,
		"hierarchical:alpha=3,root=gengamma,sigma=-100,rate=1+(x>0.5)": 2,
	} {
		model, err := Parse(text)
		require.NoError(t, err)
		marginal, root := model.Marginal(), series.Parts(model)[0].Size
		require.Len(t, levy.Terms(marginal), terms, text)
		for _, lambda := range []float64{1e-3, 1, 1e6} {
			assert.InEpsilon(t, root.LaplaceExponent(3*math.Log1p(lambda)), marginal.LaplaceExponent(lambda), 1e-11, text)
		}
	}
}
