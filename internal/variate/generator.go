package variate

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/vec"
)

// bufferSize is the number of variates of one kind that are made at a time. A uint8 indexes them.
const bufferSize = 256

// A Generator makes gamma variates of any shapes in a few nanoseconds each, from buffers that
// vector instructions fill. It is not safe for concurrent use. Seed it before use.
type Generator struct {
	// Rand draws from the seed's source itself, for all other laws.
	*rand.Rand

	lanes vec.Random
	// The buffers are used from the end, and so many of their values are left.
	normals, uniforms, exponentials, singles [bufferSize]float64
	pairsLeft, exponentialsLeft, singlesLeft int
	// These list the shapes that need a further step.
	smallPlaces, doubtfulPlaces [bufferSize]int
	smallShapes, doubtfulShapes [bufferSize]float64
}

// tableError is the absolute error of a tabulated normal or exponential variate.
func tableError(float64) float64 { return 1e-13 }

var normalQuantiles = sync.OnceValue(func() *vec.Table {
	return lookup.Quantiles(func(end float64) float64 {
		return math.Copysign(mathext.NormalQuantile(math.Abs(end)), -end)
	}, tableError)
})

var exponentialQuantiles = sync.OnceValue(func() *vec.Table {
	return lookup.Quantiles(func(end float64) float64 {
		if end < 0 {
			return -math.Log(-end)
		}
		return -math.Log1p(-end)
	}, tableError)
})

// Exponentials sets values to the standard exponential quantiles at the uniforms, which they must not overlap.
func Exponentials(values, uniforms []float64) { exponentialQuantiles().Map(values, uniforms) }

// Seed makes all further variates depend on the source alone.
func (g *Generator) Seed(source rand.Source) {
	g.Rand, g.pairsLeft, g.exponentialsLeft, g.singlesLeft = rand.New(source), 0, 0, 0
	g.lanes.Seed(source)
}

func (g *Generator) fill(buffer *[bufferSize]float64, quantiles *vec.Table) {
	var uniforms [bufferSize]float64
	g.lanes.Uniforms(uniforms[:])
	quantiles.Map(buffer[:], uniforms[:])
}

// Uniform draws from the open interval (0, 1).
func (g *Generator) Uniform() float64 {
	if g.singlesLeft == 0 {
		g.fillSingles()
	}
	g.singlesLeft--
	return g.singles[g.singlesLeft]
}

func (g *Generator) fillSingles() {
	g.lanes.Uniforms(g.singles[:])
	g.singlesLeft = bufferSize
}

// Gammas replaces each shape ≥ 0 by a gamma variate of that shape and rate 1. The method is that
// of Gamma. A variate of a small shape can underflow: see LogGamma.
func (g *Generator) Gammas(shapes []float64) {
	for len(shapes) > 0 {
		if g.pairsLeft == 0 {
			g.fill(&g.normals, normalQuantiles())
			g.lanes.Uniforms(g.uniforms[:])
			g.pairsLeft = bufferSize
		}
		count := min(len(shapes), g.pairsLeft)
		g.pairsLeft -= count
		small := g.raise(shapes[:count])
		g.atLeastOne(shapes[:count], g.normals[g.pairsLeft:], g.uniforms[g.pairsLeft:])
		if small > 0 {
			g.lower(shapes, small)
		}
		shapes = shapes[count:]
	}
}

// raise adds 1 to each shape below 1, and lists those. It takes no branch, which might be a coin toss.
func (g *Generator) raise(shapes []float64) (small int) {
	for k, shape := range shapes {
		below := int(math.Float64bits(shape-1) >> 63)
		g.smallPlaces[uint8(small)], g.smallShapes[uint8(small)] = k, shape
		shapes[k], small = shape+float64(below), small+below
	}
	return small
}

// atLeastOne is Gammas for shapes ≥ 1. The doubtful candidates wait, so that the main loop has no call.
func (g *Generator) atLeastOne(shapes, normals, uniforms []float64) {
	normals, uniforms = normals[:len(shapes)], uniforms[:len(shapes)]
	doubtful := 0
	for k, shape := range shapes {
		value, slack := proposeGamma(shape, normals[k], uniforms[k])
		g.doubtfulPlaces[uint8(doubtful)], g.doubtfulShapes[uint8(doubtful)] = k, shape
		shapes[k], doubtful = value, doubtful+int(math.Float64bits(slack)>>63)
	}
	for j, k := range g.doubtfulPlaces[:doubtful] {
		if shape := g.doubtfulShapes[j]; !acceptGamma(shape, normals[k], uniforms[k]) {
			shapes[k] = Gamma(shape, 0, g.Rand)
		}
	}
}

// lower multiplies the variate of each raised shape by U^(1/shape), for a uniform U.
func (g *Generator) lower(values []float64, small int) {
	roots := g.smallShapes[:small]
	for j, exponential := range g.takeExponentials(small) {
		roots[j] = -exponential / roots[j]
	}
	vec.Exps(roots, roots)
	for j, root := range roots {
		values[g.smallPlaces[j]] *= root
	}
}

// proposeGamma returns the candidate of Marsaglia and Tsang for a shape ≥ 1, and a slack that is
// negative unless a squeeze accepts it. The logarithm of its chance is 3d times the terms of
// log(1 + t) from the fourth power on, which is at least −3d·t⁴/(4·min(1, 1 + t)).
func proposeGamma(shape, normal, uniform float64) (value, slack float64) {
	d := shape - 1.0/3
	t := normal / math.Sqrt(9*d)
	root, product := 1+t, normal*t
	return d * root * root * root, 6*uniform*(1+root-math.Abs(t)) - product*product
}

// acceptGamma is the exact test of proposeGamma's candidate.
func acceptGamma(shape, normal, uniform float64) bool {
	d := shape - 1.0/3
	t := normal / math.Sqrt(9*d)
	return t > -1 && math.Log(1-uniform) < 3*d*(math.Log1p(t)-t*(1-t*(0.5-t/3)))
}
