package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/rank"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/variate"
)

// CoupledOptions say how to draw a vector together with its partner.
type CoupledOptions struct {
	// Order is the power p of the cost, or 0 for 2.
	Order float64
	// Horizon is the expected number of pairs of jumps that NewCoupled keeps, from the
	// largest down; the mean of the rest is added on each side. If it is 0, that moves
	// a coordinate by at most DefaultTolerance of the marginal's mean and standard deviation.
	Horizon float64
	// Seed and FixedSeed are as in Options: by default the seed is a fresh one.
	Seed      uint64
	FixedSeed bool
	Workers   int
	Progress  func(done, total int64)
}

// Coupled draws two vectors together, from one Poisson process on a coupling of
// their Lévy measures. It is safe for concurrent use.
type Coupled struct {
	schedule stream.Schedule
	coupling crv.Coupling
	order    float64
	// A band's pairs are counted for a batch of draws at once, and dealt out at random.
	batch  int
	counts []*variate.Discrete
}

// A CoupledBlock holds consecutive coupled draws.
type CoupledBlock struct {
	// X has a row for each draw, and Partner one for its partner.
	X, Partner []float64
	// Y is the partner's first coordinate, which is all there is to a comonotone one.
	Y []float64
	// Cost is Σ‖s − partner‖ᵖ over the draw's kept pairs of jumps. Under an optimal
	// coupling its mean is W*ₚᵖ, less the cost of the pairs left out.
	Cost []float64
}

// NewCoupled prepares to draw the model with a comonotone partner of the same
// dimension, usually model.Comonotone(). A jump s gets the partner T(Σs)·(1, …, 1),
// where T is the optimal map of Proposition 3. In one dimension that feeds the same
// arrival times to both inverse tails.
func NewCoupled(model, partner crv.Model, opt CoupledOptions) (*Coupled, error) {
	if err := cmp.Or(model.Validate(), partner.Validate(), checkRequest(model, Options{}), checkRequest(partner, Options{})); err != nil {
		return nil, err
	}
	if !(opt.Horizon >= 0) {
		return nil, fmt.Errorf("horizon = %g is out of range: it must be above 0", opt.Horizon)
	}
	ranks, err := rank.New(model, partner, 2)
	if err != nil {
		return nil, err
	}
	if opt.Horizon == 0 {
		own, other := allowedVariance(model.Marginal()), allowedVariance(partner.Marginal())
		opt.Horizon = ranks.LastRank(func(c crv.Coupling, pairs float64) bool {
			return c.Rest[0].Variance <= own && c.Rest[1].Variance <= other || pairs > MaxWorkPerDraw
		})
	}
	return FromCoupling(ranks.Coupling(opt.Horizon), opt)
}

// allowedVariance is what the default truncation may leave out of a coordinate.
func allowedVariance(m crv.Measure) float64 {
	scale := min(m.Moment(1), math.Sqrt(m.Moment(2)))
	if math.IsInf(scale, 1) {
		scale = m.InverseTail(min(1, m.Activity()/2))
	}
	return DefaultTolerance * DefaultTolerance * scale * scale
}

// FromCoupling prepares to draw the two vectors of any coupling, such as one that
// package analytic has computed.
func FromCoupling(coupling crv.Coupling, opt CoupledOptions) (*Coupled, error) {
	const batchWork = 1 << 15
	c := &Coupled{coupling: coupling, order: cmp.Or(opt.Order, 2)}
	if !(c.order >= 1) || math.IsInf(c.order, 1) {
		return nil, fmt.Errorf("order = %g is out of range: it must be at least 1", c.order)
	}
	pairs, work := jumppair.PerDraw(coupling)
	if err := stream.CheckDraw(pairs, work, ""); err != nil {
		return nil, err
	}
	c.schedule = stream.Schedule{Seed: stream.ChooseSeed(opt.Seed, opt.FixedSeed), Workers: opt.Workers, Progress: opt.Progress, Jumps: pairs, Work: work}
	c.batch = max(1, int(batchWork/(work+8)))
	for _, band := range coupling.Bands {
		c.counts = append(c.counts, variate.NewPoisson(float64(c.batch)*band.Rate))
	}
	return c, nil
}

// WorkPerDraw returns the expected number of values computed for a draw, the
// unit of MaxWork.
func (c *Coupled) WorkPerDraw() float64 { return c.schedule.Work }

// UnseenVariance bounds the variance that the truncation takes from a coordinate
// of X, and of its partner.
func (c *Coupled) UnseenVariance() (x, y float64) {
	return c.coupling.Rest[0].Variance, c.coupling.Rest[1].Variance
}

// Stream makes n draws and hands them to visit block by block, in order and one
// call at a time. A block's slices are reused after visit returns.
func (c *Coupled) Stream(ctx context.Context, n int, visit func(CoupledBlock)) error {
	return c.schedule.Run(ctx, n, func() stream.Worker {
		dealer := c.newDealer()
		var b CoupledBlock
		return func(source rand.Source, _, count int) func() error {
			b = CoupledBlock{b.X[:0], b.Partner[:0], b.Y[:0], b.Cost[:0]}
			clear(dealer.drawers)
			for random := rand.New(source); len(b.Y) < count; {
				dealer.deal(random)
				dealer.appendTo(&b, min(c.batch, count-len(b.Y)))
			}
			return func() error { visit(b); return nil }
		}
	})
}

// Sample returns the same n draws as Stream, in one block.
func (c *Coupled) Sample(ctx context.Context, n int) (all CoupledBlock, err error) {
	d := c.coupling.Dim
	if n > MaxHeld/(2*d+2) {
		return all, fmt.Errorf("%d draws are more than the %d numbers that a sample may hold: stream them", n, MaxHeld)
	}
	all.X, all.Partner = make([]float64, 0, max(n, 0)*d), make([]float64, 0, max(n, 0)*d)
	err = c.Stream(ctx, n, func(b CoupledBlock) {
		all = CoupledBlock{append(all.X, b.X...), append(all.Partner, b.Partner...), append(all.Y, b.Y...), append(all.Cost, b.Cost...)}
	})
	return all, err
}

// A dealer makes batches of draws. It holds one worker's scratch space.
type dealer struct {
	*Coupled
	drawers         []func(*rand.Rand, *jumppair.Jump, *jumppair.Jump)
	squaredDistance func(a, b *jumppair.Jump, factor float64) float64
	jumps           [2]jumppair.Jump
	// Each side's draws are their rows plus their commons.
	rows, commons [2][]float64
	costs         []float64
}

func (c *Coupled) newDealer() *dealer {
	d := &dealer{Coupled: c, squaredDistance: jumppair.NewSquaredDistance(c.coupling.Dim), costs: make([]float64, c.batch)}
	d.drawers = make([]func(*rand.Rand, *jumppair.Jump, *jumppair.Jump), len(c.counts))
	for side := range d.rows {
		d.rows[side], d.commons[side] = make([]float64, c.batch*c.coupling.Dim), make([]float64, c.batch)
	}
	return d
}

// deal makes a whole batch, so that a longer run starts with a shorter one.
func (d *dealer) deal(random *rand.Rand) {
	for _, sums := range [][]float64{d.rows[0], d.rows[1], d.commons[0], d.commons[1], d.costs} {
		clear(sums)
	}
	for i, count := range d.counts {
		for range count.Quantile(stream.Uniform(random)) {
			if d.drawers[i] == nil {
				d.drawers[i] = d.coupling.Bands[i].NewDrawer()
			}
			d.drawers[i](random, &d.jumps[0], &d.jumps[1])
			draw := random.IntN(d.batch)
			for side := range d.jumps {
				jump, row := &d.jumps[side], d.rows[side][draw*d.coupling.Dim:]
				d.commons[side][draw] += jump.Common
				for j, coordinate := range jump.Places {
					row[coordinate] += jump.Values[j]
				}
			}
			cost := d.squaredDistance(&d.jumps[0], &d.jumps[1], 1)
			if d.order != 2 {
				cost = math.Pow(cost, d.order/2)
			}
			d.costs[draw] += cost
		}
	}
}

// appendTo adds the first draws of the batch to a block, with their remainders.
func (d *dealer) appendTo(b *CoupledBlock, count int) {
	dim := d.coupling.Dim
	for side, rows := range d.rows {
		for draw := range count {
			row := rows[draw*dim:][:dim]
			for i, mean := range d.coupling.Rest[side].Mean {
				row[i] += d.commons[side][draw] + mean
			}
		}
	}
	b.X, b.Partner, b.Cost = append(b.X, d.rows[0][:count*dim]...), append(b.Partner, d.rows[1][:count*dim]...), append(b.Cost, d.costs[:count]...)
	for row := range slices.Chunk(d.rows[1][:count*dim], dim) {
		b.Y = append(b.Y, row[0])
	}
}
