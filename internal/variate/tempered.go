package variate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Tempered is the law of the sum of a Poisson process with the intensity c·v^(−1−σ)·e⁻ᵛ, for
// any c. A draw is exact, and takes a bounded mean time.
type Tempered struct{ sigma, logGamma float64 }

// NewTempered takes a σ below 1.
func NewTempered(sigma float64) Tempered {
	logGamma, _ := math.Lgamma(1 - sigma)
	return Tempered{sigma, logGamma}
}

// LogDraw returns the logarithm of a sum, given log c. That is −Inf if the process has no point.
func (t Tempered) LogDraw(logWeight float64, random *rand.Rand) float64 {
	// Below the first, σ changes no digit of a sum. Above the second, nor does chance.
	const negligibleSigma, logCertain = 1e-30, 80
	logMean := logWeight + t.logGamma
	switch {
	case !(logMean < logCertain):
		return logMean
	case math.Abs(t.sigma) < negligibleSigma:
		return LogGamma(math.Exp(logMean), random)
	case t.sigma < 0:
		return LogGamma(-t.sigma*poisson(math.Exp(logMean)/-t.sigma, random), random)
	}
	return logMean + t.logOverMean(logMean, random)
}

// poisson draws a count of any mean. Of a large one it skips the arrivals that are sure to come in time.
func poisson(mean float64, random *rand.Rand) (count float64) {
	const large, deviations = 1e6, 10
	for mean > large {
		skipped := math.Floor(min(mean-deviations*math.Sqrt(mean), mean*(1-1e-9)))
		count, mean = count+skipped, max(mean-Gamma(skipped, 0, random), 0)
	}
	return count + distuv.Poisson{Lambda: mean, Src: random}.Rand()
}

// logOverMean draws an exponentially tilted stable variable, over its mean βσ.
//
// By Kanter's representation that is ζ(U)·T^(−b), with b = (1 − σ)/σ, where (U, T) on (0, π) × (0, ∞)
// has a density in proportion to ζ·exp(−βζ·(1 + φ(T))), and φ(T) = (1 − σ)(T − 1) + σ(T^(−b) − 1) ≥ 0.
// Since log ζ ≥ σ(1 − σ)U²/2 (Devroye 2009), for β ≥ 1 a normal density in U times exp(−βφ(T)) bounds it.
func (t Tempered) logOverMean(logMean float64, random *rand.Rand) float64 {
	sigma := t.sigma
	beta, b := math.Exp(logMean)/sigma, (1-sigma)/sigma
	for beta < 1 { // a stable variable, kept with the chance e⁻ˣ
		logZeta := t.logZeta(math.Pi * random.Float64())
		logRatio := logZeta - b*(math.Log(random.ExpFloat64()/b)-logMean-logZeta)
		if math.Exp(logMean+logRatio) < random.ExpFloat64() {
			return logRatio
		}
	}
	precision := (beta - 1) * sigma * (1 - sigma)
	hat := newConvexHat(beta, sigma)
	for {
		u, logHat := math.Pi*random.Float64(), 0.0
		if precision > 1/(2*math.Pi) { // the normal hat is then the smaller
			normal := random.NormFloat64()
			u, logHat = math.Abs(normal)/math.Sqrt(precision), -normal*normal/2
		}
		excess, logHatOfT := hat.draw(random)
		if u >= math.Pi || excess <= -1 {
			continue
		}
		logZeta := t.logZeta(u)
		zetaExcess := math.Expm1(logZeta)
		phi, logPower := phi(sigma, excess)
		if logZeta-beta*(zetaExcess+(1+zetaExcess)*phi) > logHat+logHatOfT-random.ExpFloat64() {
			return logZeta + logPower
		}
	}
}

// logZeta returns the logarithm of (sin σu/σ)^σ·(sin((1 − σ)u)/(1 − σ))^(1−σ)/sin u, in a form
// that keeps its digits as σ nears 0 or 1.
func (t Tempered) logZeta(u float64) float64 {
	const quadraticBelow = 1e-4
	a := min(t.sigma, 1-t.sigma)
	if u < quadraticBelow {
		return a * (1 - a) * u * u / 2
	}
	sin, cos := math.Sincos(u)
	halfSin, halfCos := math.Sincos(a * u / 2)
	ratio := 2 * halfSin * halfCos / sin                    // sin au/sin u
	excess := (a - 2*halfSin*halfSin - cos*ratio) / (1 - a) // sin((1 − a)u)/((1 − a)·sin u) − 1
	return a*math.Log(ratio/a) + (1-a)*math.Log1p(excess)
}

// phi returns φ(T) and log T^(−b), given T − 1.
func phi(sigma, excess float64) (value, logPower float64) {
	logPower = -(1 - sigma) / sigma * math.Log1p(excess)
	return (1-sigma)*excess + sigma*math.Expm1(logPower), logPower
}

// A convexHat bounds exp(−βφ) as a function of T − 1: by 1 between two edges, and beyond each by
// the exponential of a tangent.
type convexHat struct{ left, right, leftScale, rightScale float64 }

func newConvexHat(beta, sigma float64) convexHat {
	const steepest = 30 // a tangent at a higher power of T is as good as vertical
	tangent := func(excess float64) (edge, scale float64) {
		value, logPower := phi(sigma, excess)
		slope := (1 - sigma) * (excess - math.Expm1(logPower)) / (1 + excess)
		return excess - value/slope, 1 / (beta * math.Abs(slope))
	}
	b := (1 - sigma) / sigma
	touch := math.Sqrt(2 / (beta * b)) // the best point if φ were quadratic
	hat := convexHat{left: -1}
	hat.right, hat.rightScale = tangent(max(touch, 1/(beta*(1-sigma))))
	if touch < 1 {
		hat.left, hat.leftScale = tangent(max(-touch, -steepest/b))
	}
	return hat
}

func (h convexHat) draw(random *rand.Rand) (excess, logHeight float64) {
	excess = h.left - h.leftScale + random.Float64()*(h.leftScale+h.right-h.left+h.rightScale)
	if h.left <= excess && excess <= h.right {
		return excess, 0
	}
	fall := random.ExpFloat64()
	if excess < h.left {
		return h.left - fall*h.leftScale, -fall
	}
	return h.right + fall*h.rightScale, -fall
}
