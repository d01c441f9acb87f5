package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// largestCut is the Ferguson–Klass series: the n largest jumps of all the
// series together. The n-th arrives at a Gamma(n) time, and the others
// uniformly before it.
type largestCut struct {
	n     int
	last  *variate.Inverse
	drop  bool
	total float64 // no jump arrives after this time
	// For each part, by the time of the last arrival.
	horizons, means, logMeans []*lookup.Table
	// If the series' shares of the arrivals are constant and never end: their
	// running sum over the parts, and a count for a series of each part.
	shares []float64
	counts []*variate.Discrete
}

func newLargestCut(series *series.Representation, parts []part, n int, drop bool, sets int) *largestCut {
	c := &largestCut{n: n, drop: drop, last: variate.NewGamma(float64(n)), total: series.Sizes.Activity()}
	late := float64(n) + 4*math.Sqrt(float64(n)) + 4 // the last arrival is seldom after this
	constant := math.IsInf(c.total, 1)
	for i := range parts {
		parts[i].ready(series.ExpectedJumps(i, late), sets, 0, true)
		c.horizons = append(c.horizons, lookup.New(func(t float64) float64 { return series.ExpectedJumps(i, t) }))
		logMean := func(t float64) float64 {
			if drop || t >= c.total {
				return math.Inf(-1)
			}
			return series.After(t)(i, 1)
		}
		c.means = append(c.means, lookup.Within(func(t float64) float64 { return math.Exp(logMean(t)) }, 1e-10, 1e-300))
		c.logMeans = append(c.logMeans, lookup.Within(logMean, 1e-14, 1e-10))
		constant = constant && parts[i].Share > 0
	}
	if constant {
		// Poisson counts of this mean in all exceed n − 1 about once in six.
		mean, sum := max(float64(n-1)-math.Sqrt(float64(n)), 0), 0.0
		for _, p := range parts {
			sum += p.Share * float64(len(p.Groups))
			c.shares, c.counts = append(c.shares, sum), append(c.counts, variate.NewPoisson(mean*p.Share))
		}
	}
	return c
}

func (c *largestCut) draw(d *drawer) {
	d.lasts = resized(d.lasts, d.batch)
	c.last.Quantiles(d.lasts, d.freshUniforms(d.batch))
	for i := range d.parts {
		w, slots := &d.windows[i], d.slots(i)
		w.counts, w.horizons, w.means = resized(w.counts, slots), resized(w.horizons, slots), resized(w.means, d.batch)
		w.closing, w.dealt, w.pooled = w.closing[:0], 0, nil
		if d.parts[i].lean != nil && !c.drop && math.IsInf(c.total, 1) {
			c.logMeans[i].Map(w.means, d.lasts)
			exponentiate(w.means)
		} else {
			c.means[i].Map(w.means, d.lasts)
		}
		c.setHorizons(d, i)
	}
	only := &d.windows[0]
	for draw, last := range d.lasts {
		switch {
		case len(d.parts) == 1 && len(only.counts) == d.batch && last < c.total:
			only.counts[draw], only.closing = int64(c.n-1), append(only.closing, int32(draw))
		case c.shares != nil:
			c.shareEvenly(d, draw)
		default:
			c.share(d, draw, last)
		}
	}
}

func (c *largestCut) setHorizons(d *drawer, part int) {
	horizons := d.windows[part].horizons
	if share := d.parts[part].Share; share > 0 && c.shares != nil {
		for draw, last := range d.lasts {
			horizons[draw] = share * last
		}
	} else {
		c.horizons[part].Map(horizons, d.lasts)
	}
	spread(horizons, d.batch)
}

// shareEvenly gives out the arrivals by constant shares. Independent Poisson counts
// are multinomial given their sum, so they place most, and the rest go one by one.
func (c *largestCut) shareEvenly(d *drawer, draw int) {
	left := -1
	for left < 0 {
		left = c.n - 1
		for i := range d.parts {
			counts := d.windows[i].counts
			for slot := draw; slot < len(counts); slot += d.batch {
				count := c.counts[i].Quantile(d.uniform())
				counts[slot], left = int64(count), left-count
			}
		}
	}
	for ; left >= 0; left-- {
		u := d.uniform() * c.shares[len(c.shares)-1]
		i := 0
		for _, share := range c.shares[:len(c.shares)-1] {
			i += int(math.Float64bits(share-u) >> 63) // a branch would be a coin toss
		}
		p, w := &d.parts[i], &d.windows[i]
		slot := min(int((c.shares[i]-u)/p.Share), len(p.Groups)-1)*d.batch + draw
		if left == 0 {
			w.closing = append(w.closing, int32(slot))
		} else {
			w.counts[slot]++
		}
	}
}

// share gives out the arrivals before the last in proportion to the horizons. Under
// finite activity those may fall short of the last arrival, and the jumps past them
// are zero.
func (c *largestCut) share(d *drawer, draw int, last float64) {
	left, span := c.n-1, last
	for i := range d.parts {
		w := &d.windows[i]
		for slot := draw; slot < len(w.counts); slot += d.batch {
			count := left
			if i < len(d.parts)-1 || slot+d.batch < len(w.counts) || last >= c.total {
				count = variate.Binomial(left, w.horizons[slot]/span, d.uniform)
			}
			w.counts[slot], left, span = int64(count), left-count, max(span-w.horizons[slot], 0)
		}
	}
	if last < c.total {
		c.close(d, draw, last)
	}
}

// close gives the last arrival to a series, each in proportion to how fast its horizon grows.
func (c *largestCut) close(d *drawer, draw int, last float64) {
	const sliver = 0x1p-20
	t, i := last*sliver*d.uniform(), 0
	for ; i < len(d.parts)-1; i++ {
		growth := d.windows[i].horizons[draw] - c.horizons[i].At(last*(1-sliver))
		if t -= growth * float64(len(d.parts[i].Groups)); t < 0 {
			break
		}
	}
	group := int(d.uniform() * float64(len(d.parts[i].Groups)))
	d.windows[i].closing = append(d.windows[i].closing, int32(group*d.batch+draw))
}

func (c *largestCut) logMean(d *drawer, part, draw int) float64 {
	if c.drop || d.lasts[draw] >= c.total {
		return math.Inf(-1)
	}
	return c.logMeans[part].At(d.lasts[draw])
}
