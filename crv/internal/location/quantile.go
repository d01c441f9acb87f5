package location

import (
	"math"
	"slices"
	"sort"
)

// barycentric holds the weights of Lagrange interpolation at the unit nodes.
var barycentric = func() (weights [order]float64) {
	for j, node := range unitNodes {
		weights[j] = math.Sqrt(node*(1-node)*unitWeights[j]) * float64(1-2*(j%2))
	}
	return weights
}()

// interpolate evaluates at t the polynomial with the given values at the unit nodes.
func interpolate(values []float64, t float64) float64 {
	var above, below float64
	for j, node := range unitNodes {
		if t == node {
			return values[j]
		}
		weight := barycentric[j] / (t - node)
		above, below = above+weight*values[j], below+weight
	}
	return above / below
}

// integrals[k][j] is the integral, from 0 to node k, of the j-th Lagrange polynomial, over node k.
var integrals = func() (matrix [order][order]float64) {
	for j := range order {
		var basis [order]float64
		basis[j] = 1
		for k, end := range unitNodes {
			for i, node := range unitNodes {
				matrix[k][j] += unitWeights[i] * interpolate(basis[:], end*node)
			}
		}
	}
	return matrix
}()

// An interpolant carries values at a panel's nodes to its cells. For the Lagrange
// polynomial of each node, times the Mass, it holds the values at each cell's nodes,
// and the integral up to each cell's end.
type interpolant struct {
	values     [][order][]float64
	cumulative [][]float64
}

func (r *Rule) newInterpolants() []interpolant {
	all := make([]interpolant, len(r.panels))
	for k, p := range r.panels {
		sums := make([]float64, len(p.nodes))
		for _, c := range p.cells {
			var values [order][]float64
			for i, mass := range c.masses {
				values[i] = p.lagrange(c.node(i), mass)
				for j, value := range values[i] {
					sums[j] += c.width() * unitWeights[i] * value
				}
			}
			all[k].values, all[k].cumulative = append(all[k].values, values), append(all[k].cumulative, slices.Clone(sums))
		}
	}
	return all
}

// lagrange returns the Lagrange polynomials of the panel's nodes at x, times a factor.
func (p panel) lagrange(x, factor float64) []float64 {
	values := slices.Repeat([]float64{factor}, len(p.nodes))
	for j, own := range p.nodes {
		for i, other := range p.nodes {
			if i != j {
				values[j] *= (x - other) / (own - other)
			}
		}
	}
	return values
}

// quantile returns the x below which lies the given fraction of a measure. Its density is
// the Mass times the polynomial, in each panel, with the given values at the nodes.
func (r *Rule) quantile(density []float64, fraction float64) float64 {
	left, k := fraction*dot(r.Weights, density)*r.length, 0
	for ; k < len(r.panels)-1; k++ {
		weights := r.panels[k].weights
		mass := dot(weights, density)
		if left <= mass && mass > 0 {
			break
		}
		left, density = left-mass, density[len(weights):]
	}
	cells, table := r.panels[k].cells, r.interpolants()[k]
	at := sort.Search(len(cells)-1, func(i int) bool { return dot(table.cumulative[i], density) >= left })
	before := 0.0
	if at > 0 {
		before = dot(table.cumulative[at-1], density)
	}
	var values [order]float64
	for i := range values {
		values[i] = max(dot(table.values[at][i], density), 0)
	}
	c := cells[at]
	x := c.from + c.width()*cellQuantile(values[:], min((left-before)/(dot(table.cumulative[at], density)-before), 1))
	// The edge of a cell may belong to a stretch with no mass.
	return min(max(x, math.Nextafter(c.from, math.Inf(1))), max(math.Nextafter(c.to, 0), c.from))
}

// cellQuantile is quantile on (0, 1), by Newton's method inside a bracket.
func cellQuantile(density []float64, fraction float64) float64 {
	// The density's mean from 0 to t is a polynomial of the same degree.
	var means [order]float64
	whole := 0.0
	for j, value := range density {
		whole += unitWeights[j] * value
		for k := range means {
			means[k] += integrals[k][j] * value
		}
	}
	low, high, t := 0.0, 1.0, fraction
	if !(t >= 0) { // a cell with no mass, chosen by rounding
		return 0
	}
	for range 60 {
		miss := t*interpolate(means[:], t) - fraction*whole
		if miss > 0 {
			high = t
		} else {
			low = t
		}
		step := miss / interpolate(density, t)
		t -= step
		if !(t >= low && t <= high) {
			t = (low + high) / 2
		} else if math.Abs(step) < 1e-8 {
			break
		}
	}
	return t
}
