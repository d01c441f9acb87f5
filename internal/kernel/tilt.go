package kernel

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/variate"
)

// A Tilter is a kernel that can be conditioned on counts. Given a latent size, its coordinates
// are independent.
type Tilter interface {
	// Tilted returns the measure of the latent size and the law of one coordinate given it.
	Tilted(source levy.Measure) (latent levy.Measure, law Tilted)
}

// Tilted is the law of one coordinate s given the latent size, once a Poisson count of mean
// x = rate·s has come out as n. That tilts the law by xⁿ·e⁻ˣ. Rates and sizes come as
// logarithms, which may lie far outside the range of float64.
type Tilted interface {
	// Moments prepares the tilted moments of some counts, which increase from 0.
	Moments(counts []float64) TiltedMoments
	// LogTypicalSize returns the size near which a count above 0 stops being rare.
	LogTypicalSize(logRate float64) float64
	// LogDraw returns log x, under the tilted law.
	LogDraw(logRate, logSize, count float64, random *rand.Rand) float64
}

// Nodes holds a number for each node of a quadrature rule over the size.
type Nodes = [16]float64

// TiltedMoments sets logs[0] to log E e⁻ˣ, which must keep its digits near 0, and for each
// further count n sets logs[k] to log(E xⁿe⁻ˣ / E e⁻ˣ). Unless means is nil, it sets means[k]
// to the mean of x under the tilted law. If a moment cannot be computed, logs[0] is NaN at that
// node. It must be safe for concurrent use.
type TiltedMoments func(logRate float64, logSizes *Nodes, logs, means []Nodes)

// MarkFailures moves the NaNs among some TiltedMoments to where callers look for them.
func MarkFailures(logs []Nodes) {
	for k := 1; k < len(logs); k++ {
		for node, value := range &logs[k] {
			if math.IsNaN(value) {
				logs[0][node] = value
			}
		}
	}
}

// A TiltedConvolution is the Tilted law of a Convolution kernel: E e⁻ˣ = exp(−size·w), where
// the exponent w depends on the rate alone.
type TiltedConvolution interface {
	// LogExponent returns log w.
	LogExponent(logRate float64) float64
	// LogRate inverts LogExponent, and also returns the logarithm of the inverse's slope.
	LogRate(logExponent float64) (logRate, logSlope float64)
}

// TiltedNumerically is a Tilted law that has no closed form.
type TiltedNumerically interface {
	// Error bounds that of the logarithm of a count's chance, where that logarithm is −depth.
	Error(depth float64) float64
	// Work returns about how many nanoseconds TiltedMoments takes for each count.
	Work() float64
}

// A TiltedSeparable is a TiltedConvolution in which the rate scales x and nothing else: given the
// size and the count, x over a share that depends on the rate alone has a law that does not.
// Its sizes come as multiples of a unit.
type TiltedSeparable interface {
	TiltedConvolution
	// LogShare returns the logarithm of the share.
	LogShare(logRate float64) float64
	// Mean returns the coefficients of the mean of x, which is linear in the size and the count.
	Mean(logRate, logUnit float64) (perSize, perCount float64)
	// Draws sets an x for each size and count. It is LogDraw without the logarithm, so it can underflow.
	Draws(logRate, logUnit float64, sizes, counts, xs []float64, random *variate.Generator)
}

// Tilted implements Tilter.
func (Ray) Tilted(source levy.Measure) (levy.Measure, Tilted) { return source, tiltedSize{} }

// tiltedSize is the law of a coordinate that equals the size, which no tilt changes.
type tiltedSize struct{}

func (tiltedSize) Moments(counts []float64) TiltedMoments {
	return func(logRate float64, logSizes *Nodes, logs, means []Nodes) {
		for node, logSize := range logSizes {
			logX := logRate + logSize
			x := math.Exp(logX)
			logs[0][node] = -x
			for k := 1; k < len(counts); k++ {
				logs[k][node] = counts[k] * logX
			}
			for k := range means {
				means[k][node] = x
			}
		}
	}
}

func (tiltedSize) LogTypicalSize(logRate float64) float64 { return -logRate }

func (tiltedSize) LogDraw(logRate, logSize, _ float64, _ *rand.Rand) float64 {
	return logRate + logSize
}

func (tiltedSize) LogExponent(logRate float64) float64 { return logRate }

func (tiltedSize) LogRate(logExponent float64) (logRate, logSlope float64) { return logExponent, 0 }

func (tiltedSize) LogShare(logRate float64) float64 { return logRate }

func (tiltedSize) Mean(logRate, logUnit float64) (perSize, perCount float64) {
	return math.Exp(logRate + logUnit), 0
}

func (tiltedSize) Draws(logRate, logUnit float64, sizes, _, xs []float64, _ *variate.Generator) {
	floats.ScaleTo(xs, math.Exp(logRate+logUnit), sizes)
}
