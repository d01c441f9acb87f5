package coupling

import (
	"context"
	"math"
)

// missed bounds the part of ∫‖x − y‖ᵏ that a quadrature has overlooked, given what it
// found for ∫Σ(xᵢᵏ + yᵢᵏ). Nodes that miss rare large jumps understate an integral
// and its variance at once. That shows here, since the marginals give the true value.
func (p *problem) missed(found estimate, k float64) float64 {
	var whole, slack float64
	dim := float64(len(p.classOf))
	for side, m := range p.models {
		marginal := m.Marginal()
		moment := dim * math.Exp(math.Log(marginal.Moment(k))-k*math.Log(p.unit))
		whole += moment
		slack += (1e-8+marginal.Accuracy())*k*moment + math.Pow(dim, max(0, 1-k/2))*p.cutMoment(side, k)
	}
	if found.high()+slack >= whole {
		return 0
	}
	// No coordinate is negative, so ‖x − y‖² ≤ Σ(xᵢ² + yᵢ²).
	return math.Pow(2*dim, max(0, k/2-1)) * (whole - found.low())
}

// powers returns ∫Σ(xᵢᵖ + yᵢᵖ) by the candidate's own quadrature.
func (c candidate) powers() (sum estimate) {
	for box, value := range c.cloud.powers {
		sum.value += c.mass(int32(box)) * value
	}
	for k, b := range c.bands {
		sum = sum.plus(b.integrate(c.nodes[k], func(n node) float64 {
			for _, box := range n.boxes {
				if box != origin {
					n.powers -= c.cloud.powers[box]
				}
			}
			return n.powers
		}))
	}
	return sum
}

// missedAt is missed for another order than the solution's, from fewer nodes.
func (s *Solution) missedAt(k float64) float64 {
	// The work is brief, and its context never ends, so there is no error.
	found, _ := s.integral(context.Background(), int(min(2000, maxWork/100/s.jumpWork())), func() integrand {
		return func(_ *band, _ arc, x, y []float64) float64 { return powerSum(x, k) + powerSum(y, k) }
	})
	return s.missed(found, k)
}
