//go:build !amd64 || purego

package vec

func mapRounds(t *Table, values, xs []float64) (missed bool) { return mapPlain(t, values, xs) }

func sumLanes(t *Table, r *Random, sums, horizons *[Lanes]float64, counts *[Lanes]int64, steps int64) {
	sumLanesPlain(t, r, sums, horizons, counts, steps)
}
