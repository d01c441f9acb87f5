//go:build !amd64 || purego

package vec

func uniforms(r *Random, values []float64) { uniformsPlain(r, values) }
