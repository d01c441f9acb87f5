package clayton

import (
	"math"

	"github.com/crvsim/crvsim/internal/lookup"
)

// A JumpSampler turns the largest coordinate of a jump into the whole jump. It is
// safe for concurrent use.
type JumpSampler struct {
	// Mᵃ and e^(−M) for the largest exponential, and E^(−a) for a plain one.
	power, beyond, inversePower quantileTable
	size, logSize               *lookup.Table
	// From these tails on, the size underflows and is truly zero.
	underflow, total float64
	dim              int
}

// JumpSampler returns a new JumpSampler.
func (c *Copula) JumpSampler() *JumpSampler {
	below := func(chance float64) float64 { return quantile(c.below(), chance) }
	above := func(chance float64) float64 { return quantile(c.above(), chance) }
	return &JumpSampler{
		power:  tabulate(func(logM float64) float64 { return math.Exp(c.a * logM) }, below, above),
		beyond: tabulate(func(logM float64) float64 { return math.Exp(-math.Exp(logM)) }, below, above),
		inversePower: tabulate(func(e float64) float64 { return min(math.Pow(e, -c.a), 1e300) },
			func(chance float64) float64 { return -math.Log1p(-chance) },
			func(chance float64) float64 { return -math.Log(chance) }),
		size: c.size, logSize: lookup.NewLog(c.marginal.LogInverseTail),
		underflow: c.marginal.TailAtLog(-746), total: c.total, dim: c.dim,
	}
}

// Uniforms returns how many uniform numbers Fill needs: one for M, one for the
// position of the largest coordinate, and one for each of the others.
func (s *JumpSampler) Uniforms() int { return s.dim + 1 }

// Fill sets jump to a jump whose largest coordinate is size, with U(size) = tail.
func (s *JumpSampler) Fill(tail, size float64, uniforms, jump []float64) {
	others := s.otherTails(tail, uniforms, jump)
	for j, t := range others {
		others[j] = 0
		if t < s.underflow {
			others[j] = min(s.size.At(t), size)
		}
	}
	insertLargest(size, uniforms[1], jump)
}

// FillLog is Fill for the logarithms of the size and of the coordinates.
func (s *JumpSampler) FillLog(tail, logSize float64, uniforms, logJump []float64) {
	others := s.otherTails(tail, uniforms, logJump)
	for j, t := range others {
		others[j] = math.Inf(-1)
		if t < s.total {
			others[j] = min(s.logSize.At(t), logSize)
		}
	}
	insertLargest(logSize, uniforms[1], logJump)
}

// otherTails returns, in the storage of jump, U at the coordinates but the
// largest: tail·(M/Eⱼ)ᵃ, where Eⱼ is an exponential below M.
func (s *JumpSampler) otherTails(tail float64, uniforms, jump []float64) []float64 {
	first := uniforms[0]
	scale, beyond := tail*s.power.at(first, 1-first), s.beyond.at(first, 1-first)
	others := jump[:s.dim-1]
	for j, u := range uniforms[2 : s.dim+1] {
		others[j] = scale * s.inversePower.at(u*(1-beyond), 1-u+u*beyond)
	}
	return others
}

// insertLargest puts the largest coordinate at a random position among the others, which
// are exchangeable and fill all but the last entry.
func insertLargest(largest, uniform float64, jump []float64) {
	last := len(jump) - 1
	i := min(int(uniform*float64(len(jump))), last)
	jump[last] = jump[i]
	jump[i] = largest
}

// A quantileTable holds a function of a random variable, at a chance below the
// variable and at a chance above. The smaller chance keeps the digits.
type quantileTable [2]*lookup.Table

// tabulate returns the table of f(X), given X at the two chances.
func tabulate(f, below, above func(float64) float64) (q quantileTable) {
	for side, x := range [2]func(float64) float64{below, above} {
		q[side] = lookup.Within(func(chance float64) float64 { return f(x(chance)) }, 1e-12, 0)
	}
	return q
}

func (q *quantileTable) at(below, above float64) float64 {
	// A sign bit picks the side: a branch would be mispredicted half the time.
	return q[math.Float64bits(above-below)>>63].At(min(below, above))
}
