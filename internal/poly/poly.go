package poly

import "math"

// MaxNodes is the size of the largest Grid.
const MaxNodes = 20

// A Grid is a set of Chebyshev nodes in (−1, 1), with the matrices that turn
// values at the nodes into a polynomial.
type Grid struct {
	Nodes  []float64
	cosine [MaxNodes][MaxNodes / 2]float64 // cosine[k][j] ∝ T_k(node j), first half of the nodes
	powers [MaxNodes][MaxNodes]float64     // powers[k][i] is the coefficient of uⁱ in T_k
}

// NewGrid returns the grid of n decreasing nodes; n is even and at most MaxNodes.
func NewGrid(n int) *Grid {
	g := &Grid{Nodes: make([]float64, n)}
	for j := range n / 2 {
		g.Nodes[j] = math.Cos(math.Pi * float64(2*j+1) / float64(2*n))
		g.Nodes[n-1-j] = -g.Nodes[j]
		for k := range n {
			turns := k * (2*j + 1) % (4 * n)
			g.cosine[k][j] = math.Cos(math.Pi*float64(turns)/float64(2*n)) * 2 / float64(n)
		}
		g.cosine[0][j] /= 2
	}
	g.powers[0][0], g.powers[1][1] = 1, 1
	for k := 2; k < n; k++ {
		for i := range n {
			g.powers[k][i] = -g.powers[k-2][i]
			if i > 0 {
				g.powers[k][i] += 2 * g.powers[k-1][i-1]
			}
		}
	}
	return g
}

// Interpolate fills coef, lowest power first, with the polynomial that takes
// the given values at the nodes. It returns the size of the last two Chebyshev
// coefficients, a cautious estimate of the error.
func (g *Grid) Interpolate(values, coef []float64) (tail float64) {
	n := len(g.Nodes)
	// Taking out a middle value keeps a constant exact.
	offset := values[n/2]
	var folded [2][MaxNodes / 2]float64
	for j := range n / 2 {
		a, b := values[j]-offset, values[n-1-j]-offset
		folded[0][j], folded[1][j] = a+b, a-b
	}
	clear(coef)
	for k := n - 1; k >= 0; k-- {
		c := 0.0
		for j, v := range folded[k%2][:n/2] {
			c += g.cosine[k][j] * v
		}
		if k >= n-2 {
			tail += math.Abs(c)
		}
		for i := k; i >= 0; i -= 2 {
			coef[i] += c * g.powers[k][i]
		}
	}
	coef[0] += offset
	return tail
}

// A Polynomial holds coefficients, lowest power first.
type Polynomial [MaxNodes]float64

// At evaluates the polynomial, in four interleaved chains to shorten the wait
// on each product.
func (p *Polynomial) At(u float64) float64 {
	u2 := u * u
	u4 := u2 * u2
	a := p[0] + u4*(p[4]+u4*(p[8]+u4*(p[12]+u4*p[16])))
	b := p[1] + u4*(p[5]+u4*(p[9]+u4*(p[13]+u4*p[17])))
	c := p[2] + u4*(p[6]+u4*(p[10]+u4*(p[14]+u4*p[18])))
	d := p[3] + u4*(p[7]+u4*(p[11]+u4*(p[15]+u4*p[19])))
	return a + u*b + u2*(c+u*d)
}

// Fine is the grid that a Polynomial interpolates on.
var Fine = NewGrid(MaxNodes)
