package sim

import (
	"math"
	"slices"
)

// resized returns a slice of length n with any values, in the given one's memory if that suffices.
func resized[T float64 | int64 | int32 | logSum | mergedJump](values []T, n int) []T {
	return slices.Grow(values[:0], n)[:n]
}

// repeated is resized, with one value throughout.
func repeated(values []float64, n int, value float64) []float64 {
	values = resized(values, n)
	values[0] = value
	repeatFirst(values, 1)
	return values
}

// repeatFirst repeats the first few values all through the slice.
func repeatFirst(values []float64, few int) {
	for filled := few; filled < len(values); filled *= 2 {
		copy(values[filled:], values[:filled])
	}
}

func exponentiate(logs []float64) {
	for k, log := range logs {
		logs[k] = math.Exp(log)
	}
}
