//go:build !purego

package vec

import "unsafe"

func (t *Table) pointers() (layout *[4]uint64, cells *float64) {
	return (*[4]uint64)(unsafe.Pointer(&t.layout)), &t.cells[0].Coef[0]
}

func mapRounds(t *Table, values, xs []float64) (missed bool) {
	switch layout, cells := t.pointers(); active {
	case avx512:
		return mapAVX512(layout, cells, values, xs) != 0
	case avx2:
		return mapAVX2(layout, cells, values, xs) != 0
	}
	return mapPlain(t, values, xs)
}

func sumLanes(t *Table, r *Random, sums, horizons *[Lanes]float64, counts *[Lanes]int64, steps int64) {
	switch layout, cells := t.pointers(); active {
	case avx512:
		sumLanesAVX512(layout, cells, &r.state, sums, horizons, counts, steps)
	case avx2:
		sumLanesAVX2(layout, cells, &r.state, sums, horizons, counts, steps)
	default:
		sumLanesPlain(t, r, sums, horizons, counts, steps)
	}
}
