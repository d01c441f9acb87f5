package crv

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// Tilted implements kernel.Tilter. After the count n, a coordinate is Gamma(alpha·size + n)
// with the rate 1 + rate.
func (g gammaMasses) Tilted(root Measure) (Measure, kernel.Tilted) { return root, gammaMass{g.alpha} }

func (l gammaMass) Moments(counts []float64) kernel.TiltedMoments {
	logAlpha := math.Log(l.alpha)
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		logExponent, logShare := l.LogExponent(logRate), l.LogShare(logRate)
		share := math.Exp(logShare)
		for node, logSize := range logSizes {
			logs[0][node] = -math.Exp(logExponent + logSize)
			logShape := logAlpha + logSize
			shape := math.Exp(logShape)
			for k := 1; k < len(counts); k++ {
				logs[k][node] = logRisingPower(shape, logShape, counts[k]) + counts[k]*logShare
			}
			for k := range means {
				means[k][node] = (shape + counts[k]) * share
			}
		}
	}
}

// logRisingPower returns log(Γ(a + n)/Γ(a)) for n ≥ 1, also where a underflows or overflows.
func logRisingPower(a, logA, n float64) float64 {
	if n == 1 || math.IsInf(a, 1) {
		return n * logA
	}
	return logA + special.LogGammaRatio(a+1, n-1)
}

func (l gammaMass) LogTypicalSize(logRate float64) float64 { return -l.LogExponent(logRate) }

func (l gammaMass) LogDraw(logRate, logSize, count float64, random *rand.Rand) float64 {
	return variate.LogGamma(l.alpha*math.Exp(logSize)+count, random) + l.LogShare(logRate)
}

// LogShare implements kernel.TiltedSeparable: the share is rate/(1 + rate).
func (gammaMass) LogShare(logRate float64) float64 { return -special.Softplus(-logRate) }

func (l gammaMass) Mean(logRate, logUnit float64) (perSize, perCount float64) {
	logShare := l.LogShare(logRate)
	return l.alpha * math.Exp(logUnit+logShare), math.Exp(logShare)
}

func (l gammaMass) Draws(logRate, logUnit float64, sizes, counts, xs []float64, random *variate.Generator) {
	random.Gammas(floats.AddScaledTo(xs, counts, l.alpha*math.Exp(logUnit), sizes))
	floats.Scale(1/(1+math.Exp(-logRate)), xs)
}

// linearBelow is the log(rate) below which log(1 + rate) is the rate, in float64.
const linearBelow = -40

// LogExponent implements kernel.TiltedConvolution: the exponent is alpha·log(1 + rate).
func (l gammaMass) LogExponent(logRate float64) float64 {
	if logRate < linearBelow {
		return math.Log(l.alpha) + logRate
	}
	return math.Log(l.alpha) + math.Log(special.Softplus(logRate))
}

func (l gammaMass) LogRate(logExponent float64) (logRate, logSlope float64) {
	logW := logExponent - math.Log(l.alpha)
	if logW < linearBelow {
		return logW, 0
	}
	w := math.Exp(logW)
	logShare := math.Log(-math.Expm1(-w))
	return w + logShare, logW - logShare
}
