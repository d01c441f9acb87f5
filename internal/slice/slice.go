// Package slice holds the few operations on slices that the standard library lacks.
package slice

import "slices"

// Map returns f of each value.
func Map[From, To any](values []From, f func(From) To) []To {
	images := make([]To, len(values))
	for i, v := range values {
		images[i] = f(v)
	}
	return images
}

// Sum adds in a fixed order. gonum's floats.Sum does not: its order depends on where
// the slice lies in memory, which would let a seed give different last digits.
func Sum(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// AllEqual reports whether no two values differ.
func AllEqual(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] })
}

// Tally returns the values other than 0 in order of appearance, and how often each occurs.
func Tally(all []float64) (values, counts []float64) {
	place := map[float64]int{}
	for _, v := range all {
		if v == 0 {
			continue
		}
		if _, seen := place[v]; !seen {
			place[v] = len(values)
			values, counts = append(values, v), append(counts, 0)
		}
		counts[place[v]]++
	}
	return values, counts
}

// Range returns count whole numbers, from first on.
func Range(first, count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = first + i
	}
	return all
}
