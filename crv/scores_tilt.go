package crv

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv/internal/tilt"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// Tilted implements kernel.Tilter.
func (k *scoring) Tilted(directing Measure) (Measure, kernel.Tilted) {
	return directing, k.scores.tilted
}

// Tilted implements kernel.Tilter.
func (c *compound) Tilted(marginal Measure) (Measure, kernel.Tilted) {
	return c.scores.Tilted(c.directing.of(marginal))
}

// tiltedGammaScore is the law of the size times a Gamma(shape) score. After the count n, x is
// Gamma(shape + n) times the share y/(1 + y), where y is rate·size.
type tiltedGammaScore struct{ shape float64 }

func (l tiltedGammaScore) Moments(counts []float64) kernel.TiltedMoments {
	logRising := slice.Map(counts, func(n float64) float64 { return special.LogGammaRatio(l.shape, n) })
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		var logShares, shares, smaller, shared kernel.Nodes // the third is the smaller of y and 1/y
		for node, logSize := range logSizes {
			smaller[node] = -math.Abs(logRate + logSize)
		}
		vec.Exps(smaller[:], smaller[:])
		vec.Log1ps(shared[:], smaller[:])
		for node, logSize := range logSizes {
			logY := logRate + logSize
			if logY < 0 {
				logs[0][node], logShares[node], shares[node] = -l.shape*shared[node], logY-shared[node], smaller[node]
			} else {
				logs[0][node], logShares[node], shares[node] = -l.shape*(logY+shared[node]), -shared[node], 1
			}
		}
		for k := 1; k < len(counts); k++ {
			own, constant, count := &logs[k], logRising[k], counts[k]
			for node, logShare := range &logShares {
				own[node] = constant + count*logShare
			}
		}
		if means == nil {
			return
		}
		for node := range shares {
			shares[node] /= 1 + smaller[node]
		}
		for k := range means {
			floats.ScaleTo(means[k][:], l.shape+counts[k], shares[:])
		}
	}
}

func (l tiltedGammaScore) LogTypicalSize(logRate float64) float64 {
	return -logRate - math.Log(max(l.shape, 1))
}

func (l tiltedGammaScore) LogDraw(logRate, logSize, count float64, random *rand.Rand) float64 {
	return variate.LogGamma(l.shape+count, random) - special.Softplus(-logRate-logSize)
}

// tiltedScore is the law of the size times a score with a density, in the shape's coordinate.
// That density has its peak at the mode, and draw returns the logarithm of a score.
func tiltedScore(score *levy.Shape, mode, logMean float64, draw func(random *rand.Rand) float64) kernel.Tilted {
	const tolerance = 2e-12
	return tilt.New(tilt.Density{
		At: func(y float64) tilt.Point {
			return tilt.Point{LogValue: score.LogSize(y), LogDensity: score.Density.Log(y)}
		},
		Coordinate: score.CoordinateAtLog, Breaks: []float64{mode}, Tolerance: tolerance,
		Draw:        func(_ float64, random *rand.Rand) float64 { return draw(random) },
		TypicalSize: func(logRate float64) float64 { return -logRate - logMean },
	})
}
