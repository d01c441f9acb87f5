package slice

import (
	"syscall"
	"unsafe"
)

// Large makes a slice. If it is large, it asks for pages of 2 MiB under it, as NumPy does.
// Faulting in small pages can take longer than filling them.
func Large(n int) []float64 {
	values := make([]float64, n)
	if size := 8 * n; size >= 4<<20 {
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size), syscall.MADV_HUGEPAGE) // it is only advice
	}
	return values
}
