package posterior

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A point keeps its panels from one evaluation to the next, and that must change no bit.
func TestDensityDoesNotDependOnEarlierRates(t *testing.T) {
	l := given(t, "compound:d=3,phi=0.7", Data{Counts: table(t, "5 2 0 / 1 0 0 / 0 3 9")}).newLatent(noGroup)
	random, used, z := rand.New(rand.NewPCG(1, 2)), l.newPoint(), make([]float64, 3)
	for range 200 {
		z[random.IntN(len(z))] = 5 * random.NormFloat64()
		withMeans, fresh := random.IntN(4) == 0, l.newPoint()
		used.move(z)
		fresh.move(z)
		require.Equal(t, fresh.evaluate(withMeans), used.evaluate(withMeans))
		if withMeans {
			require.Equal(t, fresh.totals, used.totals)
		}
	}
}
