package crv

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/mixture"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/variate"
)

var (
	shapeParameter = parameter{"shape", 1e-4, 1e4, ""}
	sdlogParameter = parameter{"sdlog", 0.01, 3, ""}
)

var gammaScoresFamily = scoredFamily(
	vectorFamily{scores: "gamma", parameters: []parameter{shapeParameter}, tests: shapeTests},
	func(v []float64) (Scores, error) { return GammaScores(v[0]) })

var lognormalScoresFamily = scoredFamily(
	vectorFamily{scores: "lognormal", parameters: []parameter{sdlogParameter}, falling: sdlogParameter.key, tests: sdlogTests},
	func(v []float64) (Scores, error) { return LognormalScores(v[0]) })

// Scores is the law of the scores of a Scored vector.
type Scores struct {
	name     string
	settings []syntax.Setting
	moment   func(order float64) float64
	// exponent is −log E exp(−rate·S).
	exponent func(rate float64) float64
	inverse  func() *variate.Inverse
	tilted   kernel.Tilted
	// product prepares the sum of counts[k] scores times factors[k], and returns the
	// step that multiplies a directing shape's jumps by it.
	product func(factors, counts []float64) func(directing *levy.Shape) (*levy.Shape, error)
}

func (s Scores) key() string { return fmt.Sprint(s.name, s.settings) }

// GammaScores returns the gamma law of the given shape and rate 1.
func GammaScores(shape float64) (Scores, error) {
	if err := shapeParameter.check(shape); err != nil {
		return Scores{}, err
	}
	return gammaScores(shape), nil
}

func gammaScores(a float64) Scores {
	return Scores{
		name: "gamma", settings: []syntax.Setting{shapeParameter.setting(a)},
		moment:   func(order float64) float64 { return risingPower(a, order) },
		exponent: func(rate float64) float64 { return a * math.Log1p(rate) },
		inverse:  sync.OnceValue(func() *variate.Inverse { return variate.NewGamma(a) }),
		tilted:   tiltedGammaScore{a},
		product: func(factors, counts []float64) func(*levy.Shape) (*levy.Shape, error) {
			sum := gammaLaw(a * counts[0]).Scaled(factors[0])
			for k := 1; k < len(factors); k++ {
				sum = sum.Plus(gammaLaw(a * counts[k]).Scaled(factors[k]))
			}
			return smoothProduct(sum)
		},
	}
}

// shapeTests follows a shape parameter of gamma or beta scores, where that depends on the location.
func shapeTests(shape location.Parameter, dim int, directing Measure) []location.TestFunction {
	return shape.GammaTests(dim, directing, 1)
}

func gammaLaw(a float64) mixture.Law {
	peak, logMean := special.LogGammaPeak(a), math.Log(a)
	return mixture.Law{
		Log:     func(z float64) float64 { return peak + a*(z-logMean-math.Expm1(z-logMean)) },
		LogMean: logMean, Variation: 1 / a, Error: 1e-15 * math.Sqrt(a),
	}
}

// LognormalScores returns the law of exp(sdlog·Z), for a standard normal Z.
func LognormalScores(sdlog float64) (Scores, error) {
	if err := sdlogParameter.check(sdlog); err != nil {
		return Scores{}, err
	}
	normal := func(z float64) float64 { return -z*z/2 - math.Log(2*math.Pi)/2 }
	law := mixture.Law{
		Log:     func(z float64) float64 { return normal(z/sdlog) - math.Log(sdlog) },
		LogMean: sdlog * sdlog / 2, Variation: math.Expm1(sdlog * sdlog),
	}
	logScore := func(z float64) float64 { return sdlog * z }
	return Scores{
		name: "lognormal", settings: []syntax.Setting{sdlogParameter.setting(sdlog)},
		moment:   func(order float64) float64 { return math.Exp(order * order * law.LogMean) },
		exponent: tabulatedExponent(normal, logScore, law.LogMean),
		inverse:  sync.OnceValue(func() *variate.Inverse { return variate.NewInverse(cumul.Density{Log: normal}, logScore, 1) }),
		tilted: tiltedScore(&levy.Shape{Density: cumul.Density{Log: law.Log}}, 0, law.LogMean, func(random *rand.Rand) float64 {
			return logScore(random.NormFloat64())
		}),
		product: func(factors, counts []float64) func(*levy.Shape) (*levy.Shape, error) {
			return smoothProduct(weightedSum(factors, counts, law.Scaled, mixture.Law.Plus))
		},
	}, nil
}

// sdlogTests follows the moments of lognormal scores that lie within float64.
func sdlogTests(sdlog location.Parameter, dim int, _ Measure) []location.TestFunction {
	const largestExponent = 600
	tests := sdlog.RangeTests()
	highest, slack := location.HighestMoment(dim)
	for order := min(highest, math.Sqrt(2*largestExponent)/sdlog.Largest()); order > 2; order /= 2 {
		moment := func(value float64) float64 { return math.Exp(order * order * value * value / 2) }
		tests = append(tests, location.TestFunction{At: moment, Slack: slack * order * order})
	}
	return tests
}

// smoothProduct multiplies a directing shape's jumps by a variable with a smooth density.
func smoothProduct(sum mixture.Law) func(directing *levy.Shape) (*levy.Shape, error) {
	return func(directing *levy.Shape) (*levy.Shape, error) {
		logDensity := directing.Mixture(sum.LogMean, func(logSize, logX float64) float64 { return sum.Log(logX - logSize) })
		return levy.Fitted(logDensity, directing.LogSize(directing.Centre())+sum.LogMean, directing.Density.Noise+sum.Error)
	}
}

// tabulatedExponent returns −log E exp(−rate·S) where log S is logScore(y), and y has
// the given log-density. It fits log(1 − E exp(−rate·S)), which is straight at both ends.
func tabulatedExponent(logDensity, logScore func(y float64) float64, logMean float64) func(rate float64) float64 {
	curve := sync.OnceValue(func() *mixture.Curve {
		return mixture.Fit(func(logRate float64) float64 {
			return mixture.LogIntegral(func(y float64) float64 {
				logProduct := logRate + logScore(y)
				if logProduct < -40 {
					return logDensity(y) + logProduct
				}
				return logDensity(y) + math.Log(-math.Expm1(-math.Exp(logProduct)))
			}, 0, -logRate)
		}, -logMean, 1, mixture.Tolerance/10)
	})
	return func(rate float64) float64 { return -math.Log1p(-math.Exp(min(curve().At(special.Log(rate)), 0))) }
}
