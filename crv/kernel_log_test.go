package crv

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sizeOrTriple gives one coordinate the size, and the other three times the size or nothing.
type sizeOrTriple struct{ Kernel }

func (sizeOrTriple) Uniforms() int { return 1 }

func (sizeOrTriple) Fill(size float64, uniforms, jump []float64) {
	jump[0], jump[1] = size, 0
	if uniforms[0] < 0.5 {
		jump[1] = 3 * size
	}
}

// A kernel from Go has only Fill, which cannot be given a size below the range of float64.
func TestLogJumpsOfAKernelWithOnlyFill(t *testing.T) {
	sizes := mustParse(t, "gamma").Marginal()
	part := Part{series: new(newKernelLaw(sizes, 2, sizeOrTriple{}, traits{}).series())}
	logJump := make([]float64, 2)
	for _, logSize := range []float64{40, -0.7, -299, -301, -800, -1e6} {
		part.FillLog(1, logSize, []float64{0.2}, logJump)
		assert.InDeltaSlice(t, []float64{logSize, logSize + math.Log(3)}, logJump, 1e-9)
		part.FillLog(1, logSize, []float64{0.8}, logJump)
		require.InDelta(t, logSize, logJump[0], 1e-9)
		assert.True(t, math.IsInf(logJump[1], -1), "a coordinate with no jump, at log size %g", logSize)
	}
}
