package crv

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/special"
)

var hierarchicalParameter = parameter{"alpha", 1e-4, 1e4, ""}

// Hierarchical returns the vector whose coordinates, given a root measure ξ, are
// independent gamma measures of rate 1 with base measure alpha·ξ. A jump u of the
// root gives each coordinate an independent Gamma(alpha·u) mass. With a gamma root,
// normalising gives the hierarchical Dirichlet process with a gamma concentration.
func Hierarchical(root Measure, dim int, alpha float64) (Model, error) {
	return checked(hierarchical(root, dim, alpha))
}

func hierarchical(root Measure, dim int, alpha float64) (Model, error) {
	if err := hierarchicalParameter.check(alpha); err != nil {
		return Model{}, err
	}
	g := gammaMasses{dim, alpha}
	p := newPhrase("hierarchical", dim, []setting{dimSetting(dim), hierarchicalParameter.setting(alpha)}, "root", root)
	known := traits{pools: true, fillLog: g.fillLog, fillScores: g.fillScores, reordered: g.reordered, rareBelow: rareChance / alpha}
	return fromSizes(p, root, kernelRule("hierarchical", digits(alpha), dim, g, known))
}

// A gamma variable of the shape rareChance is large with about that chance.
const rareChance = 1e-3

// gammaMasses is the kernel of independent Gamma(alpha·size) coordinates.
type gammaMasses struct {
	dim   int
	alpha float64
}

func (g gammaMasses) Uniforms() int { return g.dim }

func (g gammaMasses) Fill(size float64, uniforms, jump []float64) {
	special.LogGammaQuantiles(g.alpha*size, uniforms, jump)
	for i, logMass := range jump {
		jump[i] = math.Exp(logMass)
	}
}

func (g gammaMasses) fillLog(logSize float64, uniforms, logJump []float64) {
	special.LogGammaQuantiles(g.alpha*math.Exp(logSize), uniforms, logJump)
}

// Sum mixes the Gamma(k·alpha·size) densities.
func (g gammaMasses) Sum(sizes Measure, k int) (Measure, error) {
	shapes := sizes.merged().Stretched(float64(k) * g.alpha)
	annotate := func(source, image term) {
		if source.key != "" {
			image.key = fmt.Sprint("gamma masses ", source.scale, source.key)
		}
		// The tail can grow as slowly as log log(1/x).
		image.endless = source.endless || math.IsInf(source.tail().Total(), 1)
		own := newMeasure(source.shape, 1, source.scale)
		image.realMoment = func(order float64) float64 {
			if order >= 1 && math.IsInf(own.Moment(order), 1) {
				return math.Inf(1)
			}
			value, _ := own.Integrate(func(a float64) float64 { return risingPower(a, order) })
			return value / math.Pow(image.scale, order)
		}
	}
	// A gamma variable of a large shape is that shape, to within what the quadrature could resolve.
	return shapes.mixed(mixing{logDensity: logGammaDensity, leastScale: 1, exactAbove: 1e11, annotate: annotate})
}

// logGammaDensity is the logarithm of the density of log x under a gamma law of rate 1.
func logGammaDensity(logShape, logX float64) float64 {
	a := math.Exp(logShape)
	if a < 12 {
		return a*logX - math.Exp(logX) + logShape - math.Log(math.Gamma(1+a))
	}
	return special.LogGammaPeak(a) + a*(logX-logShape-math.Expm1(logX-logShape))
}

// risingPower is Γ(a + order)/Γ(a), the moment of a gamma law of shape a.
func risingPower(a, order float64) float64 {
	whole, fraction := math.Modf(order)
	power := 1.0
	if fraction > 0 {
		power = a / (a + fraction) * math.Exp(special.LogGammaRatio(a+1, fraction))
	}
	for k := range int(whole) {
		power *= a + fraction + float64(k)
	}
	return power
}

func (g gammaMasses) Moment(size float64, powers []int) float64 {
	moment := 1.0
	for _, power := range powers {
		moment *= risingPower(g.alpha*size, float64(power))
	}
	return moment
}

func (g gammaMasses) Laplace(lambda []float64) func(size float64) float64 {
	exponent := g.alpha * total(mapped(lambda, math.Log1p))
	return func(size float64) float64 { return -math.Expm1(-exponent * size) }
}
