//go:build !amd64 || purego

package vec

func addRows(rows []float64, stride int, owners []int32, factors, values []float64, width int) int {
	return addRowsPlain(rows, stride, owners, factors, values, width)
}
