package location

import "math"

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

// Quantile returns the x below which lies the given share of a density. The
// density is the polynomial, in each panel, with the given values at the nodes.
func (r *Rule) Quantile(density []float64, share float64) float64 {
	masses, whole := make([]float64, len(r.Edges)-1), 0.0
	for j, value := range density {
		masses[j/order] += r.Weights[j] * value
		whole += r.Weights[j] * value
	}
	left, k := share*whole, 0
	for ; k < len(masses)-1 && (left > masses[k] || masses[k] == 0); k++ {
		left -= masses[k]
	}
	t := panelQuantile(density[k*order:][:order], min(left/masses[k], 1))
	return r.Edges[k] + (r.Edges[k+1]-r.Edges[k])*t
}

// panelQuantile is Quantile on (0, 1), by Newton's method inside a bracket.
func panelQuantile(density []float64, share float64) float64 {
	// The density's mean from 0 to t is a polynomial of the same degree.
	var means [order]float64
	whole := 0.0
	for j, value := range density {
		whole += unitWeights[j] * value
		for k := range means {
			means[k] += integrals[k][j] * value
		}
	}
	low, high, t := 0.0, 1.0, share
	if !(t >= 0) { // a panel with no mass, reached by rounding
		return 0
	}
	for range 60 {
		miss := t*interpolate(means[:], t) - share*whole
		if miss > 0 {
			high = t
		} else {
			low = t
		}
		step := miss / interpolate(density, t)
		if t -= step; !(t >= low && t <= high) {
			t = (low + high) / 2
		} else if math.Abs(step) < 1e-8 {
			break
		}
	}
	return t
}
