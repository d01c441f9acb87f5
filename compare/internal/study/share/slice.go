package share

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/special"
)

// A slice is B(t, λ) at one λ, and its derivative in z = asinh(log λ), as functions of
// y = log t. B counts the atoms that arrive after t and whose clocks ring before λ.
type slice struct {
	z        float64
	step     float64                  // between the panels' two values of λ, in z
	exponent float64                  // ψ(λ)
	panels   poly.Panels[interpolant] // for λ just below and just above the slice's
	// inaccurate says that ψ in size-biased order is not that of the ranked series.
	inaccurate bool
}

// exponent returns ψ at z.
func (c *Coordinate) exponent(z float64) float64 {
	_, whole := c.meshes.integrate(c.integrands([2]float64{math.Sinh(z), math.Sinh(z)}, (*copula).marginalIntegrand))
	return whole[0]
}

func (c *Coordinate) newSlice(z float64) *slice {
	const halfStep = 1e-6
	var panels poly.Panels[interpolant]
	var whole [2]float64
	if c.ranked != nil {
		panels, whole = c.sizeBiased().integrate(c.ranked.slice(z).panels)
	} else {
		logLambda := [2]float64{math.Sinh(z - halfStep), math.Sinh(z + halfStep)}
		panels, whole = c.meshes.integrate(c.integrands(logLambda, (*copula).integrand))
	}
	s := &slice{z: z, step: 2 * halfStep, exponent: (whole[0] + whole[1]) / 2, panels: panels}
	if c.ranked != nil {
		s.inaccurate = math.Abs(s.exponent-c.ranked.slice(z).exponent) > Accuracy/2*s.exponent
	}
	return s
}

func (s *slice) locate(logTime float64) (p *panel, u float64) {
	p, u = s.panels.Locate(logTime)
	return p, min(max(u, -1), 1)
}

// derivative returns ∂B/∂z.
func (s *slice) derivative(logTime float64) float64 {
	p, u := s.locate(logTime)
	return (p.Fit.after(1, u) - p.Fit.after(0, u)) / s.step
}

// meanCount returns K, the expected number of atoms up to a time whose clocks have not rung, and ∂K/∂y.
func (s *slice) meanCount(logTime float64) (count, rate float64) {
	p, u := s.locate(logTime)
	time := math.Exp(logTime)
	count = time - s.exponent + (p.Fit.after(0, u)+p.Fit.after(1, u))/2
	return count, time - (p.Fit.at(0, u)+p.Fit.at(1, u))/p.Width()
}

// hasDigits reports whether a result of meanCount is above its rounding: K is a difference.
func (s *slice) hasDigits(count, rate float64) bool { return count > 1e-10*s.exponent && rate > 0 }

// average returns the mean of f at the log time of a stop, where the mass has that factor.
func (s *slice) average(stop Stop, factor series.Factor, f func(logTime float64) float64) float64 {
	n := stop.Jumps
	if stop.Threshold {
		return f(math.Log(n))
	}
	if factor.Random() {
		return s.averageOverMass(n, factor, f)
	}
	if n > 1e8 { // the time is n to a part in 10,000, and the mean is good to its square
		return f(math.Log(n))
	}
	// K lags the time by at most ψ. A function that falls fast draws the bulk to the left.
	deviation := math.Sqrt(n)
	from, to := math.Log(max(n-14*deviation, n*math.Exp(-40/n-4))), math.Log(n+8*deviation+25+s.exponent)
	breaks := []float64{from, to}
	for _, deviations := range []float64{-5, 0, 5} {
		time := n + deviations*deviation
		if time > 4 {
			breaks = append(breaks, math.Log(time))
		}
	}
	for _, p := range s.panels {
		if p.To > from && p.To < to {
			breaks = append(breaks, p.To)
		}
	}
	slices.Sort(breaks)
	peak := special.LogGammaPeak(n)
	value, _ := quad.Adaptive(func(logTime float64) float64 {
		count, rate := s.meanCount(logTime)
		if !s.hasDigits(count, rate) {
			return 0
		}
		logDensity := peak + n*math.Log(count/n) - (count - n)
		return math.Exp(logDensity) * rate / count * f(logTime)
	}, breaks, 0, math.Inf(1)) // the integrand is smooth between these breaks
	return value
}
