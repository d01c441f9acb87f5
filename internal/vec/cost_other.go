//go:build !amd64 || purego

package vec

func squaredDistances(lengths, x []Pack, points []float64) {
	squaredDistancesPlain(lengths, x, points)
}

func powers(x []Pack, quarters int) {
	powersPlain(x, quarters)
}
