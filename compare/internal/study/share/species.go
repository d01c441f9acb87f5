package share

import "math"

// A laplacePoint is a value of the Laplace exponent.
type laplacePoint struct{ logLambda, exponent float64 }

// SpeciesPairs bounds E[K(K − 1)], where K is the number of species among n observations of the
// coordinate, for each n of a decreasing list.
//
// Let U be the time of the n-th observation when each atom is observed at the rate of its jump.
// Then E[K(K − 1)] ≤ E ψ(U)², and by Chernoff's bound P(U > λ) ≤ (1 − μ/λ)^(1−n)·exp(−ψ(μ)) for every μ < λ.
// docs/methods/studies.md has the proof.
func (c *Coordinate) SpeciesPairs(observations []float64) []float64 {
	points, pairs := c.laplacePoints(observations[0]), make([]float64, len(observations))
	for i, n := range observations {
		// An upper sum: U is past a point with at most the chance that it is past the one before.
		sum := math.Exp(c.series.Factor.LogMoment(2)) * points[0].exponent * points[0].exponent
		for k, p := range points[1:] {
			before := points[k].exponent
			sum += (p.exponent - before) * (p.exponent + before) * c.chanceLater(points[:k+1], n)
		}
		pairs[i] = min(sum*(1+Accuracy), n*(n-1))
	}
	return pairs
}

// chanceLater bounds E[f²; U > λ] at the last of the points, where f is the factor of the mass.
func (c *Coordinate) chanceLater(points []laplacePoint, n float64) float64 {
	last, least := points[len(points)-1], c.series.Factor.LogMoment(2)
	for _, p := range points[:len(points)-1] {
		logWeight, _ := c.series.Factor.Tilted(2, p.exponent)
		least = min(least, logWeight-(n-1)*math.Log(-math.Expm1(min(p.logLambda-last.logLambda, -1e-300))))
	}
	return math.Exp(least)
}

// laplacePoints returns increasing points, up to where the time of the n-th observation has no weight left.
func (c *Coordinate) laplacePoints(n float64) []laplacePoint {
	const (
		fine, coarse = 1.02, 2 // the growth of ψ from point to point, in the bulk of U and in its tail
		tail         = 1e-2    // the ψ² times the chance of a later U at which that tail begins
		negligible   = 1e-9
		leastStep    = 1e-4
	)
	z, step, growth := c.breaks[2], 1.0, fine // ψ is about 0.02 there
	points := []laplacePoint{{math.Sinh(z), c.exponent(z)}}
	for z < farthest {
		last, next := points[len(points)-1], min(z+step, farthest)
		exponent := max(c.exponent(next), last.exponent)
		if exponent > growth*last.exponent && step > leastStep {
			step /= 2
			continue
		}
		if exponent < math.Cbrt(growth)*last.exponent {
			step *= 2
		}
		z, points = next, append(points, laplacePoint{math.Sinh(next), exponent})
		switch left := exponent * exponent * c.chanceLater(points, n); {
		case left < negligible || exponent > math.Sqrt(largestExponent):
			return points
		case exponent > 1 && left < tail || exponent > n/tail:
			growth = coarse
		}
	}
	return points
}
