package laplace

import (
	"math"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/internal/verdict"
)

// catches reports whether n exact draws with the given moments would fail the
// condition, except with chance verdict.Miss. It is the condition's own tail bound,
// applied under the wrong law.
func catches(p condition, wrong moments, n int, sideLevel float64) bool {
	test, ok := p.test(n, sideLevel)
	wrong.u.Cut, wrong.v.Cut = 0, 0
	gap, errorBound := wrong.mean(p.poly)
	norm := wrong.norm(p.poly)
	deviation := catoni.Deviation(test.gain, norm*norm, n, verdict.Miss)
	return ok && math.Abs(gap)-errorBound-deviation > test.margin
}

// SmallestCaught returns nearly the smallest error below 1 that is caught,
// or else 1. It walks upward, since the bound on power is lost again for errors
// so large that they swell the variance.
func SmallestCaught(caught func(size float64) bool) float64 {
	const least, stride = 1e-6, 1.25
	missed, size := least, least
	for !caught(size) {
		if size == 1 {
			return 1
		}
		missed, size = size, min(size*stride, 1)
	}
	for range 5 {
		if middle := (missed + size) / 2; caught(middle) {
			size = middle
		} else {
			missed = middle
		}
	}
	return size
}

// Unseen returns the errors that n draws would catch: in the scale of a
// column, and in the correlation of a pair.
func (b *Battery) Unseen(n int, sideLevel float64) (scaleError, correlationError float64) {
	// worsen raises an error to the smallest share of room that is caught.
	worsen := func(worst *float64, room float64, caught func(share float64) bool) {
		if *worst < room && !caught(*worst/room) {
			*worst = max(*worst, room*SmallestCaught(caught))
		}
	}
	marginals, classes := map[*marginal]bool{}, map[*class]bool{}
	for _, m := range b.marginals {
		if marginals[m] {
			continue
		}
		marginals[m] = true
		worsen(&scaleError, 1, func(size float64) bool { return m.catchesScale(1+size, n, sideLevel) })
		worsen(&scaleError, 1, func(size float64) bool { return m.catchesScale(1/(1+size), n, sideLevel) })
	}
	for _, pair := range b.Pairs {
		c := pair.class
		if classes[c] {
			continue
		}
		classes[c] = true
		worsen(&correlationError, c.highest-c.correlation, func(share float64) bool {
			return c.catchesMixture(share, true, n, sideLevel)
		})
		worsen(&correlationError, c.correlation, func(share float64) bool {
			return c.catchesMixture(share, false, n, sideLevel)
		})
	}
	return scaleError, correlationError
}

// catchesScale uses only the conditions of degree 1. They are monotone in the
// coordinate, so any larger error is caught too.
func (m *marginal) catchesScale(factor float64, n int, sideLevel float64) bool {
	for _, scale := range m.grid {
		wrong := scale.moments
		for k := 1; k <= 2; k++ {
			wrong.exponent[k][0] = m.exponent(float64(k) * factor * wrong.u.lambda)
		}
		if catches(scale.conditions[0], wrong, n, sideLevel) {
			return true
		}
	}
	return false
}

func (c *class) catchesMixture(share float64, comonotone bool, n int, sideLevel float64) bool {
	for r := range c.joints {
		if j := &c.joints[r]; catches(j.condition, j.mixture(share, comonotone), n, sideLevel) {
			return true
		}
	}
	return false
}

// Correlation returns the model's correlation of the pair, if its variances are finite.
func (p Pair) Correlation() float64 { return p.class.correlation }
