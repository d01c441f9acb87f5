//go:build !purego

package vec

func addRows(rows []float64, stride int, owners []int32, factors, values []float64, width int) int {
	switch active {
	case avx512:
		return addRowsAVX512(rows, stride, owners, factors, values, width)
	case avx2:
		return addRowsAVX2(rows, stride, owners, factors, values, width)
	}
	return addRowsPlain(rows, stride, owners, factors, values, width)
}
