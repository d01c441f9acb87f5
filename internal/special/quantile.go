package special

import "math"

// LogGammaQuantiles sets logs to the logarithms of the quantiles of the gamma law
// of shape a ≥ 0 and rate 1, at chances in (0, 1). It needs no table, and keeps its
// digits at the tiny shapes whose quantiles underflow.
func LogGammaQuantiles(a float64, chances, logs []float64) {
	perShape := logGammaOverShape(a)
	for i, chance := range chances[:len(logs)] {
		logX, solved := solveSmall(a, math.Log(chance)/a+perShape)
		if !solved {
			logX = solveTail(a, chance, 1-chance, logX)
		}
		logs[i] = logX
	}
}

// LogGammaQuantilesAtLog is LogGammaQuantiles at the logarithms of the chances, which
// keep the digits of a chance near 1. The two slices may be one.
func LogGammaQuantilesAtLog(a float64, logChances, logs []float64) {
	perShape := logGammaOverShape(a)
	for i, logChance := range logChances[:len(logs)] {
		logX, solved := solveSmall(a, logChance/a+perShape)
		if !solved {
			logX = solveTail(a, math.Exp(logChance), -math.Expm1(logChance), logX)
		}
		logs[i] = logX
	}
}

// solveSmall finds a small quantile from P(a, x) = xᵃ/Γ(1+a) · (1 + a·T(x)), where
// T(x) = Σ (−x)ᵏ/(k!·(a+k)) over k ≥ 1. The target is log x with T left out. If the
// quantile is not small it returns the target, which is a lower bound.
func solveSmall(a, target float64) (logX float64, solved bool) {
	switch {
	case !(target > -37):
		return target, true
	case target < -0.7 && a < 20:
		return solveSeries(a, target), true
	}
	return target, false
}

// logGammaOverShape returns log Γ(1+a)/a.
func logGammaOverShape(a float64) float64 {
	if a < 1e-3 { // the coefficients are −γ and ζ(k)/k, with alternating signs
		return -0.5772156649015329 + a*(0.8224670334241132-a*(0.4006856343865314-a*(0.27058080842778454-a*0.20738555102867398)))
	}
	value, _ := math.Lgamma(1 + a)
	return value / a
}

// solveSeries finds the log x at which log x + log(1 + a·T(x))/a is the target, by
// Newton's method. The left side is concave, so the steps rise to the root.
func solveSeries(a, target float64) float64 {
	logX := target
	for range 50 {
		x, power, sum := math.Exp(logX), 1.0, 0.0
		for k := 1.0; math.Abs(power) > 1e-17; k++ {
			power *= -x / k
			sum += power / (a + k)
		}
		step := (target - logX - math.Log1p(a*sum)/a) * (1 + a*sum) * math.Exp(x)
		logX += step
		if math.Abs(step) < 1e-8 {
			break
		}
	}
	return logX
}
