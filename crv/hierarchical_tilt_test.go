package crv

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/vec"
)

func TestRisingIsTheSumOfItsFactorsLogarithms(t *testing.T) {
	for _, logA := range []float64{-900, -20, -0.3, 0, 2, 9, 40, 200, 900} {
		rising, sum := newRisingFactorial(math.Exp(logA), logA), vec.Wide{}
		for n := 1.0; n <= 300; n++ {
			sum = sum.Plus(special.LogAdd(logA, math.Log(n-1)))
			if int(n)%5 < 3 {
				assert.InDelta(t, sum.Float(), rising.log(n), 1e-15*(4+math.Abs(logA)+math.Abs(sum.Float()-logA)), "log a = %g, n = %g", logA, n)
			}
		}
	}
}
