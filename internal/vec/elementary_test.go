package vec

import (
	"math"
	"testing"
)

func TestElementaryFunctionsAgreeWithMath(t *testing.T) {
	xs := []float64{0, 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64, -720}
	for size := 1e-305; size < 1e305; size *= 1.01 + min(math.Abs(math.Log(size))/100, 2) {
		xs = append(xs, size, -size, 1+size, 1-size, size-1)
	}
	values := make([]float64, len(xs))
	for name, f := range map[string]struct {
		many func(values, xs []float64)
		one  func(float64) float64
	}{"exp": {Exps, math.Exp}, "expm1": {Expm1s, math.Expm1}, "log": {Logs, math.Log}, "log1p": {Log1ps, math.Log1p}} {
		f.many(values, xs)
		for i, x := range xs {
			got, want := values[i], f.one(x)
			if got != want && !(math.Abs(got/want-1) < 1e-15) && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("%s(%g) = %g, not %g", name, x, got, want)
			}
		}
	}
}
