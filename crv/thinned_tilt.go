package crv

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/kernel"
)

// Tilted implements kernel.Tilter. A count above 0 shows that the jump was kept.
func (t *thinning) Tilted(source Measure) (Measure, kernel.Tilted) { return source, t.law }

func (l keepOrDrop) Moments(counts []float64) kernel.TiltedMoments {
	logKeep := math.Log(l.keep)
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		for node, logSize := range logSizes {
			logX := logRate + logSize
			x := min(math.Exp(logX), math.MaxFloat64)
			logs[0][node] = math.Log1p(l.keep * math.Expm1(-x))
			logKept := logKeep - x - logs[0][node] // the chance, after a count of 0
			for k := 1; k < len(counts); k++ {
				logs[k][node] = logKept + counts[k]*logX
			}
			for k := range means {
				means[k][node] = x
			}
			if means != nil {
				means[0][node] *= math.Exp(logKept)
			}
		}
	}
}

func (keepOrDrop) LogTypicalSize(logRate float64) float64 { return -logRate }

func (l keepOrDrop) LogDraw(logRate, logSize, count float64, random *rand.Rand) float64 {
	logX := logRate + logSize
	if count == 0 {
		kept := l.keep * math.Exp(-math.Exp(logX))
		if random.Float64()*(1-l.keep+kept) >= kept {
			return math.Inf(-1)
		}
	}
	return logX
}
