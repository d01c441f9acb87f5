//go:build !purego

package vec

func below(flags, xs []float64, limit float64) {
	switch active {
	case avx512:
		belowAVX512(flags, xs, limit)
	case avx2:
		belowAVX2(flags, xs, limit)
	default:
		belowPlain(flags, xs, limit)
	}
}
