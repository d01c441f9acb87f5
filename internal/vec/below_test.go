package vec

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBelowComparesStrictly(t *testing.T) {
	xs := make([]float64, 43)
	seeded().Uniforms(xs)
	xs[3], xs[42] = 0.3, 0.3
	flags := sameBits(t, func() []float64 {
		flags := make([]float64, len(xs))
		Below(flags, xs, 0.3)
		return flags
	})
	for i, x := range xs {
		assert.Equal(t, map[bool]float64{true: 1}[x < 0.3], flags[i])
	}
}
