package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
)

// A commonStop serves the cuts that stop all the series at one time, which differs from draw to
// draw. That time gives each series the end of its window, and the mean of its later jumps.
type commonStop struct {
	series *series.Representation
	drop   bool

	activity float64 // no jump arrives after this time
	// For each part, by the time of the stop: the end of its series' windows, and
	// the mean that is added, with its logarithm.
	ends, means, logMeans []*lookup.Table
}

// prepareUntil is a cut's prepare, for draws that seldom stop after a late time.
func (c *commonStop) prepareUntil(late float64, sets int) []sizeLookup {
	const meanAccuracy = 1e-10
	c.activity = c.series.Sizes.Activity()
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

// openWindows sets the windows at the drawer's stops, all but their counts.
func (c *commonStop) openWindows(d *drawer) {
	for i := range d.parts {
		w := &d.windows[i]
		w.reset()
		w.counts = resized(w.counts, d.slots(i))
		c.setEnds(d, i)
		if !c.drop {
			c.setMeans(d, i)
		}
	}
}

// setEnds sets the time, a part's own, at which each of its series stops.
func (c *commonStop) setEnds(d *drawer, part int) {
	w := &d.windows[part]
	w.ends = resized(w.ends, d.slots(part))
	if share := d.parts[part].Share; share > 0 && math.IsInf(c.activity, 1) {
		for draw, time := range d.stops {
			w.ends[draw] = share * time
		}
	} else {
		c.ends[part].Map(w.ends, d.stops)
	}
	repeatFirst(w.ends, d.batch) // the part's other groups
}

// setMeans sets the mean of a part's later jumps in each draw.
func (c *commonStop) setMeans(d *drawer, part int) {
	w := &d.windows[part]
	w.means = resized(w.means, d.batch)
	switch {
	case len(d.factors) > 0:
		for draw := range w.means {
			w.means[draw] = math.Exp(c.logMean(d, part, draw))
		}
	case d.sizes[part].byTerm == nil || !math.IsInf(c.activity, 1):
		c.means[part].Map(w.means, d.stops)
	default: // on a narrow set the mean falls as steeply as the sizes do: see termSizes
		c.logMeans[part].Map(w.means, d.stops)
		exponentiate(w.means)
	}
}

func (c *commonStop) logMean(d *drawer, part, draw int) float64 {
	time := d.stops[draw]
	if c.drop || time >= c.activity {
		return math.Inf(-1)
	}
	if len(d.factors) > 0 {
		return c.logMeans[part].At(time) + math.Log(d.factors[draw])
	}
	return c.logMeans[part].At(time)
}
