package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// largestCut is the Ferguson–Klass series: the n largest jumps of all the series together.
// A draw takes three steps.
//
//  1. The n-th jump arrives at a Gamma(n) time, over the factor of a random mass.
//  2. That time gives each series the end of its window, and the mean of its later jumps.
//  3. The n arrivals are allocated among the series.
type largestCut struct {
	commonStop
	n int

	lastArrival *variate.Inverse
	allocation  allocation
}

func (c *largestCut) expectedJumps(part int) float64 {
	return c.series.ExpectedJumps(part, float64(c.n))
}

func (c *largestCut) error() series.Error {
	// truncate has refused ties, and a sampler does not need the quadrature's six digits.
	e, _ := series.LargestJumps(c.n).Error(c.series)
	return e
}

func (c *largestCut) shareLeftOut() float64 { return c.series.ShareAfter(float64(c.n)) }

func (c *largestCut) prepare(_, sets int) []sizeLookup {
	n := float64(c.n)
	c.lastArrival, c.allocation = variate.NewGamma(n), newAllocation(c.series, c.n)
	return c.prepareUntil(lateArrival(n)*min(1/c.series.Factor.Quantile(lateDraws), latestRatio), sets)
}

// lateArrival returns a time that the n-th arrival is seldom after.
func lateArrival(n float64) float64 { return n + 4*math.Sqrt(n) + 4 }

func (c *largestCut) draw(d *drawer) {
	d.stops = resized(d.stops, d.batch)
	c.lastArrival.Quantiles(d.stops, d.freshUniforms(d.batch))
	for draw, factor := range d.factors {
		d.stops[draw] /= factor
	}
	c.openWindows(d)
	c.allocation.allocate(d)
}
