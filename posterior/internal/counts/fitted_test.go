package counts

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vector"
)

// fittedAndPlain returns a model's rates twice: the second integrates by the quadrature alone.
func fittedAndPlain(t *testing.T, text string, table [][]int, tolerance float64) (fast, plain *Rates) {
	model, err := crv.Parse(text)
	require.NoError(t, err)
	m, err := New(vector.Of(model), Distinct(table), tolerance)
	require.NoError(t, err)
	fast = m.NewRates()
	for _, c := range m.components {
		prepareQuadrature(c, m.Rows, tolerance/100)
	}
	return fast, m.NewRates()
}

func TestCurvesMatchTheQuadrature(t *testing.T) {
	const tolerance = 1e-10
	table := [][]int{{900, 300}, {1, 0}, {0, 17}}
	for count := range bandRows {
		table = append(table, []int{count, 2})
	}
	for _, text := range []string{"hierarchical:d=2,alpha=2,root=gengamma,sigma=0.6,scale=1+5", "additive:d=2,z=0.3,marginal=beta,c=2"} {
		fast, plain := fittedAndPlain(t, text, table, tolerance)
		for _, logRates := range [][]float64{{-9, -7}, {0.3, 1}, {5, 3}, {60, 61}} {
			fast.Set(logRates, true)
			plain.Set(logRates, true)
			assert.InEpsilon(t, plain.Exponent, fast.Exponent, tolerance, "%s at %v", text, logRates)
			assert.InDeltaSlice(t, plain.LogIntegrals, fast.LogIntegrals, tolerance, "%s at %v", text, logRates)
			for k, mean := range plain.Means {
				assert.InDelta(t, mean, fast.Means[k], 4*tolerance*mean, "%s at %v", text, logRates)
			}
			assert.NotNil(t, fast.states[0].integrator.(*fitted).bands[1].segment, "no curve was used")
		}
	}
}

// With a count of 1 in each of d groups, a hierarchical size is Gamma(d − σ) with the rate 1 + w.
func TestTabulatedSizesHaveTheirLaw(t *testing.T) {
	const n, groups, sigma = 50_000, 12, 0.9
	table := [][]int{slices.Repeat([]int{1}, groups), append(make([]int, groups-1), 1)}
	rates, _ := fittedAndPlain(t, "hierarchical:d=12,alpha=1,root=gengamma,sigma=0.9", table, 1e-8)
	var random variate.Generator
	random.Seed(rand.NewPCG(1, 2))
	for row, shape := range []float64{groups - sigma, 1 - sigma} {
		for _, rate := range []float64{0.01, 0.7, 0.8, 30} {
			rates.Set(slices.Repeat([]float64{math.Log(rate)}, groups), false)
			f, sizes := rates.states[0].integrator.(*fitted), make([]float64, n)
			f.drawSizes(slices.Repeat([]int{row}, n), sizes, &random)
			require.NotNil(t, f.bands[0].bracket.below)
			w := groups * math.Log1p(rate)
			slices.Sort(sizes)
			distance := 0.0
			for k := 0; k < n; k += 20 {
				distance = max(distance, math.Abs(mathext.GammaIncReg(shape, sizes[k]*(1+w)/w)-float64(k)/n))
			}
			assert.Less(t, distance*math.Sqrt(n), 2.0, "shape %g, rate %g", shape, rate)
		}
	}
}
