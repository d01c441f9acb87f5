package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// largestCut is the Ferguson–Klass series: the n largest jumps of all the series together.
// A draw takes three steps.
//
//  1. The n-th jump arrives at a Gamma(n) time.
//  2. That time gives each series the end of its window, and the mean of its later jumps.
//  3. The n arrivals are allocated among the series.
type largestCut struct {
	series *series.Representation
	n      int
	drop   bool

	lastArrival *variate.Inverse
	activity    float64 // no jump arrives after this time
	allocation  allocation
	// For each part, by the time of the last arrival: the end of its series' windows, and
	// the mean that is added, with its logarithm.
	ends, means, logMeans []*lookup.Table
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
	const meanAccuracy = 1e-10
	n := float64(c.n)
	c.lastArrival, c.activity = variate.NewGamma(n), c.series.Sizes.Activity()
	c.allocation = newAllocation(c.series, c.n)
	late := n + 4*math.Sqrt(n) + 4 // the last arrival is seldom after this
	sizes := make([]sizeLookup, len(c.series.Parts))
	for i := range c.series.Parts {
		sizes[i] = newSizeLookup(&c.series.Parts[i], c.series.ExpectedJumps(i, late), sets, 0, true)
		mean := func(time float64) float64 { return math.Exp(c.series.LogMeanAfter(i, time)) }
		c.ends = append(c.ends, c.series.ExpectedJumpsTable(i))
		c.means = append(c.means, lookup.Within(mean, meanAccuracy, 1e-300))
		c.logMeans = append(c.logMeans, c.series.LogMeanTable(i))
	}
	return sizes
}

func (c *largestCut) draw(d *drawer) {
	d.lastArrivals = resized(d.lastArrivals, d.batch)
	c.lastArrival.Quantiles(d.lastArrivals, d.freshUniforms(d.batch))
	for i := range d.parts {
		w := &d.windows[i]
		w.reset()
		w.counts = resized(w.counts, d.slots(i))
		c.setEnds(d, i)
		if !c.drop {
			c.setMeans(d, i)
		}
	}
	c.allocation.allocate(d)
}

// setEnds sets the time, a part's own, at which each of its series stops.
func (c *largestCut) setEnds(d *drawer, part int) {
	w := &d.windows[part]
	w.ends = resized(w.ends, d.slots(part))
	if share := d.parts[part].Share; share > 0 && math.IsInf(c.activity, 1) {
		for draw, time := range d.lastArrivals {
			w.ends[draw] = share * time
		}
	} else {
		c.ends[part].Map(w.ends, d.lastArrivals)
	}
	repeatFirst(w.ends, d.batch) // the part's other groups
}

// setMeans sets the mean of a part's later jumps in each draw.
func (c *largestCut) setMeans(d *drawer, part int) {
	w := &d.windows[part]
	w.means = resized(w.means, d.batch)
	if d.sizes[part].byTerm == nil || !math.IsInf(c.activity, 1) {
		c.means[part].Map(w.means, d.lastArrivals)
		return
	}
	// On a narrow set the mean falls as steeply as the sizes do: see termSizes.
	c.logMeans[part].Map(w.means, d.lastArrivals)
	exponentiate(w.means)
}

func (c *largestCut) logMean(d *drawer, part, draw int) float64 {
	time := d.lastArrivals[draw]
	if c.drop || time >= c.activity {
		return math.Inf(-1)
	}
	return c.logMeans[part].At(time)
}
