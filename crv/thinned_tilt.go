package crv

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/vec"
)

// Tilted implements kernel.Tilter. A count above 0 shows that the jump was kept.
func (t *thinning) Tilted(source Measure) (Measure, kernel.Tilted) { return source, t.law }

func (l keepOrDrop) Moments(counts []float64) kernel.TiltedMoments {
	logKeep := math.Log(l.keep)
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		var logXs, xs, logKept kernel.Nodes // the last is the chance after a count of 0
		for node, logSize := range logSizes {
			logXs[node] = logRate + logSize
		}
		vec.Exps(xs[:], logXs[:])
		logEmpty := logs[0][:]
		for node, x := range &xs {
			xs[node] = min(x, math.MaxFloat64)
			logEmpty[node] = -x
		}
		vec.Expm1s(logEmpty, logEmpty)
		floats.Scale(l.keep, logEmpty)
		vec.Log1ps(logEmpty, logEmpty)
		for node, x := range &xs {
			logKept[node] = logKeep - x - logEmpty[node]
		}
		for k := 1; k < len(counts); k++ {
			floats.AddScaledTo(logs[k][:], logKept[:], counts[k], logXs[:])
		}
		for k := range means {
			means[k] = xs
		}
		if means != nil {
			vec.Exps(logKept[:], logKept[:])
			floats.Mul(means[0][:], logKept[:])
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
