package prior

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/roots"
)

// A fit is the standard law nearest to another.
type fit struct {
	// name is what Parse reads as law.
	name string
	law  Law
	// distance is Kolmogorov's: the largest gap between the distribution functions.
	// A monotone map keeps it, so it is the same for the parameter and for the index.
	distance float64
}

// A quantile is a value and the chance of a lower one.
type quantile struct{ x, p float64 }

// A candidate gives a family's parameters from the centre and the spread of log x or,
// on (0, 1), of its log odds. They need only be roughly so: in these two
// coordinates the search has the same scale for every law.
type candidate struct {
	name       string
	parameters func(centre, spread float64) (a, b float64)
}

var (
	onProportions = []candidate{
		{"beta", func(c, s float64) (float64, float64) { return (1 + math.Exp(c)) / s / s, (1 + math.Exp(-c)) / s / s }},
	}
	onScales = []candidate{
		{"gamma", func(c, s float64) (float64, float64) { return 1 / s / s, math.Exp(-c) / s / s }},
		{"invgamma", func(c, s float64) (float64, float64) { return 1 / s / s, math.Exp(c) / s / s }},
		{"lognormal", func(c, s float64) (float64, float64) { return c, s }},
		{"loglogistic", func(c, s float64) (float64, float64) { return 1.6 / s, math.Exp(c) }},
	}
)

// bestFit fits a law to the points, which are in order. It has no name if no
// family has a member that comes near them.
func bestFit(points []quantile, axis axis) fit {
	best := fit{distance: math.Inf(1)}
	if len(points) < 10 {
		return best
	}
	candidates := onScales
	if axis.proportion {
		candidates = onProportions
	}
	low, middle, high := points[len(points)/3], points[len(points)/2], points[2*len(points)/3]
	const quartileRange = 1.35 // of the normal law: the outer thirds of a Chebyshev grid end at the quartiles
	centre, spread := axis.position(middle.x), math.Abs(axis.position(high.x)-axis.position(low.x))/quartileRange
	for _, c := range candidates {
		if f := c.fit(points, centre, spread); f.distance < best.distance {
			best = f
		}
	}
	return best
}

// fit searches the spread. For each, the best centre makes the family's
// distribution function err as far above as below.
func (c candidate) fit(points []quantile, centre, spread float64) fit {
	family, _ := find(c.name)
	const (
		stride         = 5  // the search needs fewer points than the distance
		maxShift       = 50 // of the centre, in spreads
		maxLogWidening = 3  // of the spread, from its first guess
	)
	balance := func(logWidening float64) (a, b, distance float64) {
		roots.Crossing(func(shift float64) float64 {
			a, b = c.parameters(centre+spread*shift, spread*math.Exp(logWidening))
			if !family.holds(a, b) {
				distance = 2 + math.Abs(logWidening) // farther than any law
				return 0
			}
			above, below := gaps(family.law(a, b), points, stride)
			distance = max(above, below)
			return math.Round(1e7 * (below - above)) // no more digits than are of use
		}, 0, -maxShift, maxShift)
		return a, b, distance
	}
	a, b, _ := balance(least(func(logWidening float64) float64 {
		_, _, distance := balance(logWidening)
		return distance
	}, -maxLogWidening, maxLogWidening))

	// The distance is that of the law as printed. A narrow law needs more digits.
	digits := 4 + int(min(max(-math.Log10(spread), 0), 10))
	name := fmt.Sprintf("%s(%.*g,%.*g)", c.name, digits, a, digits, b)
	law, err := Parse(name)
	if err != nil {
		return fit{distance: math.Inf(1)}
	}
	above, below := gaps(law, points, 1)
	return fit{name, law, max(above, below)}
}

// gaps returns how far a distribution function runs above the points, and below them.
func gaps(law Law, points []quantile, stride int) (above, below float64) {
	for i := 0; i < len(points); i += stride {
		gap := law.CDF(points[i].x) - points[i].p
		above, below = max(above, gap), max(below, -gap)
	}
	return above, below
}

// least finds the minimum of a function with one valley, by golden sections.
func least(f func(float64) float64, from, to float64) float64 {
	best := to + (from-to)/math.Phi
	for value := f(best); math.Abs(to-from) > 1e-5; {
		next := from + (to-from)/math.Phi
		if tried := f(next); tried < value {
			from, best, value = best, next, tried
		} else {
			from, to = next, from
		}
	}
	return best
}
