package crv

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/variate"
)

var hierarchicalParameter = parameter{"alpha", 1e-4, 1e4, ""}

var hierarchicalFamily = vectorFamily{
	name: "hierarchical", measureKey: "root", parameters: []parameter{hierarchicalParameter},
	tests: hierarchicalTests, build: oneParameter(hierarchical),
}

// hierarchicalTests follows the gamma law of shape alpha times a typical jump of the root.
func hierarchicalTests(alpha location.Parameter, dim int, root Measure) []location.TestFunction {
	typical := root.Moment(3) / root.Moment(2)
	if !(typical < math.Inf(1)) {
		typical = 1
	}
	return alpha.GammaTests(dim, root, typical)
}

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
	p := describe("hierarchical", dim, []syntax.Setting{dimSetting(dim), hierarchicalParameter.setting(alpha)}, "root", root)
	law := gammaMass{alpha}
	key := kernel.Key{Family: "hierarchical", Parameters: syntax.Number(alpha)}
	return fromSizes(p, root, gammaMasses{kernel.NewIndependent(key, dim, law), alpha})
}

// gammaMass is the Gamma(alpha·size) law of a coordinate.
type gammaMass struct{ alpha float64 }

func (l gammaMass) Moment(size float64, k int) float64 { return risingPower(l.alpha*size, float64(k)) }

func (l gammaMass) Exponent(lambda float64) func(size float64) float64 {
	perSize := l.alpha * math.Log1p(lambda)
	return func(size float64) float64 { return perSize * size }
}

func (l gammaMass) Quantiles(size float64, uniforms, values []float64) {
	special.LogGammaQuantiles(l.alpha*size, uniforms, values)
	for i, logMass := range values {
		values[i] = math.Exp(logMass)
	}
}

func (l gammaMass) LogQuantiles(logSize float64, uniforms, logValues []float64) {
	special.LogGammaQuantiles(l.alpha*math.Exp(logSize), uniforms, logValues)
}

// gammaMasses is the kernel of independent gammaMass coordinates.
type gammaMasses struct {
	kernel.Independent
	alpha float64
}

func (g gammaMasses) PerSize() (mean, variance float64) { return g.alpha, g.alpha }

func (g gammaMasses) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	perSize := g.alpha * special.Softplus(logLambda)
	return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize) * perSize) }
}

// FillScores draws by rejection: inverting a gamma law of a new shape takes a hundred times as long.
func (g gammaMasses) FillScores(sizes, uniforms []float64, source rand.Source, scores []float64) {
	random, dim := rand.New(source), g.Dim()
	for k, size := range sizes {
		for i := k * dim; i < (k+1)*dim; i++ {
			scores[i] = variate.Gamma(g.alpha*size, uniforms[i], random)
		}
		sizes[k] = 1
	}
}

// DrawLog draws by rejection, as FillScores does.
func (g gammaMasses) DrawLog(logSize float64, random *rand.Rand, logJump []float64) {
	shape := g.alpha * math.Exp(logSize)
	for i := range logJump {
		logJump[i] = variate.LogGamma(shape, random)
	}
}

// Sum mixes the Gamma(k·alpha·size) densities.
func (g gammaMasses) Sum(sizes Measure, k int) (Measure, error) {
	shapes := levy.Merged(sizes).Stretched(float64(k) * g.alpha)
	annotate := func(source, image levy.Term) {
		if source.Key != "" {
			image.Key = fmt.Sprint("gamma masses ", source.Scale, source.Key)
		}
		// The tail can grow as slowly as log log(1/x).
		image.InfiniteActivity = source.InfiniteActivity || math.IsInf(source.Tail().Total(), 1)
		own := levy.New(source.Shape, 1, source.Scale)
		image.RealMoment = func(order float64) float64 {
			if order >= 1 && math.IsInf(own.Moment(order), 1) {
				return math.Inf(1)
			}
			value, _ := own.Integrate(func(a float64) float64 { return risingPower(a, order) })
			return value / math.Pow(image.Scale, order)
		}
	}
	// A gamma variable of a large shape is that shape, to within what the quadrature could resolve.
	return levy.Mix(shapes, levy.Mixing{LogDensity: logGammaDensity, LeastScale: 1, ExactAbove: 1e11, Annotate: annotate})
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
