package vec

import "math"

// MaxChoices is the most columns among which Cheapest can choose.
const MaxChoices = 1 << 10

// Cheapest returns the column where base + cost + price is least, and that sum. The
// column's number takes the place of the last ten bits of each sum, so that one comparison
// serves for both. The sums must be finite, and costs must not be empty.
func Cheapest(costs, prices []Pack, base float64) (column int, sum float64) {
	bits := math.Float64bits(cheapest(costs, prices[:len(costs):len(prices)], base))
	return int(bits % MaxChoices), math.Float64frombits(bits &^ (MaxChoices - 1))
}

func cheapestPlain(costs, prices []Pack, base float64) float64 {
	least, bound := math.Inf(1), math.Inf(1) // no sum above the bound can win, whatever its last bits
	for k := range costs {
		price := &prices[k]
		for lane, cost := range &costs[k] {
			if sum := base + cost + price[lane]; sum <= bound {
				least = min(least, math.Float64frombits(math.Float64bits(sum)&^(MaxChoices-1)|uint64(k*PackSize+lane)))
				bound = least + 0x1p-40*math.Abs(least) + 0x1p-1000
			}
		}
	}
	return least
}
