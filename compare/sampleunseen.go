package compare

import (
	"fmt"
	"math"
)

// sampleMiss is the chance of missing an error of the size in Unseen.
const sampleMiss = 0.1

// telling reports whether a pass would rule out gross errors.
func (u Unseen) telling() bool { return u.Scale < 1 && u.Correlation < 0.499 }

func (u Unseen) words() string {
	text := fmt.Sprintf("an error of up to %s%% in a coordinate's scale", sampleRoundUp(100*u.Scale))
	if u.Scale >= 1 {
		text = "even a factor of two in a coordinate's scale"
	}
	if u.Correlation > 0 {
		text += fmt.Sprintf(", or an error of up to %s in a correlation,", sampleRoundUp(u.Correlation))
	}
	return text + " could have gone unseen"
}

// sampleRoundUp writes a positive number to two digits, never below its value.
func sampleRoundUp(x float64) string {
	step := math.Pow(10, math.Floor(math.Log10(x))-1)
	return fmt.Sprintf("%.3g", math.Ceil(x/step-1e-6)*step)
}

func sampleTooFew(r SampleResult) string {
	if r.NeededDraws == 0 {
		return "nothing failed, but the mass is too small or the rounding too coarse for even a billion draws to tell: " + r.Unseen.words()
	}
	return fmt.Sprintf("nothing failed, but there are too few draws to tell: %s; about %d are needed", r.Unseen.words(), r.NeededDraws)
}

// catches reports whether n exact draws with the given moments would fail the
// probe, except with chance sampleMiss. It is the probe's own tail bound,
// applied under the wrong law.
func (a *sampleAudit) catches(p lawProbe, wrong lawMoments, n int) bool {
	test, ok := p.test(n, a.sideLevel)
	wrong.slack.unseen = 0
	gap, doubt := wrong.mean(p.poly)
	norm := wrong.norm(p.poly)
	stray := test.gain*norm*norm/2 - math.Log(sampleMiss)/(float64(n)*test.gain)
	return ok && math.Abs(gap)-doubt-stray > test.margin
}

// sampleSmallestCaught returns nearly the smallest error below 1 that is caught,
// or else 1. It walks upward, since the bound on power is lost again for errors
// so large that they swell the variance.
func sampleSmallestCaught(caught func(size float64) bool) float64 {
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

// unseen returns the errors that n draws would catch.
func (a *sampleAudit) unseen(n int) Unseen {
	var u Unseen
	for _, power := range []float64{1, -1} {
		u.Scale = max(u.Scale, sampleSmallestCaught(func(size float64) bool {
			return a.catchesScale(math.Pow(1+size, power), n)
		}))
	}
	done := map[*lawClass]bool{}
	for _, pair := range a.battery.pairs {
		if done[pair.class] {
			continue
		}
		done[pair.class] = true
		correlation := a.correlation(pair)
		for comonotone, room := range map[bool]float64{true: 1 - correlation, false: correlation} {
			share := sampleSmallestCaught(func(share float64) bool { return a.catchesBlend(pair.class, share, comonotone, n) })
			u.Correlation = max(u.Correlation, share*room)
		}
	}
	return u
}

// catchesScale uses only the probes of size. They are monotone in the
// coordinate, so any larger error is caught too.
func (a *sampleAudit) catchesScale(factor float64, n int) bool {
	marginal := a.model.Marginal()
	for _, scale := range a.battery.marginal {
		wrong := scale.moments
		for k := 1; k <= 2; k++ {
			wrong.exponent[k][0] = marginal.LaplaceExponent(float64(k) * factor * wrong.lambda)
		}
		if a.catches(scale.probes[0], wrong, n) {
			return true
		}
	}
	return false
}

func (a *sampleAudit) catchesBlend(class *lawClass, share float64, comonotone bool, n int) bool {
	for _, joint := range class {
		if a.catches(joint.probe, *joint.moments.blend(share, comonotone), n) {
			return true
		}
	}
	return false
}

// correlation returns the model's correlation of a pair. If the variance is
// infinite, it is that of the jumps s after the map 1 − exp(−λs).
func (a *sampleAudit) correlation(pair lawPair) float64 {
	if sampleHasVariance(a.model) {
		return a.model.Covariance(pair.i, pair.j) / a.model.Marginal().Moment(2)
	}
	m := &pair.class[0].moments
	return (2*m.shift - m.exponent[1][1]) / (2*m.shift - m.exponent[2][0])
}

// neededDraws returns a round number of draws, more than the sample has, at
// which a pass would be telling, or zero if there is none.
func (a *sampleAudit) neededDraws() int64 {
	for decade := 10; decade <= 1e8; decade *= 10 {
		for _, n := range []int{2 * decade, 5 * decade, 10 * decade} {
			if n > a.sample.Len() && a.unseen(n).telling() {
				return int64(n)
			}
		}
	}
	return 0
}
