package tally

// LooksNormalised reports whether each of dim coordinates sums to 1 over some rows.
// It allows for rounded weights, and for what is left of a broken stick.
func LooksNormalised(rows []float64, dim int) bool {
	const tolerance = 0.01
	for i := range dim {
		total := 0.0
		for k := i; k < len(rows); k += dim {
			total += rows[k]
		}
		if total < 1-tolerance || total > 1+tolerance {
			return false
		}
	}
	return true
}
