package share

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/poly"
)

// A panel holds B(t, λ) over an interval of y = log t, for two values of λ.
type panel = poly.Panel[interpolant]

// An interpolant holds −∂B/∂u, where u runs across the panel from −1 to 1.
type interpolant struct {
	density [2][nodes]float64 // polynomials in u
	err     [2]float64        // their estimated errors
	later   [2]float64        // B at the panel's end
}

const nodes = 12

// floor is a value of B too small to matter.
const floor = 1e-6 * Least

var grid = poly.NewGrid(nodes)

func (p *interpolant) at(side int, u float64) (value float64) {
	for k := nodes - 1; k >= 0; k-- {
		value = value*u + p.density[side][k]
	}
	return value
}

// after returns B at u.
func (p *interpolant) after(side int, u float64) float64 {
	var atEnd, atU float64
	for k := nodes - 1; k >= 0; k-- {
		c := p.density[side][k] / float64(k+1)
		atEnd, atU = atEnd+c, (atU+c)*u
	}
	return p.later[side] + max(atEnd-atU, 0)
}

// densityAt returns −∂B/∂y for both values of λ. Before the first panel the integrand is
// taken as constant, and after the last B falls as a power of the time.
func densityAt(p *panel, logTime float64) (below, above float64) {
	perHalf := 2 / p.Width()
	u := min(max((logTime-p.From)*perHalf-1, -1), 1)
	for k := nodes - 1; k >= 0; k-- {
		below, above = below*u+p.Fit.density[0][k], above*u+p.Fit.density[1][k]
	}
	switch {
	case logTime < p.From:
		perHalf *= math.Exp(logTime - p.From)
	case logTime > p.To && p.Fit.later[0] > 0:
		perHalf *= math.Exp((p.To - logTime) * max(below, 0) * perHalf / p.Fit.later[0])
	case logTime > p.To:
		return 0, 0
	}
	return below * perHalf, above * perHalf
}

// firstEdges are halved as needed, so that all values of λ share their meshes.
var firstEdges = []float64{-40, -32, -24, -16, -8, -4, 0, 2, 4, 8, 16, 24, 32, 64, 128, 256, 512}

// LatestLogTime is the end of the panels. No cut may keep more jumps than its exponential.
const LatestLogTime = 500

// meshes hold the jumps that arrive at the nodes of panels. They are safe for concurrent use.
type meshes struct {
	edges   []float64
	jumpsAt func(logTime, from, to float64) []jump
	known   sync.Map // from a poly.Interval to its *mesh
}

// A mesh holds the jumps at a panel's nodes, and then just inside its two ends.
type mesh [nodes + 2][]jump

func (m *meshes) of(in poly.Interval) *mesh {
	known, ok := m.known.Load(in)
	if !ok {
		// An edge may be a step, which rounding must not move into the panel.
		inside := min(1e-9, in.Width()/1000)
		first, last := in.From+inside, in.To-inside
		var jumps mesh
		for j, u := range slices.Concat(grid.Nodes, []float64{-1, 1}) {
			jumps[j] = m.jumpsAt(min(max(in.Point(u), first), last), first, last)
		}
		known, _ = m.known.LoadOrStore(in, &jumps)
	}
	return known.(*mesh)
}

// integrate returns the panels of B, and its value at the time 0. There is one integrand
// for each of a node's jumps. Panels are accepted from late times to early ones, each with
// an error that is small beside B at its end, so that a small B keeps its digits.
func (m *meshes) integrate(terms []integrand) (poly.Panels[interpolant], [2]float64) {
	const (
		narrowest = 2e-11
		maxPanels = 1000 // bounds the work on a noisy integrand
	)
	later, accepted := m.pastLastEdge(terms), 0
	var split [1]poly.Split
	halveLatestInaccurate := func(panels poly.Panels[interpolant]) []poly.Split {
		for ; accepted < len(panels); accepted++ {
			i := len(panels) - 1 - accepted
			p := &panels[i].Fit
			inaccurate := p.err[0] > Accuracy/100*later[0]+floor || p.err[1] > Accuracy/100*later[1]+floor
			if inaccurate && panels[i].Width() > narrowest && accepted < maxPanels {
				split[0] = poly.Split{Index: i, At: panels[i].Point(0)}
				return split[:]
			}
			p.later = later
			later = [2]float64{p.after(0, -1), p.after(1, -1)}
		}
		return nil
	}
	interpolate := func(in poly.Interval, _ *interpolant) interpolant { return m.interpolate(terms, in) }
	panels := poly.Refine(m.edges, 1, interpolate, halveLatestInaccurate)
	return panels, later
}

// pastLastEdge returns B at the last edge. From there on the sizes are a power of the time, or nothing.
func (m *meshes) pastLastEdge(terms []integrand) [2]float64 {
	last := poly.Interval{From: m.edges[len(m.edges)-2], To: m.edges[len(m.edges)-1]}
	jumps := m.of(last)
	before, after := density(terms, jumps[nodes]), density(terms, jumps[nodes+1])
	if !(after[0] > 0 && after[0] < before[0]) {
		return [2]float64{}
	}
	length := last.Width() / math.Log(before[0]/after[0])
	return [2]float64{length * after[0], length * after[1]}
}

func (m *meshes) interpolate(terms []integrand, in poly.Interval) (p interpolant) {
	half := in.Width() / 2
	var densities [2][nodes + 2]float64
	mesh := m.of(in)
	for j, jumps := range mesh {
		both := density(terms, jumps)
		densities[0][j], densities[1][j] = half*both[0], half*both[1]
	}
	for side := range densities {
		values := &densities[side]
		p.err[side] = grid.Interpolate(values[:nodes], p.density[side][:])
		// A step can hide between the outermost node and an end.
		p.err[side] += (math.Abs(p.at(side, -1)-values[nodes]) + math.Abs(p.at(side, 1)-values[nodes+1])) / nodes
	}
	if resolved(mesh[nodes][0], mesh[nodes+1][0]) {
		p.err = [2]float64{}
	}
	return p
}

// density returns −∂B/∂y at the time of the jumps.
func density(terms []integrand, jumps []jump) (sums [2]float64) {
	for i, j := range jumps {
		if j.rate > 0 {
			chances := terms[i](j)
			sums[0] += j.rate * chances[0]
			sums[1] += j.rate * chances[1]
		}
	}
	return sums
}
