package sim

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// A model with a random mass is drawn in two steps: the mass, and then a completely random vector.
// The second uses the tables of the mean mass, with the arrivals faster by the draw's series.Factor.

// drawFactors starts a batch of draws. All the sets of a draw share its factor, as do the
// batch's runs of so many draws that are its equal sets.
func (d *drawer) drawFactors(law series.Factor, together int) {
	if !law.Random() {
		return
	}
	d.factors = repeated(d.factors, d.batch, law.Shape)
	drawn := d.factors[:d.batch/together]
	d.exactDrawer().Tempereds(variate.NewTempered(0), drawn)
	for draw, gamma := range slices.Backward(drawn) {
		factor := max(gamma/law.Rate, series.LeastFactor)
		for set := range together {
			d.factors[draw*together+set] = factor
		}
	}
}

// The sizes of the jumps have quick tables for all but a share lateDraws of the draws, as far as
// those stop within latestRatio of the time at the mean mass.
const lateDraws, latestRatio = 0.01, 1e15

// mixedPoissonCut is the truncated Poisson series under a random mass. A draw stops at a time that
// depends on its mass, and given that mass the number of jumps in a series is Poisson.
type mixedPoissonCut struct {
	commonStop
	stops *series.Stops
}

// setMixedPoissonCut cuts the series at the stops, and refuses too many jumps with the advice.
func (s *truncated) setMixedPoissonCut(stops *series.Stops, r request, advice string) error {
	const rare = 1e-9
	large := s.series.Factor.Quantile(1 - rare)
	s.mostJumps = large * stops.Time(large)
	return s.setCut(&mixedPoissonCut{commonStop{series: s.series, drop: r.Drop}, stops}, r, advice)
}

func (c *mixedPoissonCut) expectedJumps(part int) float64 { return c.stops.ExpectedJumps(part) }

func (c *mixedPoissonCut) error() series.Error { return c.stops.Error() }

func (c *mixedPoissonCut) shareLeftOut() float64 { return c.stops.ShareLeftOut() }

func (c *mixedPoissonCut) prepare(_, sets int) []sizeLookup {
	return c.prepareUntil(min(c.stops.Latest(lateDraws), latestRatio*c.stops.Time(1)), sets)
}

func (c *mixedPoissonCut) draw(d *drawer) {
	d.stops = resized(d.stops, d.batch)
	for draw, factor := range d.factors {
		d.stops[draw] = c.stops.Time(factor)
	}
	c.openWindows(d)
	for i := range d.parts {
		w := &d.windows[i]
		for slot, end := range w.ends {
			w.counts[slot] = int64(distuv.Poisson{Lambda: d.factors[slot%d.batch] * end, Src: d.source}.Rand())
		}
	}
}
