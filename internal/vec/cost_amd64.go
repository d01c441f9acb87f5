//go:build !purego

package vec

func squaredDistances(lengths, x []Pack, points []float64) {
	switch active {
	case avx512:
		squaredDistancesAVX512(lengths, x, points)
	case avx2:
		squaredDistancesAVX2(lengths, x, points)
	default:
		squaredDistancesPlain(lengths, x, points)
	}
}

func powers(x []Pack, quarters int) {
	switch active {
	case avx512:
		powersAVX512(x, quarters)
	case avx2:
		powersAVX2(x, quarters)
	default:
		powersPlain(x, quarters)
	}
}
