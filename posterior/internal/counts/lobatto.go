package counts

import (
	"math"

	"github.com/crvsim/crvsim/internal/kernel"
)

const nodeCount = len(kernel.Nodes{})

// A lobattoRule is the Gauss–Lobatto rule on (0, 1). It has a node at each end, so that of two
// panels both see a narrow peak near their common edge.
type lobattoRule struct {
	nodes, weights kernel.Nodes
	// last and beforeLast give the two highest Legendre coefficients of the interpolant.
	last, beforeLast kernel.Nodes
	barycentric      kernel.Nodes
}

var lobatto = newLobattoRule()

func newLobattoRule() (rule lobattoRule) {
	const degree = float64(nodeCount - 1)
	legendre := func(x float64) (highest, before float64) {
		highest, before = x, 1
		for k := 2.0; k <= degree; k++ {
			highest, before = ((2*k-1)*x*highest-(k-1)*before)/k, highest
		}
		return highest, before
	}
	for node := range nodeCount {
		x := -math.Cos(math.Pi * float64(node) / degree)
		for range 8 { // Newton's method, on (1 − x²) times the slope of the Legendre polynomial
			highest, before := legendre(x)
			x -= (x*highest - before) / ((degree + 1) * highest)
		}
		highest, before := legendre(x)
		weight := 1 / (degree * (degree + 1) * highest * highest)
		rule.nodes[node], rule.weights[node] = (x+1)/2, weight
		rule.last[node], rule.beforeLast[node] = degree*weight*highest, (2*degree-1)*weight*before
		rule.barycentric[node] = 1 / highest
	}
	return rule
}

// interpolate evaluates at t the polynomial that has the values at the nodes.
func (rule *lobattoRule) interpolate(values *kernel.Nodes, t float64) float64 {
	var sum, norm float64
	for node, value := range values {
		if t == rule.nodes[node] {
			return value
		}
		weight := rule.barycentric[node] / (t - rule.nodes[node])
		sum, norm = sum+weight*value, norm+weight
	}
	return sum / norm
}

func dot(a, b *kernel.Nodes) float64 {
	var even, odd float64
	for node := 0; node < nodeCount; node += 2 {
		even += a[node] * b[node]
		odd += a[node+1] * b[node+1]
	}
	return even + odd
}
