package variate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mathext"
)

// assertLogGammas holds logarithms against the gamma law, which is x^a/Γ(1 + a) where x is tiny.
func assertLogGammas(t *testing.T, shape float64, logs []float64) {
	t.Helper()
	slices.Sort(logs)
	n, distance := float64(len(logs)), 0.0
	for j := 0; j < len(logs); j += 20 {
		chance := math.Exp(shape*logs[j]) / math.Gamma(1+shape)
		if logs[j] > -40 {
			chance = mathext.GammaIncReg(shape, math.Exp(logs[j]))
		}
		distance = max(distance, math.Abs(chance-(float64(j)+0.5)/n))
	}
	assert.Less(t, math.Sqrt(n)*distance, 2.2, "shape %g", shape)
}

func TestLogTemperedsHaveTheGammaLaw(t *testing.T) {
	const n = 50_000
	var g Generator
	g.Seed(rand.NewPCG(3, 4))
	for _, shapes := range [][]float64{{1e-9}, {0.002, smallShape}, {1e-5, 3}, {0.1, 40}} {
		logs := slices.Repeat(shapes, n)
		g.LogTempereds(NewTempered(0), logs)
		for k, shape := range shapes {
			own := make([]float64, n)
			for j := range own {
				own[j] = logs[j*len(shapes)+k]
			}
			assertLogGammas(t, shape, own)
		}
	}
	// The method holds up to 1, where its rare branches are common.
	logs := slices.Repeat([]float64{0.7}, n)
	for chunk := range slices.Chunk(logs, bufferSize) {
		g.logSmallGammas(chunk)
	}
	assertLogGammas(t, 0.7, logs)
}

func TestSparseExps(t *testing.T) {
	logs := slices.Repeat([]float64{0, -1e9, 3, math.Inf(-1), -720, -746, -50}, 100)
	values := slices.Clone(logs)
	SparseExps(values)
	for k, log := range logs {
		assert.InDelta(t, math.Exp(log), values[k], 1e-15*math.Exp(log))
	}
}
