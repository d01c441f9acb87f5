package levy

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/quad"
)

// IntegrateMoments makes a new shape find its whole moments without keeping a table for
// each order. A density in x has a shape at every node of every set, which is too many for that.
func (s *Shape) IntegrateMoments() {
	var known sync.Map
	s.WholeMoment = func(order int) float64 {
		moment, seen := known.Load(order)
		if !seen {
			moment, _ = known.LoadOrStore(order, s.integratedMoment(float64(order)))
		}
		return moment.(float64)
	}
}

// integratedMoment takes a quadrature where the integrand dies out on both sides, and otherwise a table.
func (s *Shape) integratedMoment(order float64) float64 {
	const widest, step, negligible = 100.0, 1.0, 40.0
	weighted := s.weighted(order)
	points := slices.Clone(s.Density.Breaks)
	for y := -widest; y <= widest; y += step {
		points = append(points, y)
	}
	slices.Sort(points)
	// A piece between two steps shows only in its middle.
	logs := make([]float64, len(points)-1)
	for i := range logs {
		logs[i] = weighted.Log((points[i]+points[i+1])/2) + math.Log(points[i+1]-points[i])
	}
	peak := slices.Max(logs)
	counts := func(value float64) bool { return value > peak-negligible }
	first, last := slices.IndexFunc(logs, counts), len(logs)-1
	for last > 0 && !counts(logs[last]) {
		last--
	}
	if first > 0 && last < len(logs)-1 {
		overPeak := func(y float64) float64 { return math.Exp(weighted.Log(y) - peak) }
		value, absErr := quad.Adaptive(overPeak, points[first-1:last+3], 1e-13, 0)
		if absErr <= 1e-13*value {
			return value * math.Exp(peak)
		}
	}
	return weighted.Below().Total()
}
