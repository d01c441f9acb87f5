package samplefile

import (
	"slices"
	"unsafe"

	"github.com/crvsim/crvsim/internal/slice"
)

// grow returns values with room for n more. Unlike slices.Grow it doubles, and
// leaves the room untouched, so that the system provides it only as it is filled.
func grow(values []float64, n int) []float64 {
	if len(values)+n <= cap(values) {
		return values
	}
	larger := slice.Large(len(values) + max(n, len(values)))
	return append(larger[:0], values...)
}

// bytesOf returns the memory of values.
func bytesOf(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

// reverseItems changes the byte order of items of the given size.
func reverseItems(items []byte, size int) {
	for item := range slices.Chunk(items, size) {
		slices.Reverse(item)
	}
}
