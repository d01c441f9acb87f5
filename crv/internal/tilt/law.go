package tilt

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/kernel"
)

// A Density is the law of a coordinate s given the latent size, in a variable y on the whole line.
type Density struct {
	// At returns what does not depend on the size.
	At func(y float64) Point
	// Coordinate returns the y of a value of s: +Inf past the end of the support.
	Coordinate func(logValue float64) float64
	// Breaks lists the y of its steps, kinks and fixed peaks.
	Breaks []float64
	// Draw returns log s, or NaN for a size at which it cannot.
	Draw func(logSize float64, random *rand.Rand) float64
	// Sized is nil for a score, which the size only multiplies. All else is then that of the size 1.
	Sized Sized
	// TypicalSize is kernel.Tilted's LogTypicalSize.
	TypicalSize func(logRate float64) float64
	// Tolerance is the relative error to aim at in the logarithm of a moment.
	Tolerance float64
}

// A Point holds log s, the part of the log-density of y that is free of the size, and a number for Sized.
type Point struct{ LogValue, LogDensity, Level float64 }

// Sized is how a Density depends on the size.
type Sized interface {
	// LogFactor is the rest of the log-density, and Peak about the y at which it is largest.
	LogFactor(logSize, level float64) float64
	Peak(logSize float64) float64
	// LogBelow is the log-chance of the values below a point, 0 included. LogQuantile inverts it, to log s.
	LogBelow(logSize, level float64) float64
	LogQuantile(logSize, logChance float64) float64
}

// A Law is the kernel.Tilted of a Density. It is safe for concurrent use, and no value depends on
// the order of the calls.
type Law struct {
	Density
	hasPole  func() bool
	surfaces sync.Map // from a count to its *patch
}

// New returns the tilted law. It does no work yet.
func New(d Density) *Law {
	return &Law{Density: d, hasPole: sync.OnceValue(func() bool { return slices.ContainsFunc(d.Breaks, d.isPole) })}
}

// isPole reports whether the density grows without bound towards a break. Within rounding of y it
// then has mass that no panel can see.
func (d Density) isPole(y float64) bool {
	const near, nearer, rise = 1e-9, 1e-12, 1e-3
	at := func(distance float64) float64 { return d.At(y + distance*(1+math.Abs(y))).LogDensity }
	return at(nearer) > at(near)+rise || at(-nearer) > at(-near)+rise
}

// anyCount stands for the tilt 1 − e⁻ˣ.
const anyCount = -1

// logPeak is the logarithm of the largest xⁿe⁻ˣ. The package divides each tilt by that.
func logPeak(count float64) float64 {
	if count <= 0 {
		return 0
	}
	return count * (math.Log(count) - 1)
}

// logTilt takes log(x/n), or log x for a count below 1.
func logTilt(count, logRatio float64) float64 {
	switch {
	case count > 0:
		return count * (logRatio - math.Expm1(logRatio))
	case count == 0:
		return -math.Exp(logRatio)
	case logRatio < untilted:
		return logRatio
	}
	return math.Log(-math.Expm1(-math.Exp(logRatio)))
}

// untilted is the log x below which e⁻ˣ is 1, in float64.
const untilted = -38

// LogTypicalSize implements kernel.Tilted.
func (l *Law) LogTypicalSize(logRate float64) float64 { return l.TypicalSize(logRate) }

// Error implements kernel.TiltedNumerically.
func (l *Law) Error(depth float64) float64 { return (2*offset + depth) * l.toleranceAt(depth) }

// toleranceAt loosens the Tolerance where a moment is below exp(−depth) of its largest value.
// Most of a surface is such, and it seldom counts in an integral.
func (l *Law) toleranceAt(depth float64) float64 {
	const usualDepth, loosest = 200, 1e-3
	if l.Sized == nil {
		return l.Tolerance
	}
	ratio := depth / usualDepth
	return max(l.Tolerance, min(l.Tolerance*ratio*ratio*ratio, loosest))
}

// Work implements kernel.TiltedNumerically.
func (l *Law) Work() float64 {
	const ofCurve, ofSurface = 400, 800
	if l.Sized == nil {
		return ofCurve
	}
	return ofSurface
}

// Moments implements kernel.Tilted. A mean is the ratio of two moments.
func (l *Law) Moments(counts []float64) kernel.TiltedMoments {
	own, next := make([]*patch, len(counts)), make([]*patch, len(counts))
	for k, count := range counts {
		own[k], next[k] = l.surface(count), l.surface(count+1)
	}
	seen := l.surface(anyCount)
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		logEmpty(seen, own[0], logRate, logSizes, &logs[0])
		for k := 1; k < len(counts); k++ {
			own[k].evaluate(logRate, logSizes, &logs[k])
		}
		for k := range means {
			if k+1 < len(counts) && own[k+1] == next[k] {
				means[k] = logs[k+1]
			} else {
				next[k].evaluate(logRate, logSizes, &means[k])
			}
			for node, logNext := range &means[k] {
				means[k][node] = math.Exp(logRatio(logNext, logs[k][node]) + own[k].logPeakRatio)
			}
		}
		for k := 1; k < len(counts); k++ {
			for node, logMoment := range &logs[k] {
				logs[k][node] = logRatio(logMoment, logs[0][node]) + own[k].logPeak
			}
		}
		kernel.MarkFailures(logs)
	}
}

// logRatio takes 0/0 as 0.
func logRatio(above, below float64) float64 {
	if math.IsInf(below, -1) {
		return below
	}
	return above - below
}

// logEmpty sets log E e⁻ˣ, from whichever is the smaller of that chance and its complement.
func logEmpty(seen, empty *patch, logRate float64, logSizes, logs *kernel.Nodes) {
	seen.evaluate(logRate, logSizes, logs)
	var direct kernel.Nodes
	known := false
	for node, logSeen := range logs {
		if logSeen < -math.Ln2 {
			logs[node] = math.Log1p(-math.Exp(logSeen))
			continue
		}
		if !known {
			empty.evaluate(logRate, logSizes, &direct)
			known = true
		}
		logs[node] = direct[node]
	}
}
