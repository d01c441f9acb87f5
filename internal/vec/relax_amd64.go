//go:build !purego

package vec

func relax(labels []Label, costs []Pack, base, via float64) float64 {
	switch active {
	case avx512:
		return relaxAVX512(&labels[0].Price, costs, base, via)
	case avx2:
		return relaxAVX2(&labels[0].Price, costs, base, via)
	default:
		return relaxPlain(labels, costs, base, via)
	}
}
