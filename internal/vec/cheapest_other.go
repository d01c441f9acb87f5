//go:build !amd64 || purego

package vec

func cheapest(costs, prices []Pack, base float64) float64 { return cheapestPlain(costs, prices, base) }
