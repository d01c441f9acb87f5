package kernel

import "math"

const (
	// widestLog is the largest logarithm of a rate that is handed to a kernel's own functions.
	widestLog = 600
	// leastLogSize is the smallest of a size. Below it, a jump is taken to be proportional to its size.
	leastLogSize = -300
)

// ProportionalLaplace is Transformer.CoordinateLaplace where a coordinate is the size times
// a score S, from −log E exp(−rate·S). Past widestLog that goes on as a straight line in the
// logarithm of the rate, as befits a score whose chance to be small is a power.
func ProportionalLaplace(exponent func(rate float64) float64, logLambda float64) func(logSize float64) float64 {
	edge := exponent(math.Exp(widestLog))
	slope := (edge - exponent(math.Exp(widestLog/2))) / (widestLog / 2)
	return func(logSize float64) float64 {
		logRate := logSize + logLambda
		switch {
		case logRate <= widestLog:
			return -math.Expm1(-exponent(math.Exp(logRate)))
		case math.IsInf(edge, 1):
			return 1
		}
		return -math.Expm1(-edge - slope*(logRate-widestLog))
	}
}

// continuedLaplace is Transformer.CoordinateLaplace from 1 − E exp(−λ·s₁) within the range of float64.
func continuedLaplace(logLambda float64, laplace func(lambda, size float64) float64) func(logSize float64) float64 {
	return func(logSize float64) float64 {
		within := max(logSize, leastLogSize)
		return laplace(math.Exp(min(logLambda+logSize-within, widestLog)), math.Exp(within))
	}
}
