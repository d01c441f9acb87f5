package quad_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crvsim/crvsim/internal/quad"
)

func TestBudgetKeepsItsErrorAndItsCount(t *testing.T) {
	for _, shared := range []int{1, 6, 24} {
		checkBudget(t, quad.Budget{Nodes: 8, Shared: shared, Splits: 3, RelTol: 0.02})
	}
}

func checkBudget(t *testing.T, budget quad.Budget) {
	check := func(known float64, f func(x float64) float64) {
		calls := 0
		value, absErr := budget.Integrate(func(x float64) float64 { calls++; return f(x) }, [][2]float64{{0, 1}})
		assert.InDelta(t, known, value, absErr)
		assert.LessOrEqual(t, calls, 70)
	}
	for k := 1.0; k < 100; k++ {
		check(1+math.Sin(k)/k, func(x float64) float64 { return 1 + math.Cos(k*x) })
		check(1/(1+k/4), func(x float64) float64 { return math.Pow(x, k/4) })
		kink := k / 100
		check((kink*kink+(1-kink)*(1-kink))/2+0.1, func(x float64) float64 { return 0.1 + math.Abs(x-kink) })
	}
}
