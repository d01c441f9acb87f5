package law

import (
	"math"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
)

// catches reports whether n exact draws with the given moments would fail the
// probe, except with chance verdict.Miss. It is the probe's own tail bound,
// applied under the wrong law.
func (b *Battery) catches(p probe, wrong moments, n int, sideLevel float64) bool {
	test, ok := p.test(n, sideLevel)
	wrong.slack.Unseen = 0
	gap, doubt := wrong.mean(p.poly)
	norm := wrong.norm(p.poly)
	stray := catoni.Stray(test.gain, norm*norm, n, verdict.Miss)
	return ok && math.Abs(gap)-doubt-stray > test.margin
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
// coordinate, and in the correlation of a pair.
func (b *Battery) Unseen(n int, sideLevel float64) (scaleError, correlationError float64) {
	for _, power := range []float64{1, -1} {
		scaleError = max(scaleError, SmallestCaught(func(size float64) bool {
			return b.catchesScale(math.Pow(1+size, power), n, sideLevel)
		}))
	}
	done := map[*class]bool{}
	for _, pair := range b.Pairs {
		if done[pair.class] {
			continue
		}
		done[pair.class] = true
		correlation := b.Correlation(pair)
		for comonotone, room := range map[bool]float64{true: 1 - correlation, false: correlation} {
			share := SmallestCaught(func(share float64) bool { return b.catchesBlend(pair.class, share, comonotone, n, sideLevel) })
			correlationError = max(correlationError, share*room)
		}
	}
	return scaleError, correlationError
}

// catchesScale uses only the probes of size. They are monotone in the
// coordinate, so any larger error is caught too.
func (b *Battery) catchesScale(factor float64, n int, sideLevel float64) bool {
	marginal := b.model.Marginal()
	for _, scale := range b.marginal {
		wrong := scale.moments
		for k := 1; k <= 2; k++ {
			wrong.exponent[k][0] = marginal.LaplaceExponent(float64(k) * factor * wrong.lambda)
		}
		if b.catches(scale.probes[0], wrong, n, sideLevel) {
			return true
		}
	}
	return false
}

func (b *Battery) catchesBlend(class *class, share float64, comonotone bool, n int, sideLevel float64) bool {
	for _, joint := range class {
		if b.catches(joint.probe, *joint.moments.blend(share, comonotone), n, sideLevel) {
			return true
		}
	}
	return false
}

// Correlation returns the model's correlation of a pair. If the variance is
// infinite, it is that of the jumps s after the map 1 − exp(−λs).
func (b *Battery) Correlation(pair Pair) float64 {
	if HasVariance(b.model) {
		return b.model.Covariance(pair.I, pair.J) / b.model.Marginal().Moment(2)
	}
	m := &pair.class[0].moments
	return (2*m.shift - m.exponent[1][1]) / (2*m.shift - m.exponent[2][0])
}

// HasVariance reports whether the model's coordinates have a finite variance.
func HasVariance(model crv.Model) bool { return model.Marginal().Moment(2) < math.Inf(1) }
