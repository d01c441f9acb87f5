package clayton

import (
	"math"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
)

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
	widest := min((40+logFactor.At(0))/(1+c.theta), math.Log(c.total/tail))
	largest := c.below().Total()
	rest, _ := tanhSinh(func(gap float64) float64 {
		moment := c.marginal.LogMomentBelow(k, c.marginal.LogInverseTail(tail*math.Exp(gap)))
		return c.theta * math.Exp(min(moment-whole, 0)+logFactor.At(math.Exp(-c.theta*gap))-(1+c.theta)*gap)
	}, between(0, widest, breaks), 1e-13*largest, 7)
	return whole + math.Log(largest+rest)
}

// GapDensity returns the density of the gap between a coordinate's level and the
// jump's lowest, given that lowest level. The gap is zero with the remaining chance, 1/d.
func (c *Copula) GapDensity(gap float64) float64 {
	return c.theta / c.ExtremalCoefficient() * math.Exp(c.gapFactor().At(math.Exp(-c.theta*gap))-c.theta*gap)
}

// fitGapFactor fits log J on [0, 1], where
// J(b) = (d−1)/Γ(1+a) · ∫ m^(1+a) e^(−(1+b)m) (1 − e^(−m))^(d−2) dm.
func (c *Copula) fitGapFactor() *poly.Piecewise {
	peak := math.Log(1 + c.a + math.Log(float64(c.dim)))
	breaks := between(-21, math.Log(c.largestE()+10), []float64{peak - 6, peak - 2, peak - 1, peak - 0.5, peak, peak + 0.5})
	return poly.Fit(func(b float64) float64 {
		value, _ := quad.Adaptive(func(logM float64) float64 {
			return math.Exp(c.logKernel(logM, 2+c.a, 1+b, c.dim-2))
		}, breaks, 1e-14, 0)
		return math.Log(float64(c.dim-1) * value)
	}, []float64{0, 0.5, 1}, 1e-13, poly.Relative)
}
