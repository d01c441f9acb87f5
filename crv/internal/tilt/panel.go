package tilt

import (
	"math"

	"github.com/crvsim/crvsim/internal/vec"
)

const nodeCount = 24

type nodes = [nodeCount]float64

// rule is the Clenshaw–Curtis rule on (0, 1). It has a node at each end, so that of two panels
// both see a narrow peak near their common edge. last and beforeLast give the two highest
// Chebyshev coefficients of the interpolant.
var rule = func() (r struct{ nodes, weights, last, beforeLast nodes }) {
	const degree = nodeCount - 1
	for node := range nodeCount {
		angle, share := math.Pi*float64(node)/degree, 2.0/degree
		if node == 0 || node == degree {
			share /= 2
		}
		weight := 0.5
		for k := 2.0; k < degree; k += 2 {
			weight += math.Cos(k*angle) / (1 - k*k)
		}
		r.nodes[node], r.weights[node] = (1-math.Cos(angle))/2, share*weight
		r.last[node], r.beforeLast[node] = share*math.Cos(degree*angle)/2, share*math.Cos((degree-1)*angle)
	}
	return r
}()

// A panel is an interval of y. The logarithm of an integrand is a term for the size plus a term
// for the rate, and a panel keeps those that have been asked for.
type panel struct {
	from, to, logWidth float64
	points             [nodeCount]Point
	ofSize, ofRate     []*nodes
	halves             [2]*panel
}

func (q *integrals) newPanel(from, to float64) *panel {
	terms := make([]*nodes, len(q.logSizes)+len(q.logRates))
	p := &panel{from: from, to: to, logWidth: math.Log(to - from), ofSize: terms[:len(q.logSizes)], ofRate: terms[len(q.logSizes):]}
	// At a step of the density, the panel's end takes the value from inside.
	inset := min(1e-14*(1+min(math.Abs(from), math.Abs(to))), (to-from)/1024)
	for node, t := range &rule.nodes {
		p.points[node] = q.At(min(max(from+t*(to-from), from+inset), to-inset))
	}
	return p
}

func (q *integrals) halvesOf(p *panel) [2]*panel {
	if p.halves[0] == nil {
		middle := (p.from + p.to) / 2
		p.halves = [2]*panel{q.newPanel(p.from, middle), q.newPanel(middle, p.to)}
	}
	return p.halves
}

// terms returns the two terms of the current integrand on a panel.
func (q *integrals) terms(p *panel) (ofSize, ofRate *nodes) {
	if p.ofSize[q.size] == nil {
		p.ofSize[q.size] = new(nodes)
		for node, point := range &p.points {
			p.ofSize[q.size][node] = q.sizeTerm(point)
		}
	}
	if p.ofRate[q.rate] == nil {
		p.ofRate[q.rate] = new(nodes)
		for node, point := range &p.points {
			p.ofRate[q.rate][node] = q.rateTerm(point)
		}
	}
	return p.ofSize[q.size], p.ofRate[q.rate]
}

func (q *integrals) sizeTerm(point Point) float64 {
	if q.Sized == nil || math.IsInf(point.LogDensity, -1) {
		return point.LogDensity
	}
	return point.LogDensity + q.Sized.LogFactor(q.logSizes[q.size], point.Level)
}

func (q *integrals) rateTerm(point Point) float64 {
	return logTilt(q.count, q.logRates[q.rate]-q.logCount+point.LogValue)
}

// A piece is one integrand on a panel.
type piece struct {
	*panel
	// top is the logarithm at the highest node, and bound allows for a peak beside that node.
	top, bound float64
	// integral and absErr are in the unit of the top, once the piece is summed.
	summed           bool
	integral, absErr float64
	// scale leads from its unit to that of the whole. It is 0 if the piece is negligible.
	scale float64
}

func (q *integrals) newPiece(p *panel) piece {
	a, b := q.terms(p)
	top, highest := math.Inf(-1), 0
	for node := range nodeCount {
		if value := a[node] + b[node]; value > top {
			top, highest = value, node
		}
	}
	bound := top
	if highest > 0 && highest < nodeCount-1 {
		const widestGap = 3 // relative to the gap beside it
		bound += widestGap * (top - min(a[highest-1]+b[highest-1], a[highest+1]+b[highest+1]))
	}
	return piece{panel: p, top: top, bound: bound}
}

func (q *integrals) sum(s *piece) {
	a, b := q.terms(s.panel)
	const margin = 8 // for a peak that is much narrower than a unit
	least := q.logUnit + q.negligible - margin - max(s.logWidth, 0) - s.top
	var values nodes
	var places [nodeCount]int
	count := 0
	for node := range nodeCount {
		if logValue := a[node] + b[node] - s.top; logValue > least {
			values[count], places[count] = logValue, node
			count++
		}
	}
	vec.Exps(values[:count], values[:count])
	var sum, last, beforeLast float64
	for k, node := range places[:count] {
		sum += values[k] * rule.weights[node]
		last += values[k] * rule.last[node]
		beforeLast += values[k] * rule.beforeLast[node]
	}
	// The higher coefficients reach the integral divided by about their degree, or more.
	width := s.to - s.from
	s.summed, s.integral, s.absErr = true, width*sum, width*(math.Abs(last)+math.Abs(beforeLast))/4
}
