package crv

import (
	"math"
	"sync"
)

// Laplace returns 1 − E exp(−λ·s) for one place s of a jump, before any Factors, as
// a function of the logarithm of the jump's size. It is nil for a Clayton
// vector, which has no closed form.
func (p *Part) Laplace(logLambda float64) func(logSize float64) float64 {
	switch {
	case p.Uniforms() == 0:
		return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize + logLambda)) }
	case p.series.laplace == nil:
		return nil
	}
	return p.series.laplace(logLambda)
}

// placeLaplace extends the kernel's transform past the range of float64.
func (l *kernelLaw) placeLaplace(logLambda float64) func(logSize float64) float64 {
	ofFirst := func(logLambda float64) func(size float64) float64 {
		lambda := make([]float64, l.dim)
		lambda[0] = math.Exp(logLambda)
		return l.kernel.Laplace(lambda)
	}
	switch {
	case l.proportional:
		unit := ofFirst(0)
		return proportionalLaplace(func(rate float64) float64 { return -math.Log1p(-unit(rate)) }, logLambda)
	case l.pools: // the exponent is proportional to the size, and a tiny size shows it whole
		const tiny = 1e-30
		exponent := continued(func(y float64) float64 { return ofFirst(y)(tiny) / tiny })(logLambda)
		return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize) * exponent) }
	}
	return func(logSize float64) float64 {
		within := max(logSize, -widestLog/2) // as in plainFillLog
		return ofFirst(min(logLambda+logSize-within, widestLog))(math.Exp(within))
	}
}

// shareLaplace serves a compound vector, where a place is a beta share of the size.
func (c *compound) shareLaplace() func(logLambda float64) func(logSize float64) float64 {
	exponent := sync.OnceValue(func() func(float64) float64 {
		l := newBetaLaw(c.phi, (c.dim-1)*c.phi)
		return tabulatedExponent(l.density.Log, l.logSize, l.logMean)
	})
	return func(logLambda float64) func(float64) float64 { return proportionalLaplace(exponent(), logLambda) }
}

// proportionalLaplace serves a place that is the size times a score S, from −log E exp(−rate·S).
func proportionalLaplace(ofRate func(rate float64) float64, logLambda float64) func(logSize float64) float64 {
	exponent := continued(func(y float64) float64 { return ofRate(math.Exp(y)) })
	return func(logSize float64) float64 { return -math.Expm1(-exponent(logSize + logLambda)) }
}

const widestLog = 600

// continued extends an exponent in log λ by a straight line, as befits a place
// whose chance to be small is a power.
func continued(exponent func(float64) float64) func(float64) float64 {
	edge := exponent(widestLog)
	slope := (edge - exponent(widestLog/2)) / (widestLog / 2)
	return func(y float64) float64 {
		if y <= widestLog {
			return exponent(y)
		} else if math.IsInf(edge, 1) {
			return edge
		}
		return edge + slope*(y-widestLog)
	}
}
