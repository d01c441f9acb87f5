package quad

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	gonum "gonum.org/v1/gonum/integrate/quad"
)

func TestRulesAreExactOnPolynomials(t *testing.T) {
	for degree := 0.0; degree <= 30; degree += 2 {
		p := integrate(func(x float64) float64 { return math.Pow(x, degree) }, -1, 1)
		assert.InEpsilon(t, 2/(degree+1), p.value, 2e-15)
	}
	x, w := make([]float64, 10), make([]float64, 10)
	gonum.Legendre{}.FixedLocations(x, w, -1, 1)
	for i, weight := range gauss {
		assert.InDelta(t, math.Abs(x[i]), nodes[2*i+1], 1e-15)
		assert.InDelta(t, w[i], weight, 1e-15)
	}
}

func TestErrorCoversTheTruth(t *testing.T) {
	for name, c := range map[string]struct {
		f    func(float64) float64
		want float64
	}{
		"smooth":   {math.Exp, math.E - 1},
		"root":     {math.Sqrt, 2.0 / 3},
		"singular": {math.Log, -1},
		"kink":     {func(x float64) float64 { return math.Abs(x - 0.3) }, 0.29},
	} {
		value, err := Adaptive(c.f, []float64{0, 1}, 1e-12, 0)
		assert.InDelta(t, c.want, value, err, name)
		assert.Less(t, err, 2e-12, name)
	}
	value, _ := Adaptive(func(float64) float64 { return math.NaN() }, []float64{0, 1}, 1e-12, 0)
	assert.True(t, math.IsNaN(value))
}
