package share

import (
	"math"
	"slices"
	"sort"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/special"
)

// A slice is B(t, λ) at one λ, and its derivative in z, as functions of y = log t.
type slice struct {
	z        float64
	exponent float64 // ψ(λ)
	panels   []panel // in increasing order
}

// A panel holds −∂B/∂y for two values of λ, just below and just above the slice's.
type panel struct {
	from, to float64
	density  [2][nodes]float64 // polynomials in u, which runs from −1 to 1
	later    [2]float64        // B at the panel's end
	step     float64           // between the two, in z
}

const nodes = 12

var grid = poly.NewGrid(nodes)

// firstEdges are halved as needed, so that all the slices share their meshes.
var firstEdges = []float64{-40, -32, -24, -16, -8, -4, 0, 2, 4, 8, 16, 24, 32, 64, 128, 256, 512}

// LatestLogTime is the end of the slices. No cut may keep more jumps than its exponential.
const LatestLogTime = 500

// A sweep builds a slice from late times to early ones, so that a small B keeps its digits.
type sweep struct {
	*Coordinate
	rings  [2][]func(logSize float64) float64 // the chance to ring by λ, for each of a node's jumps
	later  [2]float64
	panels []panel
}

func (c *Coordinate) newSlice(z, halfStep float64) *slice {
	s := sweep{Coordinate: c, rings: [2][]func(float64) float64{c.rings(math.Sinh(z - halfStep)), c.rings(math.Sinh(z + halfStep))}}
	// Past the last edge the sizes are a power of the time, or nothing.
	last := len(firstEdges) - 1
	end := c.mesh(firstEdges[last-1], firstEdges[last])
	if before, after := s.density(0, end[nodes]), s.density(0, end[nodes+1]); after > 0 && after < before {
		length := (firstEdges[last] - firstEdges[last-1]) / math.Log(before/after)
		s.later = [2]float64{length * after, length * s.density(1, end[nodes+1])}
	}
	for k := last; k > 0; k-- {
		s.cover(firstEdges[k-1], firstEdges[k], 2*halfStep)
	}
	slices.Reverse(s.panels)
	return &slice{z: z, exponent: (s.later[0] + s.later[1]) / 2, panels: s.panels}
}

func (s *sweep) density(side int, jumps []jump) (sum float64) {
	for i, j := range jumps {
		if j.rate > 0 {
			sum += j.rate * s.rings[side][i](j.logSize)
		}
	}
	return sum
}

// cover adds the panels between two times, halving them until their error is small beside B.
func (s *sweep) cover(from, to, step float64) {
	const (
		narrowest  = 1e-11
		mostPanels = 1000 // bounds the work on a noisy integrand
		floor      = 1e-6 * Least
	)
	mesh, half := s.mesh(from, to), (to-from)/2
	p := panel{from: from, to: to, later: s.later, step: step}
	for side := range p.density {
		var values [nodes + 2]float64
		for j := range values {
			values[j] = half * s.density(side, mesh[j])
		}
		miss := grid.Interpolate(values[:nodes], p.density[side][:])
		// A step can hide between the outermost node and an end.
		miss += (math.Abs(p.at(side, -1)-values[nodes]) + math.Abs(p.at(side, 1)-values[nodes+1])) / nodes
		if miss > s.Accuracy/100*s.later[side]+floor && half > narrowest && len(s.panels) < mostPanels {
			s.cover(from+half, to, step)
			s.cover(from, from+half, step)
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
	return (p.after(1, u) - p.after(0, u)) / p.step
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
