package formula

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A function has a rule for a number and a rule for an enclosure, which need not set the ends.
type function struct {
	at   func(a float64) float64
	over func(a enclosure) enclosure
}

// An operator is a function of two arguments.
type operator struct {
	at   func(a, b float64) float64
	over func(a, b enclosure) enclosure
}

var ofOne = map[string]function{
	"exp":   {math.Exp, exponential},
	"expm1": sigmoid(math.Expm1, func(a Interval) Interval { return a.image(math.Exp) }),
	"log":   {math.Log, logarithm},
	"log1p": {math.Log1p, logarithmOfOnePlus},
	"sqrt":  {math.Sqrt, func(a enclosure) enclosure { return power(a, fixed(0.5)) }},
	"abs":   {math.Abs, absolute},
	"floor": staircase(math.Floor),
	"ceil":  staircase(math.Ceil),
	"sin":   {math.Sin, func(a enclosure) enclosure { return a.through(a.sin(), a.cos(), acrossWave(a.Interval)) }},
	"cos":   {math.Cos, func(a enclosure) enclosure { return a.through(a.cos(), a.sin().negated(), acrossWave(a.Interval)) }},
	"tan":   {math.Tan, tangent},
	"atan":  sigmoid(math.Atan, even(func(a float64) float64 { return 1 / (1 + a*a) })),
	"sinh":  sigmoid(math.Sinh, even(math.Cosh)),
	"cosh": {math.Cosh, func(a enclosure) enclosure {
		return a.through(a.abs().image(math.Cosh), a.image(math.Sinh), acrossTransition(a.Interval))
	}},
	"tanh":   sigmoid(math.Tanh, even(func(a float64) float64 { return math.Pow(math.Cosh(a), -2) })),
	"erf":    sigmoid(math.Erf, even(erfSlope)),
	"erfc":   sigmoid(math.Erfc, even(func(a float64) float64 { return -erfSlope(a) })),
	"gamma":  {math.Gamma, gammaFunction},
	"lgamma": {lgamma, logGamma},
}

var ofTwo = map[string]operator{"min": {math.Min, least}, "max": {math.Max, greatest}, "pow": {math.Pow, power}}

var arithmetic = map[string]operator{
	"+":  {func(a, b float64) float64 { return a + b }, sum},
	"-":  {func(a, b float64) float64 { return a - b }, difference},
	"*":  {func(a, b float64) float64 { return a * b }, product},
	"/":  {func(a, b float64) float64 { return a / b }, quotient},
	"^":  {math.Pow, power},
	"**": {math.Pow, power},
}

// A comparison is 1 if it holds, and 0 if not.
var comparisons = map[string]func(a, b float64) float64{
	"<":  func(a, b float64) float64 { return truth(a < b) },
	"<=": func(a, b float64) float64 { return truth(a <= b) },
	">":  func(a, b float64) float64 { return truth(a > b) },
	">=": func(a, b float64) float64 { return truth(a >= b) },
}

var connectives = map[string]func(a, b float64) float64{
	"&&": func(a, b float64) float64 { return truth(a != 0 && b != 0) },
	"||": func(a, b float64) float64 { return truth(a != 0 || b != 0) },
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// sigmoid describes a monotone function that turns only near 0.
func sigmoid(f func(float64) float64, derivative func(Interval) Interval) function {
	return function{f, func(a enclosure) enclosure {
		return a.through(a.image(f), derivative(a.Interval), acrossTransition(a.Interval))
	}}
}

// even gives the values of a function that is monotone in |a|.
func even(f func(float64) float64) func(Interval) Interval {
	return func(a Interval) Interval { return a.abs().image(f) }
}

func erfSlope(a float64) float64 { return 2 / math.SqrtPi * math.Exp(-a*a) }

func staircase(f func(float64) float64) function {
	return function{f, func(a enclosure) enclosure {
		steps := stepping(a.image(f))
		steps.flaws |= a.flaws & undefined
		return steps
	}}
}

func acrossWave(a Interval) flaws { return flawIf(a.width() > resolvedWidth, unresolved) }

func exponential(a enclosure) enclosure {
	values := a.image(math.Exp)
	if values.High == 0 {
		return enclosure{flaws: a.flaws & undefined}
	}
	return a.through(values, values, acrossTransition(a.Interval))
}

func logarithm(a enclosure) enclosure {
	if a.High < 0 {
		return fixed(math.NaN())
	}
	a = a.from(0)
	return a.through(a.image(math.Log), a.reciprocal(), nearSingularity(a.Interval))
}

func logarithmOfOnePlus(a enclosure) enclosure {
	if a.High < -1 {
		return fixed(math.NaN())
	}
	a = a.from(-1)
	shifted := a.plus(Point(1))
	return a.through(a.image(math.Log1p), shifted.reciprocal(), nearSingularity(shifted))
}

func tangent(a enclosure) enclosure {
	cosine := a.cos()
	if cosine.holds(0) {
		return a.through(wholeLine, wholeLine, unresolved)
	}
	return a.through(a.image(math.Tan), cosine.power(-2), nearSingularity(cosine))
}

func lgamma(a float64) float64 {
	value, _ := math.Lgamma(a)
	return value
}

// gammaMinimum is the positive number at which Γ is least.
const gammaMinimum = 1.4616321449683623

func logGamma(a enclosure) enclosure {
	switch {
	case a.Low >= 0:
		values := a.image(lgamma)
		if a.holds(gammaMinimum) {
			values.Low = lgamma(gammaMinimum)
		}
		return a.through(values, a.image(mathext.Digamma), nearSingularity(a.Interval))
	case a.High >= 0:
		return a.through(wholeLine, wholeLine, unresolved)
	}
	// Euler's reflection formula: Γ(a) Γ(1 − a) = π / sin πa.
	sine := a.times(Point(math.Pi)).sin().abs()
	mirrored := logGamma(varying(Point(1).plus(a.negated())))
	values := Point(math.Log(math.Pi)).plus(sine.image(math.Log).plus(mirrored.Interval).negated())
	return a.through(values, wholeLine, nearSingularity(sine))
}

func gammaFunction(a enclosure) enclosure {
	size := exponential(logGamma(a))
	switch {
	case a.Low >= 0:
		return size
	case a.meets(0, 1):
		return a.through(wholeLine, wholeLine, unresolved)
	case math.Mod(math.Floor(a.Low), 2) != 0:
		return negative(size)
	}
	return size
}
