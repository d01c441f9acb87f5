package laplace

import "math"

// degrees is the highest degree of a statistic. Its square has twice that.
const degrees = 3

// A poly is a polynomial in u and v: entry [a][b] multiplies uᵃvᵇ.
type poly [2*degrees + 1][2*degrees + 1]float64

// terms yields the powers of each term that is not zero.
func (p *poly) terms(yield func(a, b int) bool) {
	for a := range p {
		for b, c := range p[a] {
			if c != 0 && !yield(a, b) {
				return
			}
		}
	}
}

func (p *poly) times(q *poly) *poly {
	var product poly
	for a, b := range p.terms {
		for c, d := range q.terms {
			product[a+c][b+d] += p[a][b] * q[c][d]
		}
	}
	return &product
}

// Allowance says how far correct draws may be from exact draws of the model.
type Allowance struct {
	// Cut bounds the standard deviation of the small jumps that a coordinate has
	// in the form of their mean.
	Cut float64
	// Exponent bounds the relative error of the Laplace exponent.
	Exponent float64
	// A value x may be stored as anything within Relative·x + Absolute of it.
	Relative, Absolute float64
}

// A variable is exp(shift − λX). The shift is X's Laplace exponent at λ, so the
// variable has mean 1 and does not underflow at any mass.
type variable struct {
	lambda, shift float64
	Allowance
}

// moments gives the moments of two variables with a known joint Laplace exponent.
// For one alone, v is zero.
type moments struct {
	u, v variable
	// exponent[a][b] is ψ(a·u.lambda, b·v.lambda), for the powers that are needed.
	exponent poly
}

// arithmeticError covers the rounding of one term of a polynomial.
const arithmeticError = 1e-14

// moment returns E uᵃvᵇ, and a bound on how far truncation and the error of
// the exponent can move it.
func (m *moments) moment(a, b int) (value, errorBound float64) {
	i, j, exponent := float64(a), float64(b), m.exponent[a][b]
	value = math.Exp(i*m.u.shift + j*m.v.shift - exponent)
	hidden := i*m.u.lambda*m.u.Cut + j*m.v.lambda*m.v.Cut
	return value, value * (math.Expm1(max(m.u.Exponent, m.v.Exponent)*exponent+hidden*hidden/2) + arithmeticError)
}

// mean is moment for a polynomial.
func (m *moments) mean(p *poly) (value, errorBound float64) {
	for a, b := range p.terms {
		term, termError := m.moment(a, b)
		value += p[a][b] * term
		errorBound += math.Abs(p[a][b]) * termError
	}
	return value, errorBound
}

// norm bounds the root mean square of p from above.
func (m *moments) norm(p *poly) float64 {
	value, errorBound := m.mean(p.times(p))
	return math.Sqrt(value + errorBound)
}

// residual returns p less its mean and its projection on each of the earlier
// residuals. Any polynomial makes a valid statistic; this one has a small
// variance, and answers to a fault that the earlier ones do not.
func (m *moments) residual(p poly, earlier ...*poly) *poly {
	for _, q := range earlier {
		inner, _ := m.mean(p.times(q))
		norm := m.norm(q)
		for a, b := range q.terms {
			p[a][b] -= inner / (norm * norm) * q[a][b]
		}
	}
	mean, _ := m.mean(&p)
	p[0][0] -= mean
	return &p
}

// rounding bounds the root mean square of the change in p when the variables
// are rounded. That multiplies u by exp(η), where |η| ≤ step + relative·ℓ and
// ℓ = max(0, −log u). The first-order term uses uℓ ≤ |u − 1|. The remainder
// uses ℓ ≤ deepest, since smaller values of u are lost in arithmeticError.
func (m *moments) rounding(p *poly) float64 {
	const deepest = 50
	relative := max(m.u.Relative, m.v.Relative)
	stepU, stepV := relative*m.u.shift+m.u.lambda*m.u.Absolute, relative*m.v.shift+m.v.lambda*m.v.Absolute
	var slopeU, slopeV poly
	var change float64
	for a, b := range p.terms {
		if a > 0 {
			slopeU[a-1][b] = float64(a) * p[a][b]
		}
		if b > 0 {
			slopeV[a][b-1] = float64(b) * p[a][b]
		}
		var term poly
		term[a][b] = p[a][b]
		eta := float64(a)*stepU + float64(b)*stepV + float64(a+b)*deepest*relative
		change += m.norm(&term) * (math.Expm1(eta) - eta)
	}
	u, uLess1 := poly{1: {1}}, poly{{-1}, {1}}
	v, vLess1 := poly{{0, 1}}, poly{{-1, 1}}
	change += stepU*m.norm(slopeU.times(&u)) + stepV*m.norm(slopeV.times(&v))
	return change + relative*(m.norm(slopeU.times(&uLess1))+m.norm(slopeV.times(&vLess1)))
}
