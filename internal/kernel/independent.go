package kernel

import (
	"math"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Conditional is the law of one coordinate s, given the latent size.
type Conditional interface {
	// Moment returns E sᵏ. At large sizes it must grow like the k-th power of the size.
	Moment(size float64, k int) float64
	// Exponent returns −log E exp(−λ·s), as a function of the size.
	Exponent(lambda float64) func(size float64) float64
	// Quantiles sets each value to the quantile at its uniform.
	Quantiles(size float64, uniforms, values []float64)
	// LogQuantiles is Quantiles for the logarithms of the size and of the values.
	LogQuantiles(logSize float64, uniforms, logValues []float64)
}

// A Proportional law is that of the size times a score that is free of it.
type Proportional interface{ IsProportional() }

// Independent is the kernel whose coordinates are independent given the latent size, which
// comes from the source. It lacks only Sum, which a family adds by embedding it.
type Independent struct {
	key Key
	dim int
	law Conditional
}

// NewIndependent returns the kernel of dim coordinates with the given law.
func NewIndependent(key Key, dim int, law Conditional) Independent { return Independent{key, dim, law} }

func (k Independent) Key() Key { return k.key }
func (k Independent) Dim() int { return k.dim }

// LaplaceExponent integrates 1 − Πᵢ E exp(−λᵢ·sᵢ).
func (k Independent) LaplaceExponent(source levy.Measure, lambda []float64) float64 {
	rates, counts := slice.Tally(lambda)
	exponents := slice.Map(rates, k.law.Exponent)
	value, _ := source.Integrate(func(size float64) float64 {
		sum := 0.0
		for i, exponent := range exponents {
			sum += counts[i] * exponent(size)
		}
		return -math.Expm1(-sum)
	})
	return value
}

func (k Independent) Covariance(source levy.Measure) float64 {
	return k.integrate(source, 2, covarianceGiven(k.mixedMoment))
}

func (k Independent) Scatter(source levy.Measure) float64 {
	return k.integrate(source, 2, scatterGiven(k.mixedMoment, k.dim))
}

func (k Independent) ScatterVariance(source levy.Measure) float64 {
	return k.integrate(source, 4, scatterVarianceGiven(k.mixedMoment, k.dim))
}

func (k Independent) mixedMoment(size float64, powers []int) float64 {
	moment := 1.0
	for _, power := range powers {
		moment *= k.law.Moment(size, power)
	}
	return moment
}

// integrate returns the integral of a combination of moments of one order.
func (k Independent) integrate(source levy.Measure, order float64, moment func(size float64) float64) float64 {
	whole := source.Moment(order)
	if _, ok := k.law.(Proportional); ok {
		return moment(1) * whole
	}
	if math.IsInf(whole, 1) {
		return whole
	}
	value, _ := source.Integrate(moment)
	return value
}

func (Independent) Sizes(source levy.Measure) levy.Measure { return source }
func (k Independent) Uniforms() int                        { return k.dim }

func (k Independent) Fill(_, size float64, uniforms, jump []float64) {
	k.law.Quantiles(size, uniforms, jump)
}

func (k Independent) FillLog(_, logSize float64, uniforms, logJump []float64) {
	k.law.LogQuantiles(logSize, uniforms, logJump)
}

func (k Independent) PartialMoment(sizes levy.Measure, order int) func(logSize float64) float64 {
	if _, ok := k.law.(Proportional); ok {
		return ProportionalMoment(sizes, order, k.law.Moment(1, order))
	}
	return tabulatedMoment(sizes, order, func(size float64) float64 { return k.law.Moment(size, order) })
}

func (k Independent) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	if _, ok := k.law.(Proportional); ok {
		return ProportionalLaplace(k.law.Exponent(1), logLambda)
	}
	return continuedLaplace(logLambda, func(lambda, size float64) float64 { return -math.Expm1(-k.law.Exponent(lambda)(size)) })
}

// Exchanged implements Exchanger: each coordinate has its own uniform.
func (Independent) Exchanged(i int) []int { return []int{i - 1, i} }
