package cumul

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNormalTailsKeepTheirRelativeAccuracy(t *testing.T) {
	normal := Density{Log: func(y float64) float64 { return -y*y/2 - math.Log(2*math.Pi)/2 }}
	above, below := normal.Above(), normal.Below()
	assert.Less(t, above.Accuracy(), 1e-12)
	assert.InEpsilon(t, 1, above.Total(), above.Accuracy())
	for _, y := range []float64{-3, 0, 0.7, 5, 20} {
		want := math.Erfc(y/math.Sqrt2) / 2
		assert.InEpsilon(t, want, above.At(y), above.Accuracy(), "at %g", y)
		assert.InEpsilon(t, want, below.At(-y), below.Accuracy(), "at %g", y)
		assert.InDelta(t, y, above.Invert(want), 1e-11)
	}
	assert.Equal(t, math.Inf(1), above.Invert(0))
	assert.Equal(t, math.Inf(-1), above.Invert(2))
}

// The tail of a stable Lévy measure is a power of the size, and has no bound.
func TestInfiniteIntegral(t *testing.T) {
	const sigma = 0.3
	tail := Density{Log: func(y float64) float64 { return -sigma * y }}.Above()
	assert.Equal(t, math.Inf(1), tail.Total())
	for _, y := range []float64{-600, -1, 40, 600} {
		assert.InEpsilon(t, math.Exp(-sigma*y)/sigma, tail.At(y), tail.Accuracy(), "at %g", y)
	}
}

func TestStepsAreFoundOrGiven(t *testing.T) {
	const from, to = -0.37, 1.91
	uniform := func(y float64) float64 {
		if y < from || y > to {
			return math.Inf(-1)
		}
		return 0
	}
	for _, breaks := range [][]float64{nil, {from, to}} {
		table := Density{Log: uniform, Floor: 1e-30, Irregular: true, Breaks: breaks}.Below()
		assert.Less(t, table.Accuracy(), 1e-11)
		for _, y := range []float64{0, 1.9, 7} {
			assert.InEpsilon(t, min(y, to)-from, table.At(y), table.Accuracy(), "at %g, with breaks %v", y, breaks)
		}
	}
}

func TestAccuracyOwnsToNoiseThatWasNotStated(t *testing.T) {
	const noise = 1e-8
	table := Density{Floor: 1e-20, Log: func(y float64) float64 { return y - math.Exp(y) + noise*math.Sin(1e12*y) }}.Above()
	assert.Greater(t, table.Accuracy(), noise/10)
	assert.Less(t, table.Accuracy(), 1e3*noise)
	assert.InEpsilon(t, 1/math.E, table.At(0), table.Accuracy())
}
