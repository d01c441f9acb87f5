package divisible

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/variate"
)

// The terms are each a σ, a weight and a scale. The Laplace exponent of one is
// weight·Γ(1 − σ)·((1 + λ·scale)^σ − 1)/σ.
func TestExactHasTheLaplaceTransform(t *testing.T) {
	const n = 60_000
	for name, terms := range map[string][][3]float64{
		"small shape":      {{0, 0.05, 2}},
		"shared gamma":     {{0, 0.3, 1}, {0, 0.3, 2.5}, {0, 0.4, 1.5}},
		"gammas apart":     {{0, 2, 1}, {0, 0.01, 9}},
		"inverse Gaussian": {{0.5, 0.1, 1}, {0.5, 0.14, 2.6}},
		"tempered":         {{0.8, 0.02, 1}, {0.8, 0.5, 2.7}},
		"finite":           {{-1.5, 0.2, 1}, {-1.5, 2, 2.7}, {0, 0.1, 1}},
	} {
		var m levy.Measure
		for _, term := range terms {
			sigma := term[0]
			shape := levy.Shape{Tempered: true, Sigma: sigma, Density: cumul.Density{Log: func(y float64) float64 { return -sigma*y - math.Exp(y) }}}
			m = m.Plus(levy.New(shape.Tabulated(), term[1], term[2]))
		}
		law, shared := NewExact(m), NewExact(m)
		require.NotNil(t, law, name)
		ShareTables([]*Exact{shared, NewExact(m)})
		var d Drawer
		d.Seed(rand.NewPCG(1, 2))
		sums, tabulated, logs := make([]float64, n), make([]float64, n), make([]float64, n)
		factors := []float64{0.2, 1.5}
		d.Draw(law, factors, sums)
		d.Draw(shared, nil, tabulated[:n/2])
		d.DrawLogs(shared, nil, tabulated[n/2:])
		variate.SparseExps(tabulated[n/2:])
		d.DrawLogs(law, factors, logs)
		for k, log := range logs {
			logs[k] = math.Exp(log)
		}
		for _, lambda := range []float64{0.1, 1} {
			exponent := 0.0
			for _, term := range terms {
				log := math.Log1p(lambda * term[2])
				exponent += term[1] * math.Gamma(1-term[0]) * log * expm1Ratio(term[0]*log)
			}
			mixed := (math.Exp(-factors[0]*exponent) + math.Exp(-factors[1]*exponent)) / 2
			for form, values := range [][]float64{sums, logs, tabulated} {
				transformed := make([]float64, n)
				for k, value := range values {
					transformed[k] = math.Exp(-lambda * value)
				}
				mean, deviation := stat.MeanStdDev(transformed, nil)
				want := []float64{mixed, mixed, math.Exp(-exponent)}[form]
				assert.InDelta(t, want, mean, 4.5*deviation/math.Sqrt(n), "%s, form %d, at %g", name, form, lambda)
			}
		}
	}
	assert.Nil(t, NewExact(gammaMeasure(1, 1).(levy.Measure)), "a shape that is not declared tempered")
}
