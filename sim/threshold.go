package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// thresholdCut is the truncated Poisson series: every jump above a size, which may differ
// from part to part. The number of jumps in a series is then Poisson.
type thresholdCut struct {
	series *series.Representation
	parts  []threshold
	atoms  bool // their arrivals come in order, so each draw needs its counts
}

// A threshold is where one part's series stop, and what stands in for their later jumps.
type threshold struct {
	logSize float64
	jumps   float64 // expected in one series, which is also the arrival time of that size
	// logMean is that of the mean added to each coordinate, before its factor, or −Inf.
	logMean float64
	// remainder, unless it is nil, is added to the sum of the sizes instead.
	remainder remainderSum
	// logMissed holds the two log moments of what a coordinate still lacks: see series.Remainder.
	logMissed [2]float64

	// count is the law of the number of arrivals in one series or, if they are dealt out
	// at random, in all those of a batch.
	count *variate.Discrete
	dealt bool
}

// newThresholdCut cuts each part at its own size.
func newThresholdCut(s *series.Representation, logSizes []float64, drop bool) *thresholdCut {
	c := &thresholdCut{series: s, parts: make([]threshold, len(logSizes))}
	for i, logSize := range logSizes {
		c.cutAt(i, logSize, drop)
	}
	return c
}

// cutWithin returns the cut that meets a request's tolerance.
func cutWithin(s *series.Representation, r request) *thresholdCut {
	if r.layout.Atoms {
		return newThresholdCut(s, s.LogThresholds(r.Tolerance, r.layout.Normalize), r.Drop)
	}
	// Totals do not show the sizes, so their parts need not be cut at the same one.
	everyPart := func(int) bool { return true }
	c := newThresholdCut(s, s.SplitTolerance(r.Tolerance, r.layout.Normalize, everyPart), r.Drop)
	if !r.Mean && !r.Drop {
		c.useRemainderSums(r)
	}
	return c
}

// cutAt sets one part's threshold, with the remainder dropped or its mean added.
func (c *thresholdCut) cutAt(part int, logSize float64, drop bool) {
	left := c.series.Below(logSize)
	missed := c.series.Missed(left)
	t := threshold{
		logSize: logSize, jumps: c.series.Parts[part].Size.TailAtLog(logSize),
		logMean: math.Inf(-1), logMissed: [2]float64{missed(part, 1), missed(part, 2)},
	}
	if !drop {
		t.logMean = left(part, 1)
	}
	c.parts[part] = t
}

// mean returns what is added to each coordinate of every draw.
func (c *thresholdCut) mean() []float64 {
	return c.series.ByCoordinate(func(part int) float64 { return math.Exp(c.parts[part].logMean) })
}

func (c *thresholdCut) expectedJumps(part int) float64 { return c.parts[part].jumps }

func (c *thresholdCut) error() series.Error {
	return c.series.ErrorOf(func(part, k int) float64 { return c.parts[part].logMissed[k-1] })
}

func (c *thresholdCut) shareLeftOut() float64 {
	return c.series.ShareOf(func(part, k int) float64 { return c.series.Below(c.parts[part].logSize)(part, k) })
}

func (c *thresholdCut) prepare(batch, sets int) []sizeLookup {
	// Dealing takes a second uniform number for each jump, but none for each series.
	const fewJumps = 3
	sizes := make([]sizeLookup, len(c.parts))
	for i := range c.parts {
		t, p := &c.parts[i], &c.series.Parts[i]
		t.dealt = !c.atoms && (!p.ClosedUnderConvolution() || t.jumps < fewJumps)
		mean := t.jumps
		if t.dealt {
			mean *= float64(batch * len(p.Groups))
		}
		t.count = variate.NewPoisson(mean)
		sizes[i] = newSizeLookup(p, t.jumps, sets, t.logSize, false)
	}
	return sizes
}

func (c *thresholdCut) draw(d *drawer) {
	for i := range c.parts {
		t, w := &c.parts[i], &d.windows[i]
		w.reset()
		w.end, w.remainder = t.jumps, t.remainder
		if t.dealt {
			w.dealt = t.count.Quantile(d.uniform())
			continue
		}
		slots := d.slots(i)
		w.counts, w.ends = resized(w.counts, slots), repeated(w.ends, slots, t.jumps)
		for slot, u := range d.freshUniforms(slots) {
			w.counts[slot] = int64(t.count.Quantile(u))
		}
	}
}

func (c *thresholdCut) logMean(_ *drawer, part, _ int) float64 { return c.parts[part].logMean }
