package special

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// solveTail finds the log x at which a Gamma(a) variable has the given chance to lie
// below x, by Halley's method on the logarithm of the smaller tail. That is concave
// in log x. It takes a tenth of the time of gonum's inverses, which bracket first.
func solveTail(a, chance, complement, atLeast float64) float64 {
	tail, sign, target := mathext.GammaIncReg, 1.0, math.Log(chance)
	if chance >= 0.5 {
		tail, sign, target = mathext.GammaIncRegComp, -1, math.Log(complement)
	}
	logGamma, _ := math.Lgamma(a)
	logX := atLeast
	if a >= 0.5 { // Wilson and Hilferty's approximation
		normal := sign * mathext.NormalQuantile(min(chance, complement))
		logX = max(logX, math.Log(a)+3*math.Log(max(0, 1-1/(9*a)+normal/(3*math.Sqrt(a)))))
		if sign < 0 { // far out it overshoots Bernstein's bound, to where the tail underflows
			logX = min(logX, math.Log(a-target+math.Sqrt(-2*a*target)))
		}
	} else if far := -target - logGamma; far > 1 {
		logX = max(logX, math.Log(far-(1-a)*math.Log(far)))
	}
	if a > 1e6 { // the start is good to 1e-8, and gonum's far tails are not
		return logX
	}
	scale := 1 / math.Sqrt(max(a, 1))
	for range 100 {
		x := math.Exp(logX)
		logTail := math.Log(tail(a, x))
		slope := sign * math.Exp(a*logX-x-logGamma-logTail)
		step := (target - logTail) / slope
		step /= max(0.5, 1+step*(a-x-slope)/2)
		logX += min(max(step, -scale), scale)
		if math.Abs(step) < 1e-6*scale {
			break
		}
	}
	return logX
}
