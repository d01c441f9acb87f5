package weights

import (
	"context"
	"math"
	"slices"

	gonumquad "gonum.org/v1/gonum/integrate/quad"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// A node is a point of the quadrature in log u.
type node struct {
	logU, weight float64
	// exponent is ψ(u), and slope its derivative in log u, on the whole space.
	exponent, slope float64
}

// A rule integrates against exp(−ψ(u)) in log u, at the mass of the model or near it.
type rule struct {
	nodes []node
	// mass is the law of a random mass, over which integrals are averaged.
	mass series.Factor
	// err bounds the error of an integral whose value is at most 1.
	err float64
}

// tilted returns gₖ(u) = ∫ (us)ᵏ e^(−us) dν, or ψ(u) for k = 0. It integrates by
// parts against the tail, in t = us, so that u may be far beyond float64.
func tilted(m crv.Measure, k int, logU float64) float64 {
	const lowest, highest = -30.0, 4.5 // of log t
	breaks := []float64{lowest, -15, -7, -3, 0, 2, highest}
	for _, kink := range m.Kinks() {
		if at := logU + math.Log(kink); at > lowest && at < highest {
			breaks = append(breaks, at)
		}
	}
	slices.Sort(breaks)
	power := float64(max(k, 1))
	// Below the lowest t, the integrand is t to that power.
	head := math.Exp(power*lowest) * m.TailAtLog(lowest-logU)
	if k <= 2 {
		head += math.Exp(power*logU + m.LogMomentBelow(max(k, 1), lowest-logU))
	}
	value, _ := quad.Adaptive(func(logT float64) float64 {
		t, slope := math.Exp(logT), 1.0
		if k > 0 {
			slope = power - t
		}
		return m.TailAtLog(logT-logU) * math.Exp(power*logT-t) * slope
	}, breaks, 1e-9, 1e-13*max(1e-3, m.TailAtLog(-logU)))
	return head + value
}

// largestExponent keeps the fourth power of a cumulant, which is of the order of ψ, within float64.
const largestExponent = 1e60

// newRule lays panels over which ψ about doubles, or grows by 3. It is not ok if
// ψ grows too slowly to be followed, as a logarithm of a logarithm does.
func newRule(ctx context.Context, whole crv.Measure, mass series.Factor) (r rule, ok bool) {
	const order, first, farthest = 10, 1e-10, 1e5
	last := 100.0
	if mass.Random() { // the exponent of the mixture grows only as log ψ, so it stops where float64 sees no more
		last = 36
	}
	activity := mass.Exponent(whole.Activity())
	r.mass = mass
	pastFirst := func(logU float64) float64 { return math.Log(whole.LaplaceExponent(math.Exp(logU)) / first) }
	logU := roots.Crossing(pastFirst, -20, -700, 700)
	var places, weights [order]float64
	end := node{exponent: first, slope: first}
	for step := 0.5; end.exponent < last && end.exponent < activity*(1-first); logU += step {
		if logU > farthest || ctx.Err() != nil {
			return rule{}, false
		}
		step = min(2*step, min(end.exponent, 3)/max(end.slope, 1e-300))
		gonumquad.Legendre{}.FixedLocations(places[:], weights[:], logU, logU+step)
		for k, at := range places {
			n := node{logU: at, weight: weights[k], exponent: tilted(whole, 0, at), slope: tilted(whole, 1, at)}
			r.nodes = append(r.nodes, n)
			if exponent := mass.Exponent(n.exponent); !(exponent <= end.exponent) {
				end = node{exponent: exponent, slope: n.slope * math.Exp(mass.Given(0, n.exponent).LogMoment(1))}
			}
		}
	}
	if !(end.exponent < mass.Exponent(largestExponent)) && mass.Random() {
		return rule{}, false
	}
	// The weight of the whole space is 1, which shows the error.
	r.err = 1e-9 + 10*whole.Accuracy() + 10*math.Abs(r.total(1)/-math.Expm1(-activity)-1)
	return r, r.err < 1e-5
}

// tilt returns E fᵏ·exp(−f·ψ) at a node, where f is the mass over its mean, times a factor.
func (r rule) tilt(n node, k int, factor float64) float64 {
	logTilt, _ := r.mass.Tilted(k, factor*n.exponent)
	return math.Exp(logTilt + float64(k)*math.Log(factor))
}

// total returns the chance that a draw has a jump, with the mass multiplied by a factor.
func (r rule) total(factor float64) (sum float64) {
	for _, n := range r.nodes {
		sum += n.weight * n.slope * r.tilt(n, 1, factor)
	}
	return sum
}

// tabulate returns g₁ to g₄ of a measure at each node.
func (r rule) tabulate(m crv.Measure) [][4]float64 {
	table := make([][4]float64, len(r.nodes))
	for i, n := range r.nodes {
		for k := range table[i] {
			table[i][k] = tilted(m, k+1, n.logU)
		}
	}
	return table
}

// moments are those of a weight w, and of the sum Q of the atoms' squared weights.
type moments struct {
	weight  [5]float64 // E wᵏ
	squares [3]float64 // E Qᵏ
}

// moments integrates a table, with the mass multiplied by a factor.
func (r rule) moments(table [][4]float64, factor float64) moments {
	m, total := moments{weight: [5]float64{1}, squares: [3]float64{1}}, r.total(factor)
	for i, n := range r.nodes {
		var t [5]float64 // for a product of so many cumulants
		for k := 1; k < len(t); k++ {
			t[k] = n.weight * r.tilt(n, k, factor) / total
		}
		g1, g2, g3, g4 := table[i][0], table[i][1], table[i][2], table[i][3]
		m.weight[1] += t[1] * g1
		m.weight[2] += t[1]*g2 + t[2]*g1*g1
		m.weight[3] += (t[1]*g3 + 3*t[2]*g2*g1 + t[3]*g1*g1*g1) / 2
		m.weight[4] += (t[1]*g4 + t[2]*(4*g3*g1+3*g2*g2) + 6*t[3]*g2*g1*g1 + t[4]*g1*g1*g1*g1) / 6
		m.squares[1] += t[1] * g2
		m.squares[2] += (t[1]*g4 + t[2]*g2*g2) / 6
	}
	return m
}
