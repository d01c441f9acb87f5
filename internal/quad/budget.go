package quad

import (
	"math"

	"gonum.org/v1/gonum/floats"
	gonum "gonum.org/v1/gonum/integrate/quad"
)

// A Budget limits the calls of an integrand that is costly, and may be noisy.
type Budget struct {
	// Nodes is the size of each interval's Gauss rule, and Splits how often the worst may be halved.
	Nodes, Splits int
	// Many intervals get smaller rules, of 5 nodes at least, which have about Shared nodes in all.
	Shared int
	// Halving stops once the error is below RelTol·|value| or AbsTol.
	RelTol, AbsTol float64
	// Spent, if set, stops the halving once it reports true.
	Spent func() bool
}

// Calls returns how often Integrate calls f on so many intervals, if it halves none.
func (b Budget) Calls(intervals int) int {
	const nearEnds = 2
	return intervals * (b.ruleSize(intervals) + nearEnds)
}

func (b Budget) ruleSize(intervals int) int {
	const fewestNodes = 5
	return min(b.Nodes, max(fewestNodes, b.Shared/max(1, intervals)))
}

// Integrate integrates f over some intervals. The error is that of fitting f by a
// polynomial, which is far above that of the Gauss rule where f is smooth, and about
// the standard error where it is noise. It is widened if RelTol was not met.
func (b Budget) Integrate(f func(float64) float64, intervals [][2]float64) (value, absErr float64) {
	const unsettled, rounding = 4, 1e-14
	nodes, weights := Legendre(b.ruleSize(len(intervals)))
	var panels []panel
	for _, ends := range intervals {
		panels = append(panels, fit(f, ends[0], ends[1], nodes, weights))
	}
	for splits := 0; ; splits++ {
		worst := 0
		value, absErr = 0, 0
		for i, p := range panels {
			value, absErr = value+p.value, absErr+p.err
			if p.err > panels[worst].err {
				worst = i
			}
		}
		if !(absErr > b.RelTol*math.Abs(value)) {
			return value, absErr + rounding*math.Abs(value)
		}
		if splits == b.Splits || absErr <= b.AbsTol || b.Spent != nil && b.Spent() {
			return value, unsettled * absErr
		}
		p := panels[worst]
		middle := p.from + (p.to-p.from)/2
		panels[worst] = fit(f, p.from, middle, nodes, weights)
		panels = append(panels, fit(f, middle, p.to, nodes, weights))
	}
}

// Legendre returns the Gauss rule with n nodes on (−1, 1).
func Legendre(n int) (nodes, weights []float64) {
	nodes, weights = make([]float64, n), make([]float64, n)
	gonum.Legendre{}.FixedLocations(nodes, weights, -1, 1)
	return nodes, weights
}

// fit expands f in Legendre polynomials. The error comes from the last three
// coefficients, since one or two may vanish by symmetry or by chance.
func fit(f func(float64) float64, from, to float64, nodes, weights []float64) panel {
	half := (to - from) / 2
	coefficients := make([]float64, len(nodes))
	for j, u := range nodes {
		term := half * weights[j] * f(from+half+half*u)
		floats.AddScaled(coefficients, term, orthonormal(len(nodes), u))
	}
	absErr := floats.Norm(coefficients[len(nodes)-3:], 2)
	// A kink beyond the outermost nodes shows only in a further call near each end.
	const nearEnd = 0.9999
	for _, u := range []float64{-nearEnd, nearEnd} {
		miss := 2*half*f(from+half+half*u) - floats.Dot(coefficients, orthonormal(len(nodes), u))
		absErr += math.Abs(miss) * (1 - floats.Max(nodes)) / 2
	}
	return panel{from, to, coefficients[0], absErr}
}

// orthonormal returns the first n Legendre polynomials at u, each with a mean square of 1.
func orthonormal(n int, u float64) []float64 {
	values := make([]float64, n)
	before, legendre := 0.0, 1.0
	for i := range values {
		k := float64(i)
		values[i] = legendre * math.Sqrt(2*k+1)
		before, legendre = legendre, ((2*k+1)*u*legendre-k*before)/(k+1)
	}
	return values
}
