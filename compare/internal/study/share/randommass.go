package share

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// A random mass multiplies ψ, B and K by its factor f. An integrand at λ then has the weight
// E fᵏ·exp(−f·ψ), and under that weight f has a gamma law again.

// largestExponent keeps the times that count, which grow with ψ, within the panels.
var largestExponent = math.Exp(LatestLogTime - 100)

// averageOverMass is average for the n largest jumps under a random factor. K at their stop is
// a Gamma(n) variable over the factor.
func (s *slice) averageOverMass(n float64, factor series.Factor, f func(logTime float64) float64) float64 {
	logCentre := math.Log(n) - factor.LogMoment(1)
	deviation := math.Hypot(1/math.Sqrt(n), factor.LogDeviation())
	low, high := factor.LogRange()
	from := max(logCentre-high-10*deviation-40/n, firstEdges[0])
	to := min(math.Log(math.Exp(logCentre-low+math.Log1p(10*deviation+25/n))+s.exponent), LatestLogTime)
	breaks := []float64{from, to}
	for _, deviations := range []float64{-10, -5, -2, 0, 2, 5, 10} {
		logCount := logCentre + deviations*deviation
		excess := func(logTime float64) float64 { // a break needs only a few digits
			count, _ := s.meanCount(logTime)
			return math.Round(10 * (math.Log(max(count, 1e-300)) - logCount) / deviation)
		}
		breaks = append(breaks, roots.Crossing(excess, min(max(logCount, from), to), from, to))
	}
	for _, p := range s.panels {
		if p.To > from && p.To < to {
			breaks = append(breaks, p.To)
		}
	}
	slices.Sort(breaks)
	value, _ := quad.Adaptive(func(logTime float64) float64 {
		count, rate := s.meanCount(logTime)
		if !s.hasDigits(count, rate) {
			return 0
		}
		return math.Exp(factor.LogArrivalDensity(n, math.Log(count)-logCentre)) * rate / count * f(logTime)
	}, slices.Compact(breaks), 0, math.Inf(1)) // the integrand is smooth between these breaks
	return value
}

// lastSharp is the z, with log λ near 1e4, past which the slices of sizes near 1/λ lose their digits.
const lastSharp = 9.9

// hasLongTail reports whether the integral over z has weight past lastSharp, at such sizes.
// A gamma measure has, if its mass is often near 0.
func (c *Coordinate) hasLongTail() bool {
	if !c.series.Factor.Random() || c.breaks[len(c.breaks)-3] <= lastSharp {
		return false
	}
	const tinyLogSize = -1e3
	time := c.slice(lastSharp).exponent
	return slices.ContainsFunc(c.terms, func(t term) bool { return c.series.Parts[t.part].Size.LogInverseTail(time) < tinyLogSize })
}

// integrateWithTail integrates the share left out up to lastSharp. Later, the chance that the first clock
// to ring was left out has settled, to within a multiple of 1/ψ. Its last change bounds the rest.
func (c *Coordinate) integrateWithTail(breaks []float64, f func(*slice) float64) (float64, error) {
	sharp := slices.DeleteFunc(slices.Clone(breaks), func(z float64) bool { return z >= lastSharp })
	value, err := c.integrate(append(sharp, lastSharp), f)
	leftOut := func(s *slice) float64 {
		logWeight, _ := c.series.Factor.Tilted(1, s.exponent)
		return f(s) / math.Exp(logWeight) / s.derivative(firstEdges[0])
	}
	last := c.slice(lastSharp)
	later, chance := math.Exp(-c.series.Factor.Exponent(last.exponent)), leftOut(last)
	value += later * chance
	if err == nil && !(later*math.Abs(chance-leftOut(c.slice(lastSharp-1))) <= Accuracy/2*max(value, Least)) {
		return 0, errInaccurate
	}
	return min(value, 1), err
}
