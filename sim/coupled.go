package sim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/variate"
)

// CoupledOptions say how to draw a vector together with its partner.
type CoupledOptions struct {
	// Order is the power p of the cost, or 0 for 2.
	Order float64
	// Horizon is the expected number of pairs of jumps to keep, from the largest
	// down; the mean of the rest is added on each side. If it is 0, both sides
	// meet DefaultTolerance.
	Horizon float64
	// Map, if set, replaces the optimal map from the sum of a jump's coordinates
	// to its partner. The partner has its right law only if this is a transport map.
	Map      func(sum float64) float64
	Seed     uint64
	Workers  int
	Progress func(done, total int64)
}

// Coupled draws a vector X together with a comonotone vector Y, from one
// Poisson process. A jump s of X has the partner T(Σs)·(1, …, 1), where T = Q∘U₊
// is the optimal map of Proposition 3. In one dimension that feeds the same
// arrival times to both inverse tails. It is safe for concurrent use.
type Coupled struct {
	schedule stream.Schedule
	dim      int
	order    float64
	parts    []part
	cut      *thresholdCut
	// partners gives each part's partner by arrival time or, if bySum, by the sum.
	partners []*lookup.Table
	bySum    bool
	leastSum float64 // a kept jump of X with a smaller sum has no partner
	// Between these two times Y has jumps, and X has none that float64 can tell from 0.
	aloneFrom, aloneTo float64
	aloneCount         *variate.Poisson
	aloneSize          *lookup.Table
	partnerMean        float64
	unseenX, unseenY   float64
}

// A CoupledBlock holds consecutive coupled draws.
type CoupledBlock struct {
	// X has a row for each draw; Y is the common value of the partner's coordinates.
	X, Y []float64
	// Cost is Σ‖s − partner‖ᵖ over the draw's kept pairs of jumps. Its mean is
	// W*ₚᵖ, less the cost of the pairs beyond the horizon.
	Cost []float64
}

// NewCoupled prepares to draw the model with a comonotone partner of the same
// dimension, usually model.Comonotone().
func NewCoupled(model, partner crv.Model, opt CoupledOptions) (*Coupled, error) {
	if err := errors.Join(checkRequest(model, Options{}), checkRequest(partner, Options{})); err != nil {
		return nil, err
	}
	if opt.Order == 0 {
		opt.Order = 2
	}
	switch {
	case model.Dim() != partner.Dim() || !partner.IsComonotone():
		return nil, fmt.Errorf("the partner must be a comonotone vector of dimension %d, not %s", model.Dim(), partner)
	case !(opt.Order >= 1) || math.IsInf(opt.Order, 1):
		return nil, fmt.Errorf("order = %g is out of range: it must be at least 1", opt.Order)
	case !(opt.Horizon >= 0):
		return nil, fmt.Errorf("horizon = %g is out of range: it must be above 0", opt.Horizon)
	}
	sums, err := model.Total()
	if err != nil {
		return nil, err
	}
	target := partner.Marginal()
	if opt.Horizon == 0 {
		opt.Horizon = max(defaultHorizon(sums), defaultHorizon(target))
	}
	c := &Coupled{dim: model.Dim(), order: opt.Order, parts: newParts(model.Parts())}
	c.schedule = stream.Schedule{Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress}

	const logNegligible = -500
	logLeastSum := max(sums.LogInverseTail(opt.Horizon), logNegligible)
	c.leastSum = math.Exp(logLeastSum)
	logThreshold := func(p *part) float64 { return logLeastSum - math.Log(p.Reach) }
	c.cut = newThresholdCut(c.parts, logThreshold, false)
	for _, p := range c.parts {
		c.unseenX += math.Exp(p.LogMomentBelow(2, logThreshold(&p)))
	}
	c.aloneFrom = sums.TailAtLog(logLeastSum)
	c.aloneTo = max(c.aloneFrom, min(opt.Horizon, target.Activity()))
	logLeastPartner := target.LogInverseTail(c.aloneTo)
	c.partnerMean = math.Exp(target.LogMomentBelow(1, logLeastPartner))
	c.unseenY = math.Exp(target.LogMomentBelow(2, logLeastPartner))
	c.schedule.Jumps, c.schedule.Work = c.cut.load(c.parts)
	c.schedule.Jumps, c.schedule.Work = c.schedule.Jumps+c.aloneTo-c.aloneFrom, c.schedule.Work+max(c.schedule.Jumps, c.aloneTo)+float64(c.dim)
	if err := stream.CheckDraw(c.schedule.Jumps, c.schedule.Work, ""); err != nil {
		return nil, err
	}
	c.cut.ready()
	c.aloneCount, c.aloneSize = variate.NewPoisson(c.aloneTo-c.aloneFrom), lookup.New(target.InverseTail)
	c.tabulatePartners(sums, target, opt.Map)
	return c, nil
}

// defaultHorizon is the number of jumps that the default tolerance keeps.
func defaultHorizon(m crv.Measure) float64 {
	series := truncation.New(crv.Scalar(m), false)
	return m.TailAtLog(logThresholdFor(series, DefaultTolerance, false))
}

func (c *Coupled) tabulatePartners(sums, target crv.Measure, custom func(float64) float64) {
	tabulate := func(f func(float64) float64) *lookup.Table { return lookup.Within(f, 1e-10, 1e-300) }
	c.bySum = custom != nil || slices.ContainsFunc(c.parts, func(p part) bool { return !p.ExactReach })
	if c.bySum {
		if custom == nil {
			custom = func(sum float64) float64 { return target.InverseTail(sums.Tail(sum)) }
		}
		c.partners = slices.Repeat([]*lookup.Table{tabulate(custom)}, len(c.parts))
		return
	}
	for i, own := range c.parts {
		c.partners = append(c.partners, tabulate(func(arrival float64) float64 {
			// U₊ at the jump's sum. The part's own share of it is the arrival time.
			tail, logSize := arrival*float64(len(own.Groups)), own.Size.LogInverseTail(arrival)
			for j, other := range c.parts {
				if j != i {
					tail += other.Size.TailAtLog(logSize+math.Log(own.Reach/other.Reach)) * float64(len(other.Groups))
				}
			}
			return target.InverseTail(tail)
		}))
	}
}

// WorkPerDraw returns the expected number of values computed for a draw, the
// unit of MaxWork.
func (c *Coupled) WorkPerDraw() float64 { return c.schedule.Work }

// UnseenVariance bounds the variance that the horizon takes from a coordinate
// of X, and of Y.
func (c *Coupled) UnseenVariance() (x, y float64) { return c.unseenX, c.unseenY }

// Stream makes n draws and hands them to visit block by block, in order and one
// call at a time. A block's slices are reused after visit returns.
func (c *Coupled) Stream(ctx context.Context, n int, visit func(CoupledBlock)) error {
	return c.schedule.Run(ctx, n, func() stream.Worker {
		d := newDrawer(c.parts, c.cut)
		var b CoupledBlock
		return func(source rand.Source, _, count int) func() error {
			b.X = append(b.X[:0], make([]float64, count*c.dim)...)
			b.Y, b.Cost = slices.Grow(b.Y[:0], count)[:count], slices.Grow(b.Cost[:0], count)[:count]
			for i := range count {
				b.Y[i], b.Cost[i] = c.draw(source, d, b.X[i*c.dim:][:c.dim])
			}
			return func() error { visit(b); return nil }
		}
	})
}

// Sample returns the same n draws as Stream, in one block.
func (c *Coupled) Sample(ctx context.Context, n int) (all CoupledBlock, err error) {
	if n > MaxHeld/(c.dim+2) {
		return all, fmt.Errorf("%d draws are more than the %d numbers that a sample may hold: stream them", n, MaxHeld)
	}
	err = c.Stream(ctx, n, func(b CoupledBlock) {
		all.X, all.Y, all.Cost = append(all.X, b.X...), append(all.Y, b.Y...), append(all.Cost, b.Cost...)
	})
	return all, err
}

// draw adds one draw of X to row.
func (c *Coupled) draw(source rand.Source, d *drawer, row []float64) (y, cost float64) {
	c.cut.draw(source, d.windows)
	y = c.partnerMean
	for i := range c.parts {
		p, w, partners := &c.parts[i], &d.windows[i], c.partners[i]
		for g, group := range p.Groups {
			common, inside, outside := w.mean, float64(len(group)), float64(c.dim-len(group))
			for w.counts[g] > 0 {
				arrivals, sizes := d.next(source, w, g, p.size)
				if p.Uniforms() == 0 && !c.bySum {
					partners.Map(d.partners[:], arrivals)
					for k, size := range sizes {
						partner := d.partners[k]
						common += size
						y += partner
						cost += c.power(inside*(size-partner)*(size-partner) + outside*partner*partner)
					}
					continue
				}
				for k, size := range sizes {
					jump := d.split(source, p, arrivals[k], size)
					addTo(row, group, jump)
					partner, pairCost := c.pair(partners, arrivals[k], jump)
					y += partner
					cost += pairCost
				}
			}
			for _, coordinate := range group {
				row[coordinate] += common
			}
		}
	}
	if span := c.aloneTo - c.aloneFrom; span > 1e-12*c.aloneTo {
		for range c.aloneCount.Quantile(stream.Uniform(source)) {
			partner := c.aloneSize.At(c.aloneFrom + span*stream.Uniform(source))
			y += partner
			cost += c.power(float64(c.dim) * partner * partner)
		}
	}
	return y, cost
}

// pair returns the partner of a jump, and the cost of moving the jump there.
func (c *Coupled) pair(partners *lookup.Table, arrival float64, jump []float64) (partner, cost float64) {
	key := arrival
	if c.bySum {
		if key = total(jump); key <= c.leastSum {
			return 0, 0
		}
	}
	partner = partners.At(key)
	squared := float64(c.dim-len(jump)) * partner * partner
	for _, s := range jump {
		squared += (s - partner) * (s - partner)
	}
	return partner, c.power(squared)
}

// power raises a distance, given by its square, to the order.
func (c *Coupled) power(squared float64) float64 {
	if c.order == 2 {
		return squared
	}
	return oddPower(squared, c.order)
}

func oddPower(squared, order float64) float64 {
	switch order {
	case 1:
		return math.Sqrt(squared)
	case 3:
		return squared * math.Sqrt(squared)
	}
	return math.Exp(order / 2 * math.Log(squared))
}
