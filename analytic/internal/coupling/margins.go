package coupling

import (
	"context"
	"math"
)

// settle makes the arcs of each box add up to its mass. Where masses span more digits
// than float64 has, dealing them out can give a box far too much or too little. Arcs
// that overfill a box shrink, and what a box then lacks goes to the origin.
func (c *cloud) settle(arcs [][]arc) [][]arc {
	const rounding = 1e-12
	dealt := make([]float64, len(c.powers))
	for _, list := range arcs {
		for _, a := range list {
			a.addTo(dealt)
		}
	}
	kept := make([]float64, len(dealt))
	for _, list := range arcs {
		for i, a := range list {
			for _, box := range a.boxes {
				if box != origin && dealt[box] > (1+rounding)*c.mass(box) {
					list[i].mass = min(list[i].mass, a.mass*(c.mass(box)/dealt[box]))
				}
			}
			list[i].addTo(kept)
		}
	}
	var rest []arc
	for box := range int32(len(kept)) {
		if lack := c.mass(box) - kept[box]; lack > rounding*c.mass(box) {
			a := arc{[2]int32{origin, origin}, lack}
			a.boxes[c.blocks[box/perBlock].side] = box
			rest = append(rest, a)
		}
	}
	return append(arcs, rest)
}

// addTo adds the arc's mass to the entries of its boxes.
func (a arc) addTo(masses []float64) {
	for _, box := range a.boxes {
		if box != origin {
			masses[box] += a.mass
		}
	}
}

// discrepancy holds a pairing's two margins against the models. found is ∫Σxᵢᵏ over each, by
// a quadrature, and the marginals give the true values. Nodes that miss rare large jumps
// understate an integral and its variance at once, and that shows here; so does a margin
// that is not the model's. It returns the most that a disagreement adds to ∫‖x − y‖ᵏ or
// takes from it.
func (p *problem) discrepancy(found [2]estimate, k float64) (sum float64) {
	dim := float64(len(p.classOf))
	for side, m := range p.models {
		marginal := m.Marginal()
		moment := dim * math.Exp(math.Log(marginal.Moment(k))-k*math.Log(p.unit))
		noise := (1e-8 + marginal.Accuracy()) * k * moment
		cut := math.Pow(dim, max(0, 1-k/2)) * p.cutMoment(side, k)
		switch {
		case found[side].high()+noise+cut < moment:
			sum += moment - found[side].low()
		case found[side].low()-noise > moment:
			sum += found[side].high() - moment
		}
	}
	// No coordinate is negative, so ‖x − y‖² ≤ Σ(xᵢ² + yᵢ²).
	return math.Pow(2*dim, max(0, k/2-1)) * sum
}

// margins returns ∫Σxᵢᵖ over each side of the arcs, by the nodes of a quadrature. The
// boxes' centres give most of it.
func (p *pairing) margins(nodes [][]node) (sums [2]estimate) {
	for side := range sums {
		sums[side].value = p.centralPowers[side]
		for k, b := range p.bands {
			sums[side] = sums[side].plus(b.integrate(nodes[k], func(n node) float64 {
				return n.powers[side] - p.centralPower(n.boxes[side])
			}))
		}
	}
	return sums
}

// centralPower is Σxᵢᵖ at the centre of a box.
func (c *cloud) centralPower(box int32) float64 {
	if box == origin {
		return 0
	}
	return c.powers[box]
}

// discrepancyAt is discrepancy for another order than the solution's, from fewer nodes.
func (s *Solution) discrepancyAt(k float64) float64 {
	var found [2]estimate
	for side := range found {
		// The work is brief, and its context never ends, so there is no error.
		q, _ := s.integral(context.Background(), int(min(2000, maxBoxWork/100/s.jumpWork())), func() integrand {
			return func(_ *band, _ arc, x, y []float64) float64 { return powerSum([2][]float64{x, y}[side], k) }
		})
		found[side] = q.estimate
	}
	return s.discrepancy(found, k)
}
