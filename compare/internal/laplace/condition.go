package laplace

import (
	"math"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

// A condition is a moment condition: a function of one row whose mean is zero under the model.
type condition struct {
	poly *poly
	// For correct draws, truncated and rounded as the allowance allows, the mean is
	// within bias of zero and the root mean square is at most spread.
	bias, spread float64
	// The influence function leaves values well below unclipped as they are, however small the spread.
	unclipped float64
	// Results are reported in this unit.
	unit float64
}

func newCondition(m *moments, p *poly) condition {
	mean, errorBound := m.mean(p)
	norm, rounding := m.norm(p), m.rounding(p)
	return condition{poly: p, bias: math.Abs(mean) + errorBound + rounding, spread: norm + rounding, unit: norm}
}

// A test is a condition's test for a given number of rows. The estimate of the
// condition's mean is the mean of catoni.Flat(gain·value), over gain.
type test struct{ gain, margin float64 }

// test returns a test that fails correct draws with chance at most sideLevel
// on each side. It is not ok if the allowance leaves the condition nothing to see.
func (p condition) test(n int, sideLevel float64) (t test, ok bool) {
	perSpread := catoni.Margin(1, n, sideLevel)
	spread := max(p.spread, p.unclipped*perSpread)
	t = test{gain: perSpread / spread, margin: perSpread*spread + p.bias}
	if !(t.margin/p.unit < math.Inf(1) && t.gain < math.Inf(1)) {
		return test{}, false
	}
	return t, true
}

// lambdaRules set the values of λ, from the bulk of a law down to its smallest
// values. Each λ is the largest at which log E u² is at most logSquare, which
// binds at large masses, and λ times a typical jump is at most perJump, which
// binds at small ones.
var lambdaRules = [...]struct{ logSquare, perJump float64 }{{0.03, 0.3}, {0.2, 2}, {0.8, 16}, {2.5, 256}}

// A gridPoint holds the conditions of one variable at one λ: the orthogonal
// polynomials in u of degrees 1 to degrees. They answer to the variable's
// mean, variance and skewness.
type gridPoint struct {
	moments    moments
	conditions [degrees]condition
}

// A grid holds the conditions of one variable at every λ.
type grid [len(lambdaRules)]gridPoint

// limits holds the largest λ at each point of a grid.
type limits [len(lambdaRules)]float64

// limitsOf returns the limits that a typical jump sets. Where the variance comes from
// rare jumps far above the bulk of the law, as at a low rate, those would keep every
// λ from the bulk. So the later points pass their limit if that doubles their information.
func limitsOf(m crv.Measure) (l limits) {
	// The squared change in E u when the scale is doubled, over log E u².
	information := func(lambda float64) float64 {
		once, twice := m.LaplaceExponent(lambda), m.LaplaceExponent(2*lambda)
		return (twice - once) * (twice - once) / (2*once - twice)
	}
	jump := typicalJump(m)
	for r, rule := range lambdaRules {
		l[r] = rule.perJump / jump
		if r < len(lambdaRules)/2 || jump == 0 || 2*m.LaplaceExponent(l[r])-m.LaplaceExponent(2*l[r]) >= rule.logSquare {
			continue
		}
		free := solveLambda(m.LaplaceExponent, rule.logSquare, math.Inf(1))
		if information(free) > 2*information(l[r]) {
			l[r] = free
		}
	}
	return l
}

// newGrid builds the conditions of a variable with the given Laplace exponent.
func newGrid(exponent func(float64) float64, most limits, allowance Allowance) *grid {
	var l grid
	for r, rule := range lambdaRules {
		lambda := solveLambda(exponent, rule.logSquare, most[r])
		m := &l[r].moments
		for k := 1; k < len(m.exponent); k++ {
			m.exponent[k][0] = exponent(float64(k) * lambda)
		}
		m.u = variable{lambda: lambda, shift: m.exponent[1][0], Allowance: allowance}
		var earlier []*poly
		for k := range degrees {
			// The sign makes each condition grow with the variable.
			var power poly
			power[k+1][0] = math.Pow(-1, float64(k+1))
			earlier = append(earlier, m.residual(power, earlier...))
			l[r].conditions[k] = newCondition(m, earlier[k])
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
