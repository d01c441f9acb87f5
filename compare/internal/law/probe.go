package law

import (
	"math"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// A probe is a statistic of one row whose mean is zero under the model.
type probe struct {
	poly *poly
	// For correct draws, truncated and rounded as the slack allows, the mean is
	// within bias of zero and the root mean square is at most spread.
	bias, spread float64
	// A score does not clip values much below reach, however small the spread.
	reach float64
	// Results are reported in this unit.
	unit float64
}

func newProbe(m *moments, p *poly) probe {
	mean, doubt := m.mean(p)
	norm, rounding := m.norm(p), m.rounding(p)
	return probe{poly: p, bias: math.Abs(mean) + doubt + rounding, spread: norm + rounding, unit: norm}
}

// A test is a probe's test for a given number of rows. The estimate of the
// probe's mean is the mean of catoni.Flat(gain·value), over gain.
type test struct{ gain, margin float64 }

// test returns a test that fails correct draws with chance at most sideLevel
// on each side. It is not ok if the slack leaves the probe nothing to see.
func (p probe) test(n int, sideLevel float64) (t test, ok bool) {
	perSpread := catoni.Margin(1, n, sideLevel)
	spread := max(p.spread, p.reach*perSpread)
	t = test{gain: perSpread / spread, margin: perSpread*spread + p.bias}
	if !(t.margin/p.unit < math.Inf(1) && t.gain < math.Inf(1)) {
		return test{}, false
	}
	return t, true
}

// rungs set the values of λ, from the bulk of a law down to its smallest
// values. Each λ is the largest at which log E u² is at most logSquare, which
// binds at large masses, and λ times a typical jump is at most perJump, which
// binds at small ones.
var rungs = [...]struct{ logSquare, perJump float64 }{{0.03, 0.3}, {0.2, 2}, {0.8, 16}, {2.5, 256}}

// A scale holds the probes of one variable at one λ: the orthogonal
// polynomials in u of degrees 1 to degrees. They answer to the variable's
// size, spread and skewness.
type scale struct {
	moments moments
	probes  [degrees]probe
}

// A ladder holds the probes of one variable at every rung.
type ladder [len(rungs)]scale

// limits holds the largest λ of each rung.
type limits [len(rungs)]float64

// limitsOf returns the limits that a typical jump sets. Where the variance comes from
// rare jumps far above the bulk of the law, as at a low rate, those would keep every
// λ from the bulk. So the later rungs pass their limit if that doubles their information.
func limitsOf(m crv.Measure) (l limits) {
	// The squared change in E u when the scale is doubled, over log E u².
	information := func(lambda float64) float64 {
		once, twice := m.LaplaceExponent(lambda), m.LaplaceExponent(2*lambda)
		return (twice - once) * (twice - once) / (2*once - twice)
	}
	jump := typicalJump(m)
	for r, rung := range rungs {
		l[r] = rung.perJump / jump
		if r < len(rungs)/2 || jump == 0 || 2*m.LaplaceExponent(l[r])-m.LaplaceExponent(2*l[r]) >= rung.logSquare {
			continue
		}
		free := solveLambda(m.LaplaceExponent, rung.logSquare, math.Inf(1))
		if information(free) > 2*information(l[r]) {
			l[r] = free
		}
	}
	return l
}

// newLadder builds the probes of a variable with the given Laplace exponent.
func newLadder(exponent func(float64) float64, most limits, slack Slack) *ladder {
	var l ladder
	for r, rung := range rungs {
		lambda := solveLambda(exponent, rung.logSquare, most[r])
		m := &l[r].moments
		for k := 1; k < len(m.exponent); k++ {
			m.exponent[k][0] = exponent(float64(k) * lambda)
		}
		m.u = variable{lambda: lambda, shift: m.exponent[1][0], Slack: slack}
		var earlier []*poly
		for k := range degrees {
			// The sign makes each probe grow with the variable.
			var power poly
			power[k+1][0] = math.Pow(-1, float64(k+1))
			earlier = append(earlier, m.residual(power, earlier...))
			l[r].probes[k] = newProbe(m, earlier[k])
		}
	}
	return &l
}

// solveLambda solves 2ψ(λ) − ψ(2λ) = logSquare roughly, for λ up to most. The
// left side is ∫(1 − exp(−λs))² dν, which rises with λ.
func solveLambda(exponent func(float64) float64, logSquare, most float64) float64 {
	const extreme, tolerance = 650, 0.05 // on the scale of log λ
	excess := func(logLambda float64) float64 {
		lambda := math.Exp(logLambda)
		return math.Log(max(2*exponent(lambda)-exponent(2*lambda), 0) / logSquare)
	}
	at := 0.0
	top := min(math.Log(most), extreme)
	if top < extreme {
		at = top
	}
	value := excess(at)
	for step := math.Copysign(2, -value); ; step *= 1.5 {
		next := max(-extreme, min(at+step, top))
		if next == at || math.IsNaN(next) {
			return math.Exp(next)
		}
		nextValue := excess(next)
		if !(nextValue*value > 0) {
			return math.Exp(roots.Brent(excess, at, next, value, nextValue, tolerance))
		}
		at, value = next, nextValue
	}
}
