//go:build !linux

package slice

// Large makes a slice.
func Large(n int) []float64 { return make([]float64, n) }
