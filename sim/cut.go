package sim

import (
	"slices"

	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// A window says which arrivals of one part's series a batch of draws keeps. Given
// how many of them fall before a time, the arrivals of a Poisson process are
// independent and uniform, so a series needs no running sum and no sorting.
//
// A slot is one series in one draw. Its number is group·batch + draw.
type window struct {
	// Either each slot has a count of arrivals before a horizon of its own,
	counts   []int64
	horizons []float64
	// or so many arrivals before one horizon are dealt out to the slots at random.
	dealt   int
	horizon float64
	// closing lists the slots that have one more arrival, at their horizon itself.
	closing []int32
	// means stands in for the later arrivals, in each coordinate, by draw. It is empty
	// under a threshold, where the set has one mean for all its draws.
	means []float64
	// pooled stands in for the sum of their sizes instead, unless it is nil.
	pooled *pooledRest
}

func resized[T float64 | int64 | logSum](values []T, n int) []T {
	return slices.Grow(values[:0], n)[:n]
}

func repeated(values []float64, n int, value float64) []float64 {
	values = resized(values, n)
	values[0] = value
	return spread(values, 1)
}

// spread repeats the first few values all through the slice.
func spread(values []float64, first int) []float64 {
	for filled := first; filled < len(values); filled *= 2 {
		copy(values[filled:], values[:filled])
	}
	return values
}

// A cut draws the windows of a batch.
type cut interface {
	draw(d *drawer)
	// logMean is the logarithm of a window's mean, also where that underflows.
	logMean(d *drawer, part, draw int) float64
}

// A pooledRest is the sum of the sizes that a series leaves out: a draw from their
// law or, if there is no table, their mean.
type pooledRest struct {
	law     *vec.Table
	logMean float64
}

// thresholdCut is the truncated Poisson series: every jump above a size. It has an
// entry for each part.
type thresholdCut []threshold

type threshold struct {
	logSize, horizon, logMean float64
	pooled                    *pooledRest
	missed                    [2]float64 // see series.Remainder
	// count is of a slot's arrivals or, if they are dealt, of a whole batch's.
	count *variate.Discrete
	dealt bool
}

// ready tabulates the counts, once they are known to be within reason.
func (c thresholdCut) ready(parts []part, batch, sets int) {
	// Dealing takes a second uniform number for each jump, but none for each slot.
	const fewJumps = 3
	for i := range c {
		t, p := &c[i], &parts[i]
		mean := t.horizon
		if t.dealt = !p.ClosedUnderConvolution() || t.horizon < fewJumps; t.dealt {
			mean *= float64(batch * len(p.Groups))
		}
		t.count = variate.NewPoisson(mean)
		p.ready(t.horizon, sets, t.logSize, false)
	}
}

func (c thresholdCut) draw(d *drawer) {
	for i := range c {
		t, w := &c[i], &d.windows[i]
		w.counts, w.closing, w.dealt, w.horizon, w.pooled = w.counts[:0], w.closing[:0], 0, t.horizon, t.pooled
		w.means = w.means[:0]
		if t.dealt {
			w.dealt = t.count.Quantile(d.uniform())
			continue
		}
		slots := d.slots(i)
		w.counts, w.horizons = resized(w.counts, slots), repeated(w.horizons, slots, t.horizon)
		for slot, u := range d.freshUniforms(slots) {
			w.counts[slot] = int64(t.count.Quantile(u))
		}
	}
}

func (c thresholdCut) logMean(_ *drawer, part, _ int) float64 { return c[part].logMean }
