package coupling

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// maxConvexDim is the most dimensions in which a convex potential is fitted.
	maxConvexDim = 32
	// stiffness is the least curvature of a convex potential in any direction.
	stiffness = 0.02
)

// The terms of a convex potential are norms to powers.
var (
	convexNorms  = [...]float64{1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 3}
	convexPowers = [...]float64{1, 1.5, 1.75, 2, 2.25, 2.5}
)

const convexTerms = len(convexNorms) * len(convexPowers)

// A convex potential is u(x) = stiffness·‖x‖²/2 + Σ c·‖x‖_q^γ on the orthant, with
// each c ≥ 0. At order 2 it does the work of a potential in any dimension: by Fenchel's
// inequality, a coupling costs at most 2∫[u(x) + u*(y) − x·y] more than the optimum.
type convex struct {
	weights [convexTerms]float64
	side    int // of x
}

// normOf returns ‖x‖_q, and sets slope to its gradient.
func normOf(x []float64, q float64, slope []float64) float64 {
	var sum float64
	for i, v := range x {
		slope[i] = math.Pow(v, q-1)
		sum += slope[i] * v
	}
	norm := math.Pow(sum, 1/q)
	floats.Scale(norm/sum, slope)
	return norm
}

// fitConvex brings ∇u(x) near y over a candidate's pairs, by non-negative least squares.
func fitConvex(c candidate, side int) convex {
	const stride, sweeps = 16, 10_000
	var gram [convexTerms][convexTerms]float64
	var target [convexTerms]float64
	var free stream
	var j jumpMaker
	slopes, slope := mat.NewDense(convexTerms, c.dim, nil), make([]float64, c.dim)
	x, y := make([]float64, c.dim), make([]float64, c.dim)
	for k, b := range c.bands {
		for i := 0; i < len(c.nodes[k]); i += stride {
			boxes, mass := c.nodes[k][i].boxes, b.rate()/float64(1+(len(c.nodes[k])-1)/stride)
			free.source.Seed(free.source.Uint64(), uint64(i))
			c.project(c.jump(boxes[side], free, &j), x)
			if lengthSq(x) < 1e-100 {
				continue
			}
			floats.AddScaled(c.project(c.jump(boxes[1-side], free, &j), y), -stiffness, x)
			for n, q := range convexNorms {
				norm := normOf(x, q, slope)
				for m, gamma := range convexPowers {
					floats.ScaleTo(slopes.RawRowView(n*len(convexPowers)+m), gamma*math.Pow(norm, gamma-1), slope)
				}
			}
			for m := range gram {
				target[m] += mass * floats.Dot(slopes.RawRowView(m), y)
				for n := range m + 1 {
					gram[m][n] += mass * floats.Dot(slopes.RawRowView(m), slopes.RawRowView(n))
					gram[n][m] = gram[m][n]
				}
			}
		}
	}
	u := convex{side: side}
	for range sweeps {
		for m := range gram {
			if gram[m][m] > 0 {
				u.weights[m] = max(0, u.weights[m]+(target[m]-floats.Dot(gram[m][:], u.weights[:]))/gram[m][m])
			}
		}
	}
	return u
}

// A conjugator finds the conjugate of a convex potential, for one goroutine.
type conjugator struct {
	convex
	z, gradient, slope []float64
	hessian            *mat.SymDense
	cholesky           mat.Cholesky
	step               mat.VecDense
}

// expand returns u(z) for a positive z, and sets its gradient and Hessian.
func (c *conjugator) expand() float64 {
	value := stiffness * lengthSq(c.z) / 2
	floats.ScaleTo(c.gradient, stiffness, c.z)
	c.hessian.Zero()
	for n, q := range convexNorms {
		weights := c.weights[n*len(convexPowers):][:len(convexPowers)]
		if floats.Sum(weights) == 0 {
			continue
		}
		norm := normOf(c.z, q, c.slope)
		var first, second float64 // derivatives in the norm
		for m, gamma := range convexPowers {
			term := weights[m] * power(norm*norm, gamma)
			value, first, second = value+term, first+gamma*term/norm, second+gamma*(gamma-1)*term/(norm*norm)
		}
		floats.AddScaled(c.gradient, first, c.slope)
		c.hessian.SymRankOne(c.hessian, second-first*(q-1)/norm, mat.NewVecDense(len(c.z), c.slope))
		for i, v := range c.z {
			c.hessian.SetSym(i, i, c.hessian.At(i, i)+first*(q-1)*c.slope[i]/v)
		}
	}
	for i := range c.z {
		c.hessian.SetSym(i, i, c.hessian.At(i, i)+stiffness)
	}
	return value
}

// gap bounds u(x) + u*(y) − x·y from above. Newton's method climbs y·z − u(z) from x.
// The stiffness bounds what is left to climb, so each step gives a true bound.
func (c *conjugator) gap(x, y []float64, tolerance float64) float64 {
	const steps = 60
	least := 1e-14*math.Sqrt(lengthSq(x)+lengthSq(y)) + 1e-50 // moves u(x) by less than rounding
	for i, v := range x {
		c.z[i] = max(v, least)
	}
	value := c.expand()
	base, conjugate := value-floats.Dot(x, y), math.Inf(1)
	for range steps {
		floats.SubTo(c.gradient, y, c.gradient)
		var left float64
		for i, rise := range c.gradient {
			move := max(rise/stiffness, -c.z[i])
			left += move * (rise - stiffness*move/2)
		}
		if bound := floats.Dot(y, c.z) - value + left; bound < conjugate {
			conjugate = bound
		}
		// A coordinate that is pressed towards 0 must not hold back the others.
		for i, rise := range c.gradient {
			c.hessian.SetSym(i, i, c.hessian.At(i, i)+max(0, -rise)/c.z[i])
		}
		if left < tolerance || !c.cholesky.Factorize(c.hessian) {
			break
		}
		// Its only error says that the step is inexact, which does no harm.
		_ = c.cholesky.SolveVecTo(&c.step, mat.NewVecDense(len(y), c.gradient))
		for i, v := range c.z {
			c.z[i] = max(v+c.step.AtVec(i), v/20, least)
		}
		value = c.expand()
	}
	return base + conjugate
}

// gap returns the most by which the cost of a pairing of whole jumps can exceed the optimum.
func (u convex) gap(ctx context.Context, p *pairing, count int) (quadrature, error) {
	return p.integral(ctx, count, func() integrand {
		vector := func() []float64 { return make([]float64, p.dim) }
		c := conjugator{convex: u, z: vector(), gradient: vector(), slope: vector(), hessian: mat.NewSymDense(p.dim, nil)}
		points := [2][]float64{vector(), vector()}
		return func(b *band, _ arc, first, second []float64) float64 {
			p.project(first, points[0])
			p.project(second, points[1])
			return 2 * c.gap(points[u.side], points[1-u.side], 1e-4*b.typicalSq)
		}
	})
}
