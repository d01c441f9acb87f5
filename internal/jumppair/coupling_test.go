package jumppair_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/jumppair"
)

func TestSquaredDistanceAgainstWholeVectors(t *testing.T) {
	const dim = 5
	random, squaredDistance := rand.New(rand.NewPCG(1, 1)), jumppair.NewSquaredDistance(dim)
	draw := func() (jump *jumppair.Jump, whole []float64) {
		jump, whole = &jumppair.Jump{Common: float64(random.IntN(3)), Places: random.Perm(dim)[:random.IntN(dim+1)]}, make([]float64, dim)
		for _, place := range jump.Places {
			whole[place] = float64(random.IntN(3))
			jump.Values = append(jump.Values, whole[place])
		}
		floats.AddConst(jump.Common, whole)
		return jump, whole
	}
	for range 500 {
		a, wholeA := draw()
		b, wholeB := draw()
		distance := floats.Distance(wholeA, wholeB, 2)
		assert.InDelta(t, 9*distance*distance, squaredDistance(a, b, 3), 1e-11)
	}
}
