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
