package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"
)

// Many draws end on a beta jump that rounds to 1. The remainder's mean must leave that jump out.
func TestLargestJumpsKeepTheMeanAmongTies(t *testing.T) {
	const text, n = "comonotone:d=2,marginal=beta,c=0.05,mass=3;independent:d=2", 20_000
	totals := mustSample(t, text, Options{Truncation: Truncation{Jumps: 1}, Seed: 1}, n) // both coordinates have the same law
	mean, deviation := stat.MeanStdDev(totals, nil)
	assert.InDelta(t, 4, mean, 5*deviation/math.Sqrt(n))
}
