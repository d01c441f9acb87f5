package roots

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBrent(t *testing.T) {
	for name, c := range map[string]struct {
		f          func(float64) float64
		a, b, root float64
		calls      int
	}{
		"smooth":       {math.Cos, 0, 3, math.Pi / 2, 10},
		"infinite end": {math.Log, 0, 50, 1, 20},
		"step":         {func(x float64) float64 { return math.Copysign(1, x-0.3) }, 0, 1, 0.3, 120},
		"root at end":  {math.Sin, 0, 1, 0, 0},
	} {
		calls := 0
		got := Brent(func(x float64) float64 { calls++; return c.f(x) }, c.a, c.b, c.f(c.a), c.f(c.b), 0)
		assert.InDelta(t, c.root, got, 1e-15, name)
		assert.LessOrEqual(t, calls, c.calls, name)
	}
	assert.True(t, math.IsNaN(Brent(func(float64) float64 { return math.NaN() }, 0, 1, -1, 1, 0)))
}
