package coupling

import (
	"context"
	"math"
	"slices"
)

const (
	// A block is halved so many times into boxes, without further probes.
	halvings = 4
	perBlock = 1 << halvings
	// An open end of an axis is probed this share of the block's width inside it.
	// So rare large jumps are seen, and the ends are refined geometrically.
	inset = 1e-9
)

// A block is a box in the chart of a series, so its mass is exact.
type block struct {
	*series
	low, high position
	cuts      [halvings]uint8 // the axes along which it is halved, longest first
	loss      float64         // about what the spread of its jumps adds to a cost
	spread    float64         // about the variance of the jumps of one of its boxes
}

func (b *block) mass() float64 {
	mass := b.weight
	for k := range b.chart.axes + 1 {
		mass *= b.high[k] - b.low[k]
	}
	return mass
}

// jump returns a random jump of one of the block's boxes, or with no stream its
// central one.
func (b *block) jump(box int, free *stream, j *jumper) []float64 {
	point, high := b.low, b.high
	for depth, k := range b.cuts {
		if middle := (point[k] + high[k]) / 2; box>>(halvings-1-depth)&1 == 0 {
			high[k] = middle
		} else {
			point[k] = middle
		}
	}
	for k := range b.chart.axes + 1 {
		share := 0.5
		if free != nil {
			share = free.next()
		}
		point[k] += share * (high[k] - point[k])
	}
	return j.at(b.series, &point, free)
}

// A prober measures blocks, for one goroutine.
type prober struct {
	*problem
	jumper
	ends [2][]float64
}

// measure sets a block's cuts and loss from the jumps at the centres of its faces.
func (p *prober) measure(b *block) *block {
	var centre position
	axes := b.chart.axes + 1
	for k := range axes {
		centre[k] = (b.low[k] + b.high[k]) / 2
	}
	var variances [maxAxes]float64
	var total, longest float64
	for k := range axes {
		margin := inset * (b.high[k] - b.low[k])
		for end, at := range [2]float64{b.low[k] + margin, b.high[k] - margin} {
			point := centre
			point[k] = at
			p.ends[end] = p.frame.project(p.at(b.series, &point, nil), resized(p.ends[end], p.frame.dim))
			longest = max(longest, lengthSq(p.ends[end]))
		}
		variances[k] = distanceSq(p.ends[0], p.ends[1]) / 12
		total += variances[k]
	}
	b.loss, b.spread = b.mass()*total*curvature(longest, p.order), 0
	for depth := range b.cuts {
		k := max(0, slices.Index(variances[:axes], slices.Max(variances[:axes])))
		b.cuts[depth], variances[k] = uint8(k), variances[k]/4
	}
	for _, v := range variances {
		b.spread += v
	}
	return b
}

func (p *prober) split(b *block) []*block {
	k := b.cuts[0]
	middle := (b.low[k] + b.high[k]) / 2
	if k == 0 && b.high[0] > 4*b.low[0] {
		middle = max(math.Sqrt(b.low[0])*math.Sqrt(b.high[0]), b.high[0]/16)
	}
	first, second := *b, *b
	if b.high[k]-b.low[k] < 1e-12*b.high[k] || middle < 1e-250 {
		first.loss = 0
		return []*block{&first}
	}
	first.high[k], second.low[k] = middle, middle
	return []*block{p.measure(&first), p.measure(&second)}
}

// refineBlocks returns about count blocks that divide both sides, from fewer or none.
func (p *problem) refineBlocks(ctx context.Context, all []*block, count int) ([]*block, error) {
	if all == nil {
		probe := prober{problem: p}
		for _, s := range slices.Concat(p.sides[0], p.sides[1]) {
			b := &block{series: s}
			for k := range b.high {
				b.high[k] = 1
			}
			b.high[0] = s.horizon
			all = append(all, probe.measure(b))
		}
	}
	return bisectWorst(ctx, all, count, func(b *block) float64 { return b.loss },
		func() func(*block) []*block { return (&prober{problem: p}).split })
}

// A cloud holds the boxes of both sides, each as its mass at its central point.
// Box i belongs to block i/perBlock.
type cloud struct {
	frame
	blocks []*block
	points []float64
	masses []float64 // of one box, by block
}

// origin stands for the origin in place of a box or a cell.
const origin = -1

func newCloud(ctx context.Context, all []*block, f frame) (*cloud, error) {
	c := &cloud{f, all, make([]float64, len(all)*perBlock*f.dim), make([]float64, len(all))}
	return c, each(ctx, len(all), func() func(int) {
		var j jumper
		return func(k int) {
			c.masses[k] = all[k].mass() / perBlock
			for box := range perBlock {
				f.project(all[k].jump(box, nil, &j), c.point(int32(k*perBlock+box)))
			}
		}
	})
}

func (c *cloud) point(box int32) []float64 {
	if box == origin {
		return nil
	}
	return c.points[int(box)*c.dim:][:c.dim]
}

func (c *cloud) mass(box int32) float64 { return c.masses[box/perBlock] }

func (c *cloud) spread(box int32) float64 {
	if box == origin {
		return 0
	}
	return c.blocks[box/perBlock].spread
}

// jump returns a random jump of a box. The stream is a copy, so that two boxes
// can be given the same uniforms.
func (c *cloud) jump(box int32, free stream, j *jumper) []float64 {
	if box == origin {
		return nil
	}
	return c.blocks[box/perBlock].jump(int(box%perBlock), &free, j)
}
