//go:build !amd64 || purego

package vec

func below(flags, xs []float64, limit float64) { belowPlain(flags, xs, limit) }
