package crv

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/mixture"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/variate"
)

var (
	betaScoreA = parameter{"a", 0.01, 1e4, ""}
	betaScoreB = parameter{"b", 0.01, 1e4, ""}
)

var betaScoresFamily = scoredFamily(
	vectorFamily{scores: "beta", parameters: []parameter{betaScoreA, betaScoreB}, falling: betaScoreB.key, tests: shapeTests},
	func(v []float64) (Scores, error) { return BetaScores(v[0], v[1]) })

// BetaScores returns the beta law with density proportional to s^(a−1) (1−s)^(b−1).
func BetaScores(a, b float64) (Scores, error) {
	if err := cmp.Or(betaScoreA.check(a), betaScoreB.check(b)); err != nil {
		return Scores{}, err
	}
	l := newBetaLaw(a, b)
	return Scores{
		name: "beta", settings: []syntax.Setting{betaScoreA.setting(a), betaScoreB.setting(b)},
		moment:   func(order float64) float64 { return risingPower(a, order) / risingPower(a+b, order) },
		exponent: tabulatedExponent(l.Density.Log, l.LogSize, l.logMean),
		inverse:  sync.OnceValue(func() *variate.Inverse { return variate.NewInverse(l.Density, l.LogSize, a) }),
		tilted: tiltedScore(l.Shape, l.mode, l.logMean, func(random *rand.Rand) float64 {
			return l.LogSize(variate.LogGamma(a, random) - variate.LogGamma(b, random))
		}),
		product: func(factors, counts []float64) func(*levy.Shape) (*levy.Shape, error) {
			if len(factors) == 1 && counts[0] == 1 {
				return l.product
			}
			return func(directing *levy.Shape) (*levy.Shape, error) { return l.sumProduct(directing, factors, counts) }
		},
	}, nil
}

// A betaLaw is a bounded shape of total mass 1.
type betaLaw struct {
	*levy.Shape
	logMean float64
	// The peak of the density of logit S, and about how wide it is.
	mode, width float64
}

func newBetaLaw(a, b float64) betaLaw {
	mode, mean := math.Log(a/b), a/(a+b)
	peak := special.LogGammaPeak(a) + special.LogGammaPeak(b) - special.LogGammaPeak(a+b)
	density := cumul.Density{Noise: 1e-15 * math.Sqrt(a+b), Floor: 1e-40, Log: func(y float64) float64 {
		// Measured from the mode, so that large a and b do not cancel.
		if step := y - mode; math.Abs(step) < 30 {
			return peak - a*math.Log1p(b/(a+b)*math.Expm1(-step)) - b*math.Log1p(mean*math.Expm1(step))
		}
		return peak - a*(special.Softplus(-y)-special.Softplus(-mode)) - b*(special.Softplus(y)-special.Softplus(mode))
	}}
	return betaLaw{(&levy.Shape{Bounded: true, Density: density}).Tabulated(), math.Log(mean), mode, math.Sqrt(1/a + 1/b)}
}

// product multiplies a directing shape's jumps by one score.
func (l betaLaw) product(directing *levy.Shape) (*levy.Shape, error) {
	centre, noise := directing.LogSize(directing.Centre()), directing.Density.Noise+l.Density.Noise
	if !directing.Bounded { // the directing density is the smooth one of the two
		givenScore := func(logScore, logX float64) float64 { return directing.Density.Log(logX - logScore) }
		return levy.Fitted(l.Mixture(centre, givenScore), centre+l.logMean, noise)
	}
	// Both end at 1, and so does the product, whose depth −log x is the sum of theirs.
	var steps []float64 // the log-depths of the directing density's steps and narrow peaks
	for pair := range slices.Chunk(directing.Steps(), 2) {
		steps = append(steps, logDepthAt((pair[0]+pair[1])/2))
	}
	for _, y := range directing.Peaks {
		steps = append(steps, logDepthAt(y))
	}
	ofScore, ofDirecting := logDepthDensity(l.Shape), logDepthDensity(directing)
	product, err := levy.Fitted(func(y float64) float64 {
		logDepth := logDepthAt(y)
		far := max(logDepth, 0)
		marks := append(mixture.StepMarks(logDepth, steps), 0, far, -far)
		return mixture.LogSumDensity(ofScore, ofDirecting, logDepth, marks...) - logDepthSlope(logDepth)
	}, centre+l.logMean, noise)
	if err == nil {
		product.Bounded = true
	}
	return product, err
}

// logDepthAt is log(−log x) at the coordinate y of a bounded shape.
func logDepthAt(y float64) float64 {
	if y >= 36 { // e^−y is lost in the rounding of 1
		return -y
	}
	return math.Log(special.Softplus(-y))
}

// logDepthSlope is log |dy / d log depth|, for the coordinate y of a bounded shape.
func logDepthSlope(logDepth float64) float64 {
	if logDepth < -36 {
		return 0
	}
	return logDepth - math.Log(-math.Expm1(-math.Exp(logDepth)))
}

// logDepthDensity returns the log-density of log(−log x) under a bounded shape.
func logDepthDensity(s *levy.Shape) func(logDepth float64) float64 {
	return func(logDepth float64) float64 {
		slope := logDepthSlope(logDepth)
		return s.Density.Log(slope-logDepth-math.Exp(logDepth)) + slope
	}
}

// sumProduct multiplies a directing shape's jumps by a sum of scores. A Gauss rule
// for the sum converges fast on a smooth directing density. If that has an end or a
// step, the sum is smoothed instead, for about four digits.
func (l betaLaw) sumProduct(directing *levy.Shape, factors, counts []float64) (*levy.Shape, error) {
	sum := func(g mixture.Resolution) mixture.Atoms {
		return weightedSum(factors, counts, g.Reduce(l.atoms(g.Width)).Scaled, g.Plus)
	}
	centre := directing.Centre() + l.logMean + math.Log(floats.Dot(factors, counts))
	var coarser func(float64) float64
	for width := 1.0; width > 0.1 && !directing.Bounded; width /= 1.5 {
		finer := sum(mixture.Resolution{Nodes: 8, Width: width}).Product(directing.Density.Log)
		if coarser != nil {
			if miss := relativeGap(coarser, finer, centre); miss < 1e-12 {
				return levy.Fitted(finer, centre, directing.Density.Noise+l.Density.Noise+miss)
			}
		}
		coarser = finer
	}
	fine := mixture.Resolution{Nodes: 4, Width: 0.025}
	return smoothProduct(fine.Smoothed(sum(fine)))(directing)
}

// relativeGap compares two log-densities of log x on the sizes that make up the variance.
func relativeGap(a, b func(float64) float64, centre float64) float64 {
	var gap, size float64
	for y := -8.0; y < 12; y += 0.19 {
		first, second := math.Exp(a(centre+y)+2*y), math.Exp(b(centre+y)+2*y)
		gap, size = gap+math.Abs(first-second), size+second
	}
	return gap / size
}

// atoms returns a quadrature rule for the law that resolves the given width in log S.
func (l betaLaw) atoms(width float64) mixture.Atoms {
	const logitLimit = 45.0 // past ±logitLimit in logit, a score is as good as 0 or 1
	atoms := mixture.Atoms{
		{Value: l.Size(-logitLimit), Chance: l.Density.Below().At(-logitLimit)},
		{Value: 1, Chance: l.Tail().At(logitLimit)},
	}
	var nodes, weights [12]float64
	step := min(width, l.width/4)
	for from := -logitLimit; from < logitLimit; {
		to := min(from+step*(1+math.Abs(from-l.mode)/4), from+1, logitLimit)
		if max(l.Density.Log(from), l.Density.Log(to)) > -80 {
			quad.Legendre{}.FixedLocations(nodes[:], weights[:], from, to)
			for j, y := range nodes {
				atoms = append(atoms, mixture.Atom{Value: l.Size(y), Chance: weights[j] * math.Exp(l.Density.Log(y))})
			}
		}
		from = to
	}
	return atoms
}
