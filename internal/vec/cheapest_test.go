package vec

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheapestFindsTheLeastSum(t *testing.T) {
	sameBits(t, func() (out []float64) {
		r := rand.New(rand.NewPCG(3, 0))
		for packs := 1; packs <= MaxChoices/PackSize; packs++ {
			costs, prices, base := make([]Pack, packs), make([]Pack, packs), 4*r.NormFloat64()
			want, least := 0, math.Inf(1)
			for j := range packs * PackSize {
				cost, price := r.Float64(), r.NormFloat64()
				costs[j/PackSize][j%PackSize], prices[j/PackSize][j%PackSize] = cost, price
				if sum := base + cost + price; sum < least {
					want, least = j, sum
				}
			}
			column, sum := Cheapest(costs, prices, base)
			require.Equal(t, want, column)
			require.InEpsilon(t, least, sum, 0x1p-42)
			clear(costs)
			clear(prices)
			tied, _ := Cheapest(costs, prices, base)
			out = append(out, sum, float64(tied))
		}
		return out
	})
}
