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
	least := math.Inf(1)
	for k := range costs {
		price := &prices[k]
		for lane, cost := range &costs[k] {
			if sum := math.Float64frombits(math.Float64bits(base+cost+price[lane])&^(MaxChoices-1) | uint64(k*PackSize+lane)); sum < least {
				least = sum
			}
		}
	}
	return least
}
