package share

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/special"
)

// A slice is B(t, λ) at one λ, and its derivative in z, as functions of y = log t.
type slice struct {
	z        float64
	step     float64 // between the panels' two values of λ, in z
	exponent float64 // ψ(λ)
	panels   []panel // in increasing order
}

// A panel holds −∂B/∂y for two values of λ, just below and just above the slice's.
type panel struct {
	from, to float64
	density  [2][nodes]float64 // polynomials in u, which runs from −1 to 1
	later    [2]float64        // B at the panel's end
}

const nodes = 12

// floor is a value of B too small to matter.
const floor = 1e-6 * Least

var grid = poly.NewGrid(nodes)

// firstEdges are halved as needed, so that all the slices share their meshes.
var firstEdges = []float64{-40, -32, -24, -16, -8, -4, 0, 2, 4, 8, 16, 24, 32, 64, 128, 256, 512}

// LatestLogTime is the end of the slices. No cut may keep more jumps than its exponential.
const LatestLogTime = 500

// exponent returns ψ at z.
func (c *Coordinate) exponent(z float64) float64 {
	_, whole := c.meshes.integrate(c.rings([2]float64{math.Sinh(z), math.Sinh(z)}, (*copula).marginalRing))
	return whole[0]
}

func (c *Coordinate) newSlice(z float64) *slice {
	const halfStep = 1e-6
	panels, whole := c.meshes.integrate(c.rings([2]float64{math.Sinh(z - halfStep), math.Sinh(z + halfStep)}, (*copula).ring))
	return &slice{z: z, step: 2 * halfStep, exponent: (whole[0] + whole[1]) / 2, panels: panels}
}

// meshes hold the jumps that arrive at the nodes of panels. They are safe for concurrent use.
type meshes struct {
	edges   []float64
	jumpsAt func(logTime, from, to float64) []jump
	known   sync.Map // from a panel's ends to its *mesh
}

// A mesh holds the jumps at a panel's nodes, and then just inside its two ends.
type mesh [nodes + 2][]jump

func (m *meshes) of(from, to float64) *mesh {
	key := [2]float64{from, to}
	known, ok := m.known.Load(key)
	if !ok {
		// An edge may be a step, which rounding must not move into the panel.
		inside := min(1e-9, (to-from)/1000)
		first, last := from+inside, to-inside
		var jumps mesh
		for j, u := range slices.Concat(grid.Nodes, []float64{-1, 1}) {
			jumps[j] = m.jumpsAt(min(max((from+to)/2+u*(to-from)/2, first), last), first, last)
		}
		known, _ = m.known.LoadOrStore(key, &jumps)
	}
	return known.(*mesh)
}

// integrate returns the panels of B in increasing order, and its value at the time 0.
func (m *meshes) integrate(rings []ring) ([]panel, [2]float64) {
	s := sweep{meshes: m, rings: rings}
	// Past the last edge the sizes are a power of the time, or nothing.
	last := len(m.edges) - 1
	end := m.of(m.edges[last-1], m.edges[last])
	if before, after := s.density(end[nodes]), s.density(end[nodes+1]); after[0] > 0 && after[0] < before[0] {
		length := (m.edges[last] - m.edges[last-1]) / math.Log(before[0]/after[0])
		s.later = [2]float64{length * after[0], length * after[1]}
	}
	for k := last; k > 0; k-- {
		s.cover(m.edges[k-1], m.edges[k])
	}
	slices.Reverse(s.panels)
	return s.panels, s.later
}

// A sweep builds panels from late times to early ones, so that a small B keeps its digits.
type sweep struct {
	meshes *meshes
	rings  []ring // for each of a node's jumps
	later  [2]float64
	panels []panel
}

func (s *sweep) density(jumps []jump) (sums [2]float64) {
	for i, j := range jumps {
		if j.rate > 0 {
			chances := s.rings[i](j)
			sums[0] += j.rate * chances[0]
			sums[1] += j.rate * chances[1]
		}
	}
	return sums
}

// cover adds the panels between two times, halving them until their error is small beside B.
func (s *sweep) cover(from, to float64) {
	const (
		narrowest  = 1e-11
		mostPanels = 1000 // bounds the work on a noisy integrand
	)
	half := (to - from) / 2
	var densities [2][nodes + 2]float64
	for j, jumps := range s.meshes.of(from, to) {
		both := s.density(jumps)
		densities[0][j], densities[1][j] = half*both[0], half*both[1]
	}
	p := panel{from: from, to: to, later: s.later}
	for side := range densities {
		values := &densities[side]
		miss := grid.Interpolate(values[:nodes], p.density[side][:])
		// A step can hide between the outermost node and an end.
		miss += (math.Abs(p.at(side, -1)-values[nodes]) + math.Abs(p.at(side, 1)-values[nodes+1])) / nodes
		if miss > Accuracy/100*s.later[side]+floor && half > narrowest && len(s.panels) < mostPanels {
			s.cover(from+half, to)
			s.cover(from, from+half)
			return
		}
	}
	s.later = [2]float64{p.after(0, -1), p.after(1, -1)}
	s.panels = append(s.panels, p)
}

func (p *panel) at(side int, u float64) (value float64) {
	for k := nodes - 1; k >= 0; k-- {
		value = value*u + p.density[side][k]
	}
	return value
}

// after returns B at u.
func (p *panel) after(side int, u float64) float64 {
	var atEnd, atU float64
	for k := nodes - 1; k >= 0; k-- {
		c := p.density[side][k] / float64(k+1)
		atEnd, atU = atEnd+c, (atU+c)*u
	}
	return p.later[side] + max(atEnd-atU, 0)
}

func (s *slice) locate(logTime float64) (p *panel, u float64) {
	p = &s.panels[sort.Search(len(s.panels)-1, func(i int) bool { return s.panels[i].to >= logTime })]
	return p, min(max((2*logTime-p.from-p.to)/(p.to-p.from), -1), 1)
}

// ringing returns ∂B/∂z.
func (s *slice) ringing(logTime float64) float64 {
	p, u := s.locate(logTime)
	return (p.after(1, u) - p.after(0, u)) / s.step
}

// silent returns K, the expected number of atoms up to a time that have not rung, and ∂K/∂y.
func (s *slice) silent(logTime float64) (count, rate float64) {
	p, u := s.locate(logTime)
	time := math.Exp(logTime)
	return time - s.exponent + (p.after(0, u)+p.after(1, u))/2, time - (p.at(0, u)+p.at(1, u))/(p.to-p.from)
}

// average returns the mean of f at the log time of a stop.
func (s *slice) average(stop Stop, f func(logTime float64) float64) float64 {
	n := stop.Jumps
	if stop.Threshold {
		return f(math.Log(n))
	}
	if n > 1e8 { // the time is n to a part in 10,000, and the mean is good to its square
		return f(math.Log(n))
	}
	// K lags the time by at most ψ. A function that falls fast draws the bulk to the left.
	spread := math.Sqrt(n)
	from, to := math.Log(max(n-14*spread, n*math.Exp(-40/n-4))), math.Log(n+8*spread+25+s.exponent)
	breaks := []float64{from, to}
	for _, deviations := range []float64{-5, 0, 5} {
		if time := n + deviations*spread; time > 4 {
			breaks = append(breaks, math.Log(time))
		}
	}
	for _, p := range s.panels {
		if p.to > from && p.to < to {
			breaks = append(breaks, p.to)
		}
	}
	slices.Sort(breaks)
	peak := special.LogGammaPeak(n)
	value, _ := quad.Adaptive(func(logTime float64) float64 {
		count, rate := s.silent(logTime)
		if !(count > 1e-8*s.exponent && rate > 0) { // K is a difference, and has no digits below that
			return 0
		}
		logDensity := peak + n*math.Log(count/n) - (count - n)
		return math.Exp(logDensity) * rate / count * f(logTime)
	}, breaks, 0, math.Inf(1)) // the integrand is smooth between these breaks
	return value
}
