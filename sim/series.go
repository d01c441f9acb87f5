package sim

import (
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/variate"
)

// A part is a crv.Part with its inverse tail tabulated by arrival time.
type part struct {
	crv.Part
	size, logSize *lookup.Table
}

func newParts(parts []crv.Part) []part {
	tabulated := make([]part, len(parts))
	for i, p := range parts {
		tabulated[i] = part{p, lookup.New(p.Size.InverseTail), lookup.NewLog(p.Size.LogInverseTail)}
	}
	return tabulated
}

// A window says which arrivals of one part's series a draw keeps. Given how
// many of them fall before a time, the arrivals of a Poisson process are
// independent and uniform, so a series needs no running sum and no sorting.
type window struct {
	horizon float64
	// counts holds, for each group, the number of arrivals still to draw.
	counts []int
	// closing is the group one of whose arrivals is at the horizon itself, or −1.
	closing int
	// mean stands in for the later arrivals, in each coordinate of each group.
	mean float64
	// last is the time of the last arrival, among all series, under largestCut.
	last float64
}

// A cut draws the windows of one draw.
type cut interface {
	draw(source rand.Source, windows []window)
	// logMean is the logarithm of a part's window's mean, also where that underflows.
	logMean(part int, w *window) float64
}

// thresholdCut is the truncated Poisson series: every jump above a size.
type thresholdCut struct {
	fixed    []window
	logMeans []float64
	counts   []*variate.Poisson
}

// newThresholdCut cuts each part at its own threshold.
func newThresholdCut(parts []part, logThreshold func(p *part) float64, drop bool) *thresholdCut {
	c := &thresholdCut{}
	for i := range parts {
		p := &parts[i]
		w := window{horizon: p.Size.TailAtLog(logThreshold(p)), closing: -1}
		logMean := math.Inf(-1)
		if !drop {
			logMean = p.LogMomentBelow(1, logThreshold(p))
		}
		w.mean = math.Exp(logMean)
		c.fixed, c.logMeans = append(c.fixed, w), append(c.logMeans, logMean)
	}
	return c
}

// load returns the expected number of jumps in a draw, and of numbers computed for them.
func (c *thresholdCut) load(parts []part) (jumps, work float64) {
	for i, w := range c.fixed {
		count := w.horizon * float64(len(parts[i].Groups))
		jumps += count
		work += count*float64(1+parts[i].Uniforms()) + float64(len(parts[i].Groups))
	}
	return jumps, work
}

// ready tabulates the counts, once load has shown them to be within reason.
func (c *thresholdCut) ready() *thresholdCut {
	for _, w := range c.fixed {
		c.counts = append(c.counts, variate.NewPoisson(w.horizon))
	}
	return c
}

func (c *thresholdCut) draw(source rand.Source, windows []window) {
	for i := range windows {
		w, fixed := &windows[i], &c.fixed[i]
		w.horizon, w.closing, w.mean = fixed.horizon, -1, fixed.mean
		for g := range w.counts {
			w.counts[g] = c.counts[i].Quantile(stream.Uniform(source))
		}
	}
}

func (c *thresholdCut) logMean(part int, _ *window) float64 { return c.logMeans[part] }

// largestCut is the Ferguson–Klass series: the n largest jumps of all the
// series together. The n-th arrives at a Gamma(n) time, and the others
// uniformly before it.
type largestCut struct {
	n     int
	last  *variate.Gamma
	drop  bool
	total float64 // no jump arrives after this time
	// For each part, by the time of the last arrival.
	horizons, means, logMeans []*lookup.Table
}

func newLargestCut(series *truncation.Series, n int, drop bool) *largestCut {
	sizes := series.Sizes
	c := &largestCut{n: n, drop: drop, last: variate.NewGamma(float64(n)), total: sizes.Activity()}
	for i := range series.Parts {
		c.horizons = append(c.horizons, lookup.New(func(t float64) float64 { return series.Horizon(i, t) }))
		logMean := func(t float64) float64 {
			if drop || t >= c.total {
				return math.Inf(-1)
			}
			return series.After(t)(i, 1)
		}
		c.means = append(c.means, lookup.Within(func(t float64) float64 { return math.Exp(logMean(t)) }, 1e-10, 1e-300))
		c.logMeans = append(c.logMeans, lookup.Within(logMean, 1e-14, 1e-10))
	}
	return c
}

func (c *largestCut) draw(source rand.Source, windows []window) {
	last := c.last.Quantile(stream.Uniform(source))
	for i := range windows {
		w := &windows[i]
		w.horizon, w.closing, w.mean, w.last = c.horizons[i].At(last), -1, c.means[i].At(last), last
	}
	// The series share the arrivals before the last in proportion to their
	// horizons. Under finite activity those may fall short of the last arrival,
	// and the jumps past them are zero.
	left, span := c.n-1, last
	for i := range windows {
		w := &windows[i]
		for g := range w.counts {
			if i == len(windows)-1 && g == len(w.counts)-1 && last < c.total {
				w.counts[g] = left
				break
			}
			w.counts[g] = variate.Binomial(left, w.horizon/span, func() float64 { return stream.Uniform(source) })
			left, span = left-w.counts[g], max(span-w.horizon, 0)
		}
	}
	if last < c.total {
		c.close(source, windows, last)
	}
}

func (c *largestCut) logMean(part int, w *window) float64 {
	if c.drop || w.last >= c.total {
		return math.Inf(-1)
	}
	return c.logMeans[part].At(w.last)
}

// close gives the last arrival to a series, each in proportion to how fast its horizon grows.
func (c *largestCut) close(source rand.Source, windows []window, last float64) {
	const sliver = 0x1p-20
	if w := &windows[0]; len(windows) == 1 && len(w.counts) == 1 {
		w.closing = 0
		w.counts[0]++
		return
	}
	t, i := last*sliver*stream.Uniform(source), 0
	for ; i < len(windows)-1; i++ {
		w := &windows[i]
		if t -= (w.horizon - c.horizons[i].At(last*(1-sliver))) * float64(len(w.counts)); t < 0 {
			break
		}
	}
	w := &windows[i]
	w.closing = int(stream.Uniform(source) * float64(len(w.counts)))
	w.counts[w.closing]++
}
