package clayton

import (
	"math"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
)

// The logarithm of a unit exponential, from its chance below and from its chance above.
var (
	logExponentialBelow = lookup.NewLog(func(p float64) float64 { return math.Log(-math.Log1p(-p)) })
	logExponentialAbove = lookup.NewLog(func(p float64) float64 { return math.Log(-math.Log(p)) })
)

// Uniforms returns how many uniform numbers Fill needs: one for M, one for the
// place of the largest coordinate, and one for each of the others.
func (c *Copula) Uniforms() int { return c.dim + 1 }

// Fill sets jump to a jump whose largest coordinate is size, with U(size) = tail.
func (c *Copula) Fill(tail, size float64, uniforms, jump []float64) {
	others := c.otherTails(tail, uniforms, jump)
	for j, t := range others {
		others[j] = min(c.size.At(t), size)
	}
	place(size, uniforms[1], jump)
}

// LogFiller returns Fill for the logarithms of the size and of the coordinates.
func (c *Copula) LogFiller() func(tail, logSize float64, uniforms, logJump []float64) {
	table, total := lookup.NewLog(c.marginal.LogInverseTail), c.marginal.Total()
	return func(tail, logSize float64, uniforms, logJump []float64) {
		others := c.otherTails(tail, uniforms, logJump)
		for j, t := range others {
			others[j] = math.Inf(-1)
			if t < total {
				others[j] = min(table.At(t), logSize)
			}
		}
		place(logSize, uniforms[1], logJump)
	}
}

// place puts the largest coordinate at a random place among the others, which
// are exchangeable and fill all but the last entry.
func place(largest, uniform float64, jump []float64) {
	last := len(jump) - 1
	i := min(int(uniform*float64(len(jump))), last)
	jump[last] = jump[i]
	jump[i] = largest
}

// otherTails returns, in the storage of jump, U at the coordinates but the largest.
func (c *Copula) otherTails(tail float64, uniforms, jump []float64) []float64 {
	logM := c.logLargest(uniforms[0])
	beyond := math.Exp(-math.Exp(logM))
	others := jump[:c.dim-1]
	for j, u := range uniforms[2 : c.dim+1] {
		// Eⱼ is an exponential below M. Its smaller chance keeps the digits.
		table, chance := logExponentialBelow, u*(1-beyond)
		if chance > 0.5 {
			table, chance = logExponentialAbove, 1-u+u*beyond
		}
		others[j] = table.At(chance)
	}
	for j, logE := range others {
		others[j] = tail * math.Exp(c.a*(logM-logE))
	}
	return others
}

// logLargest is the quantile function of log M.
func (c *Copula) logLargest(u float64) float64 {
	if u > 0.5 {
		return c.upperTable.At(1 - u)
	}
	return c.lowerTable.At(u)
}

// LogMomentBelow returns log ∫ s₁ᵏ dν over the jumps whose largest coordinate is
// at most exp(logSize), for k = 1 or 2.
//
// Given s₁, its level exceeds the jump's lowest by a gap whose law is free of s₁:
// zero with chance κ/d, and otherwise with density θ e^(−(1+θ)·gap) J(e^(−θ·gap)).
// The moment is the mean over the gap of the marginal's moment above that level.
func (c *Copula) LogMomentBelow(k int, logSize float64) float64 {
	whole, tail := c.marginal.LogMomentBelow(k, logSize), c.marginal.TailAtLog(logSize)
	if tail == 0 || math.IsInf(whole, 0) {
		return whole
	}
	logFactor := c.gapFactor()
	var breaks []float64
	for _, kink := range c.kinks {
		breaks = append(breaks, c.exactLevel(kink)-math.Log(tail))
	}
	widest := min((40+logFactor.At(0))/(1+c.theta), math.Log(c.marginal.Total()/tail))
	largest := c.below().Total()
	rest, _ := tanhSinh(func(gap float64) float64 {
		moment := c.marginal.LogMomentBelow(k, c.marginal.LogInverseTail(tail*math.Exp(gap)))
		return c.theta * math.Exp(min(moment-whole, 0)+logFactor.At(math.Exp(-c.theta*gap))-(1+c.theta)*gap)
	}, between(0, widest, breaks), 1e-13*largest, 7)
	return whole + math.Log(largest+rest)
}

// fitGapFactor fits log J on [0, 1], where
// J(b) = (d−1)/Γ(1+a) · ∫ m^(1+a) e^(−(1+b)m) (1 − e^(−m))^(d−2) dm.
func (c *Copula) fitGapFactor() *poly.Piecewise {
	peak := math.Log(1 + c.a + math.Log(float64(c.dim)))
	breaks := between(-21, math.Log(c.ceiling()+10), []float64{peak - 6, peak - 2, peak - 1, peak - 0.5, peak, peak + 0.5})
	return poly.Fit(func(b float64) float64 {
		value, _ := quad.Adaptive(func(logM float64) float64 {
			return math.Exp(c.logKernel(logM, 2+c.a, 1+b, c.dim-2))
		}, breaks, 1e-14, 0)
		return math.Log(float64(c.dim-1) * value)
	}, []float64{0, 0.5, 1}, 1e-13)
}
