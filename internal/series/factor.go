package series

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// A Factor is the law of a draw's mass over the model's mean mass: a gamma law or, as the zero
// value, the constant 1. The series' tables are those of the mean mass. A factor f makes jumps
// arrive f times as fast, and multiplies the mean and the variance of any remainder by f.
type Factor struct{ Shape, Rate float64 }

// LeastFactor stands for any smaller one, so that arrival times stay within float64.
const LeastFactor = 1e-250

// FactorOf returns the Factor of a model's mass.
func FactorOf(m crv.Model) Factor {
	shape, _, _ := m.RandomMass()
	return Factor{shape, shape}
}

// Random reports whether the factor is not constant.
func (f Factor) Random() bool { return f.Shape > 0 }

// Draw draws the factor. A constant one takes no random numbers.
func (f Factor) Draw(random *rand.Rand) float64 {
	if !f.Random() {
		return 1
	}
	return max(math.Exp(variate.LogGamma(f.Shape, random))/f.Rate, LeastFactor)
}

// LogMoment returns log E fᵏ.
func (f Factor) LogMoment(k int) (logMoment float64) {
	for i := 0; i < k && f.Random(); i++ {
		logMoment += math.Log((f.Shape + float64(i)) / f.Rate)
	}
	return logMoment
}

// Exponent returns −log E e^(−f·x).
func (f Factor) Exponent(x float64) float64 {
	if !f.Random() {
		return x
	}
	return f.Shape * math.Log1p(x/f.Rate)
}

// InverseExponent returns the x that has this Exponent.
func (f Factor) InverseExponent(exponent float64) float64 {
	if !f.Random() {
		return exponent
	}
	return f.Rate * math.Expm1(exponent/f.Shape)
}

// Given returns the law of the factor given that so many jumps have arrived by a time.
func (f Factor) Given(jumps, time float64) Factor {
	if !f.Random() {
		return f
	}
	return Factor{f.Shape + jumps, f.Rate + time}
}

// Tilted returns log E fᵏ·e^(−f·x), and the law of the factor under that weight.
func (f Factor) Tilted(k int, x float64) (logWeight float64, law Factor) {
	return f.LogMoment(k) - f.Given(float64(k), 0).Exponent(x), f.Given(float64(k), x)
}

// LogArrivalDensity returns the log density of u, where the n-th jump arrives at the time
// n·eᵘ over the mean factor. That time is a Gamma(n) variable over the factor.
func (f Factor) LogArrivalDensity(n, u float64) float64 {
	if !f.Random() {
		return special.LogGammaPeak(n) + n*(u-math.Expm1(u))
	}
	// The law is symmetric in the two shapes, and keeps its digits in terms of the lesser.
	lesser, sum := n, n+f.Shape
	if f.Shape < n {
		lesser, u = f.Shape, -u
	}
	peak := special.LogGammaPeak(n) + special.LogGammaPeak(f.Shape) - special.LogGammaPeak(sum)
	return peak + lesser*u - sum*math.Log1p(lesser/sum*math.Expm1(u))
}

// LogRange returns the logarithms of the factor over its mean, beyond each of which lies less than
// e^−50 of its law. The lower is not below that of LeastFactor.
func (f Factor) LogRange() (low, high float64) {
	if !f.Random() {
		return 0, 0
	}
	width := 10/math.Sqrt(f.Shape) + 60/f.Shape
	return max(-width, math.Log(LeastFactor)), math.Log1p(width)
}

// LogDeviation is about the standard deviation of the factor's logarithm, but at most 1.
func (f Factor) LogDeviation() float64 {
	if !f.Random() {
		return 0
	}
	return min(1/math.Sqrt(f.Shape), 1)
}

// averaged returns the remainder whose mean squared error is the mean of that of left over the factor.
func (f Factor) averaged(left Remainder) Remainder {
	if !f.Random() {
		return left
	}
	logRootSquare, logMean := f.LogMoment(2)/2, f.LogMoment(1)
	return func(part, k int) float64 {
		if k == 1 {
			return left(part, 1) + logRootSquare
		}
		return left(part, k) + logMean
	}
}

// times returns the remainder at a known factor.
func (left Remainder) times(logFactor float64) Remainder {
	return func(part, k int) float64 { return left(part, k) + logFactor }
}
