package vec

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAddRowsTouchesOnlyItsRows(t *testing.T) {
	owners, factors := []int32{2, 0, 2}, []float64{0.3, 5, 7}
	for width := 1; width < 26; width++ {
		stride, values := width+1, make([]float64, 3*width)
		seeded().Uniforms(values)
		rows := sameBits(t, func() []float64 {
			rows := make([]float64, 3*stride-1)
			AddRows(rows, stride, owners, factors, values, width)
			assert.Panics(t, func() { AddRows(rows, stride, []int32{3}, factors, values, width) })
			return rows
		})
		want := make([]float64, len(rows))
		for i := range width {
			want[i], want[2*stride+i] = 5*values[width+i], 0.3*values[i]+7*values[2*width+i]
		}
		assert.InDeltaSlice(t, want, rows, 1e-14)
	}
}
