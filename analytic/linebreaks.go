package analytic

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// corners returns the values of log t at which an inverse tail is not smooth: the total of a
// finite measure, and the kinks of its tail. Beside them it can fall too steeply for any node
// to see, so the times at which it passes some sizes nearer and nearer to them count too.
func corners(m crv.Measure) (logTails []float64) {
	add := func(size float64) { logTails = append(logTails, math.Log(m.Tail(size))) }
	if total := m.Activity(); !math.IsInf(total, 1) {
		add(0)
		median := m.InverseTail(total / 2)
		for _, offset := range logOffsets {
			add(median * math.Exp(-offset))
		}
	}
	kinks := m.Kinks()
	// Among many kinks, close ones share their smaller sizes, and only a steep one gets sizes beside it.
	const fewKinks, wideOffset = 8, 2
	few := len(kinks) <= fewKinks
	leader := 0.0 // the last kink that got smaller sizes of its own
	for _, kink := range kinks {
		add(kink)
		if few || kink > 2*leader {
			for _, offset := range logOffsets {
				add(kink / (1 + math.Exp(offset)))
			}
			leader = kink
		}
		for _, offset := range logOffsets {
			below := kink / (1 + math.Exp(-offset))
			if few || (offset > wideOffset || kink == leader) && heavierBelow(m, kink, below) {
				add(below)
			}
		}
	}
	return logTails
}

// logOffsets say how near to a corner those sizes lie, in logarithm, down to the rounding of float64.
var logOffsets = [...]float64{0.5, 1, 2, 3, 5, 8, 12, 18, 26, 36}

// heavierBelow reports whether the mass from a size up to a kink is over twice that as far above it.
func heavierBelow(m crv.Measure, kink, size float64) bool {
	const tailRounding = 1e-14
	atKink := m.Tail(kink)
	below, above := m.Tail(size)-atKink, atKink-m.Tail(kink+(kink-size))
	return below > 2*above+tailRounding*atKink
}

// crossings returns the values of log t at which the two inverse tails cross,
// if the integrand has a kink there.
func (l *lineIntegral) crossings(knots []knot) (crossings []float64) {
	if l.smooth() {
		return nil
	}
	logRatio := func(v float64) float64 { return l.at(v).logRatio() }
	for i, right := range knots[1:] {
		left := knots[i]
		// Tails that agree to rounding cross at random, and harmlessly.
		if left.logRatio()*right.logRatio() <= 0 && left.relativeGap()+right.relativeGap() > 1e-11 && l.logDepth(left, right) < negligible {
			// The root is NaN only where both tails have ended, and then no break.
			crossings = append(crossings, roots.Brent(logRatio, left.v, right.v, left.logRatio(), right.logRatio(), 1e-13))
		}
	}
	return crossings
}
