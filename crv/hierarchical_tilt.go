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
			rising := newRisingFactorial(shape, logShape)
			for k := 1; k < len(counts); k++ {
				logs[k][node] = rising.log(counts[k]) + counts[k]*logShare
			}
			for k := range means {
				means[k][node] = (shape + counts[k]) * share
			}
		}
	}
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

// risingFactors is the number of factors that are multiplied. Stirling's series gives the rest.
const risingFactors = 16

// A risingFactorial gives log(Γ(a + n)/Γ(a)) for one a and increasing whole numbers n ≥ 1, by about one
// logarithm each.
type risingFactorial struct {
	a, logA float64
	// product is that of the factors from the second to the n-th, each over the larger of a and 1.
	n, product float64
	// logBase is log(a + risingFactors), once needed, and atBase what the further factors do not change.
	logBase, atBase float64
}

// newRisingFactorial takes a with its logarithm, since a may have underflowed or overflowed.
func newRisingFactorial(a, logA float64) risingFactorial {
	return risingFactorial{a: a, logA: logA, n: 1, product: 1}
}

// log returns the value at n, which must be no smaller than the last.
func (r *risingFactorial) log(n float64) float64 {
	const huge = 1e100
	if n == 1 || r.a > huge {
		return n * r.logA
	}
	if n <= risingFactors {
		return r.multiply(n)
	}
	base, further := r.a+risingFactors, n-risingFactors
	if r.logBase == 0 {
		r.logBase, r.atBase = math.Log(base), r.multiply(risingFactors)-stirlingSeries(base)
	}
	// This is log1p(further/base), by the faster logarithm and the rounding error of its argument.
	ratio := further / base
	sum := 1 + ratio
	logRatio := math.Log(sum) + (ratio-(sum-1))/sum
	return r.atBase + (base+further-0.5)*logRatio + further*(r.logBase-1) + stirlingSeries(base+further)
}

func (r *risingFactorial) multiply(n float64) float64 {
	for unit := 1 / max(r.a, 1); r.n < n; r.n++ {
		r.product *= (r.a + r.n) * unit
	}
	return r.logA + (n-1)*max(r.logA, 0) + math.Log(r.product)
}

// stirlingSeries returns log Γ(x) less Stirling's formula, to 1e-16 from x = 16 on.
func stirlingSeries(x float64) float64 {
	y := 1 / x
	z := y * y
	return y * (1.0/12 - z*(1.0/360-z*(1.0/1260-z*(1.0/1680-z*(1.0/1188)))))
}
