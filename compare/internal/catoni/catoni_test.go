package catoni

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScoreIsTheInfluenceFunction(t *testing.T) {
	test := New(1, 4, 1000, 1e-6)
	for z := 1e-3; z < 1e4; z *= 1.3 {
		x := test.lambda * z
		want := math.Log1p(x+x*x/2) / test.lambda
		assert.InEpsilon(t, want, test.Score(1+z), 1e-12)
		assert.InEpsilon(t, -want, test.Score(1-z), 1e-12)
	}
}

func TestLevelAndPowerOnARareLargeValue(t *testing.T) {
	const chance, level, gap, trials = 0.01, 0.01, 0.8, 2000
	variance := 1/chance - 1
	n := int(Draws(variance, gap, level, 0.1))
	test := New(1, variance, n, level)
	rng := rand.New(rand.NewPCG(1, 2))
	alarms, caught := 0, 0
	for range trials {
		sum := 0.0
		for range n {
			z := 0.0
			if rng.Float64() < chance {
				z = 1 / chance
			}
			sum += test.Score(z)
		}
		if math.Abs(test.Estimate(sum)-1) > test.Margin() {
			alarms++
		}
		if test.Estimate(sum) > 1-gap+test.Margin() {
			caught++
		}
	}
	assert.LessOrEqual(t, alarms, int(2*level*trials))
	assert.GreaterOrEqual(t, caught, int(0.9*trials))
}

// The tail bound rests on this inequality alone.
func TestFlatIsDominated(t *testing.T) {
	for x := -20.0; x < 20; x += 1.0 / 128 {
		assert.LessOrEqual(t, math.Exp(Flat(x)), 1+x+x*x/2, x)
		assert.Equal(t, -Flat(x), Flat(-x))
	}
}
