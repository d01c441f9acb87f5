package crv

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv/internal/tilt"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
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
		var logShares, shares kernel.Nodes
		for node, logSize := range logSizes {
			logY := logRate + logSize
			smaller := math.Exp(-math.Abs(logY)) // of y and 1/y
			shared := math.Log1p(smaller)
			logs[0][node] = -l.shape * (max(logY, 0) + shared)
			logShares[node], shares[node] = min(logY, 0)-shared, 1/(1+smaller)
			if logY < 0 {
				shares[node] *= smaller
			}
		}
		for k := 1; k < len(counts); k++ {
			for node, logShare := range &logShares {
				logs[k][node] = logRising[k] + counts[k]*logShare
			}
		}
		for k := range means {
			for node, share := range &shares {
				means[k][node] = (l.shape + counts[k]) * share
			}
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
