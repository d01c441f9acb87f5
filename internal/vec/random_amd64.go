//go:build !purego

package vec

func uniforms(r *Random, values []float64) {
	switch active {
	case avx512:
		uniformsAVX512(&r.state, values)
	case avx2:
		uniformsAVX2(&r.state, values)
	default:
		uniformsPlain(r, values)
	}
}
