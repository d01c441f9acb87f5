package levy

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

const (
	// ruleEnd is the |y| up to which a laplaceRule has nodes, and a break of Shape.integrate.
	ruleEnd = Farthest / 8
	// For a λ between these, 1 − e^(−λx) is linear below the nodes and constant above them.
	leastRuleRate, mostRuleRate = 1e-29, 1e15
)

// A laplaceRule is a discrete measure that has a shape's Laplace exponent.
type laplaceRule struct{ sizes, weights []float64 }

// laplaceExponent returns ∫ (1 − e^(−λx)) against the shape.
func (s *Shape) laplaceExponent(lambda float64) (value float64) {
	if s.Laplace != nil {
		return s.Laplace(lambda)
	}
	if !(lambda >= leastRuleRate && lambda <= mostRuleRate) {
		value, _ = s.integrate(func(x float64) float64 { return -math.Expm1(-lambda * x) })
		return value
	}
	s.ruleOnce.Do(s.buildRule)
	for i, x := range s.rule.sizes {
		value -= s.rule.weights[i] * math.Expm1(-lambda*x)
	}
	return value
}

// buildRule puts Gauss rules on the panels of the tail's table, where the density is a polynomial.
func (s *Shape) buildRule() {
	// On a panel this wide, so many nodes integrate 1 − e^(−λx) to rounding.
	const widest, count = 2, 16
	add := func(y, weight float64) {
		if weight > 0 {
			s.rule.sizes, s.rule.weights = append(s.rule.sizes, s.Size(y)), append(s.rule.weights, weight)
		}
	}
	smallest := s.Size(-ruleEnd)
	below, _ := s.integrate(func(x float64) float64 {
		if x > smallest {
			return 0
		}
		return x / smallest
	})
	add(-ruleEnd, below)

	edges := slices.DeleteFunc(s.Tail().Edges(0), func(y float64) bool { return math.Abs(y) >= ruleEnd })
	edges = slices.Concat([]float64{-ruleEnd}, edges, []float64{ruleEnd})
	nodes, weights := quad.Legendre(count)
	for k, to := range edges[1:] {
		pieces := math.Ceil((to - edges[k]) / widest)
		half := (to - edges[k]) / pieces / 2
		for piece := range int(pieces) {
			for j, u := range nodes {
				y := edges[k] + half*(float64(2*piece+1)+u)
				add(y, half*weights[j]*math.Exp(s.Density.Log(y)))
			}
		}
	}
	add(ruleEnd, s.Tail().At(ruleEnd))
}
