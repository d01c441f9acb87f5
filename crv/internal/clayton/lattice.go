package clayton

import "math"

// A lattice is a rank-1 quasi-Monte Carlo rule: point i is i·steps/n modulo 1.
type lattice struct {
	n     int // a prime
	steps []int
}

// newLattice returns a rule of a little under the given number of points. It
// picks the steps one at a time, each to minimise the worst-case error in a
// weighted Korobov space (Sloan, Kuo and Joe's component-by-component search).
func newLattice(points, dim int) lattice {
	l := lattice{n: primeBelow(points)}
	kernel, product := make([]float64, l.n), make([]float64, l.n/2+1)
	for i := range kernel {
		x := float64(i) / float64(l.n)
		kernel[i] = 2 * math.Pi * math.Pi * (x*x - x + 1.0/6)
	}
	for i := range product {
		product[i] = 1
	}
	for k := range dim {
		best, least := 1, math.Inf(1)
		for step := 1; step <= l.n/2; step++ {
			score, index := 0.0, 0
			for _, p := range product[1:] {
				index += step
				if index >= l.n {
					index -= l.n
				}
				score += p * kernel[index]
			}
			if score < least {
				best, least = step, score
			}
		}
		l.steps = append(l.steps, best)
		for i := range product {
			product[i] *= 1 + kernel[i*best%l.n]*0.5/float64((k+1)*(k+1))
		}
	}
	return l
}

func primeBelow(n int) int {
	for divisor := 2; divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			return primeBelow(n - 1)
		}
	}
	return n
}

// point sets u to a point of the shifted rule, under the tent transform so that the
// integrand need not be periodic.
func (l lattice) point(i int, shift, u []float64) {
	for k, step := range l.steps {
		_, x := math.Modf(float64(i*step%l.n)/float64(l.n) + shift[k])
		u[k] = max(2*min(x, 1-x), 0x1p-53)
	}
}
