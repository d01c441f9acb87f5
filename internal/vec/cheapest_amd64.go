//go:build !purego

package vec

var firstColumns = [8]uint64{0, 1, 2, 3, 4, 5, 6, 7}

func cheapest(costs, prices []Pack, base float64) float64 {
	switch active {
	case avx512:
		return cheapestAVX512(costs, prices, &firstColumns, base)
	case avx2:
		return cheapestAVX2(costs, prices, &firstColumns, base)
	default:
		return cheapestPlain(costs, prices, base)
	}
}
