package tally

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"
)

// Coins are the hardest bounded values, and their chance of a false alarm is a finite sum.
func TestMeanMarginKeepsItsLevel(t *testing.T) {
	const level = 0.01
	highest := 0.0
	for _, n := range []float64{1, 10, 100, 2000} {
		for _, p := range []float64{0.001, 0.05, 0.5, 0.95, 0.999} {
			alarms := 0.0
			for heads := 0.0; heads <= n; heads++ {
				meanSquare := (heads*(1-p)*(1-p) + (n-heads)*p*p) / n
				if heads/n-p > MeanMargin(meanSquare, p, n, level) {
					alarms += distuv.Binomial{N: n, P: p}.Prob(heads)
				}
			}
			highest = max(highest, alarms)
		}
	}
	assert.Less(t, highest, level)
	assert.Greater(t, highest, level/1000, "the margin is needlessly wide")
}
