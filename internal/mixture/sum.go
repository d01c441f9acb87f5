package mixture

import (
	"math"

	"github.com/crvsim/crvsim/internal/special"
)

// Tolerance is what Fit is asked for, unless its function is known less well.
const Tolerance = 2e-13

// A Law is that of a positive variable S with a smooth density.
type Law struct {
	// Log is the logarithm of the density of log S, and Error its relative error.
	Log   func(logS float64) float64
	Error float64
	// LogMean is log E S, and Variation the variance over the squared mean.
	LogMean, Variation float64
}

// Width returns about how wide the features of Log are.
func (l Law) Width() float64 { return min(1, math.Sqrt(l.Variation)) }

// Scaled returns the law of factor·S.
func (l Law) Scaled(factor float64) Law {
	logDensity, shift := l.Log, math.Log(factor)
	l.Log, l.LogMean = func(z float64) float64 { return logDensity(z - shift) }, l.LogMean+shift
	return l
}

// Plus returns the law of the sum of two independent variables.
func (l Law) Plus(other Law) Law {
	sum := Law{LogMean: special.LogAdd(l.LogMean, other.LogMean)}
	weight := math.Exp(l.LogMean - sum.LogMean)
	sum.Variation = weight*weight*l.Variation + (1-weight)*(1-weight)*other.Variation
	curve := Fit(func(z float64) float64 {
		// Far out, the sum is in the proportion of the means, or nearly all one variable's.
		return LogSumDensity(l.Log, other.Log, z, l.LogMean-other.LogMean, max(z-other.LogMean, 0), min(l.LogMean-z, 0))
	}, sum.LogMean, sum.Width(), Tolerance)
	// An error in the total would double with each doubling of the number of variables.
	logTotal := LogIntegral(curve.At, sum.LogMean)
	sum.Log = func(z float64) float64 { return curve.At(z) - logTotal }
	sum.Error = max(l.Error, other.Error) + curve.Error
	return sum
}

// LogSumDensity convolves two log-densities of logarithms, at the logarithm z of
// the sum. It integrates over the logarithm of the ratio of the two variables,
// in which the marks are given.
func LogSumDensity(first, second func(float64) float64, z float64, marks ...float64) float64 {
	return LogIntegral(func(q float64) float64 {
		shared := special.Softplus(-math.Abs(q))
		return first(z+min(q, 0)-shared) + second(z-max(q, 0)-shared)
	}, marks...)
}

// StepMarks returns the marks for LogSumDensity at z, where the second density has
// steps at the given logarithms.
func StepMarks(z float64, steps []float64) (marks []float64) {
	for _, step := range steps {
		if step < z {
			q := z - step + math.Log(-math.Expm1(step-z))
			marks = append(marks, q-StepWidth/2, q+StepWidth/2)
		}
	}
	return marks
}
