package vec

// AddRows takes the values width at a time, and adds the k-th of these, times
// factors[k], to the row that starts at owners[k]·stride.
func AddRows(rows []float64, stride int, owners []int32, factors, values []float64, width int) {
	factors, values = factors[:len(owners)], values[:len(owners)*width]
	if len(owners) > 0 && (width > len(rows) || addRows(rows, stride, owners, factors, values, width) > 0) {
		panic("vec: a row is out of range")
	}
}

// addRowsPlain returns 0, where a kernel returns how many rows it left at one out of range.
func addRowsPlain(rows []float64, stride int, owners []int32, factors, values []float64, width int) int {
	for k, owner := range owners {
		row, factor := rows[int(owner)*stride:][:width], factors[k]
		for i, value := range values[k*width:][:width] {
			row[i] += float64(factor * value)
		}
	}
	return 0
}
