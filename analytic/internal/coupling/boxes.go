package coupling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// A block is halved so many times into boxes, without measuring them.
	halvings = 4
	perBlock = 1 << halvings
	// inset is the share of its width by which a block is evaluated inside the end of an axis.
	// Other faces are evaluated themselves, so that no cliff goes unseen.
	inset = 1.0 / 12
)

// The end of an axis can hide rare large jumps, so it is also evaluated this near.
var depths = [...]float64{1e-9, 1e-4, 1e-2, inset}

// A block is a box in the chart of a series, so its mass is exact.
type block struct {
	*component
	low, high position
	cuts      [halvings]uint8 // the axes along which it is halved, longest first
	loss      float64         // about what the spread of its jumps adds to a cost
	emphasis  float64         // multiplies the loss, once the jumps' partners are known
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
func (b *block) jump(box int, free *stream, j *jumpMaker) []float64 {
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
	return j.at(b.component, &point, free)
}

// A blockMeter measures blocks, for one goroutine.
type blockMeter struct {
	*problem
	jumpMaker
	points [3][]float64
}

// pointAt returns the point of a block's jump at a share of one axis, and at the middle
// of the others. It stays valid until its slot is used again.
func (p *blockMeter) pointAt(b *block, axis int, share float64, slot int) []float64 {
	var point position
	for k := range b.chart.axes + 1 {
		point[k] = (b.low[k] + b.high[k]) / 2
	}
	point[axis] = b.low[axis] + share*(b.high[axis]-b.low[axis])
	p.points[slot] = p.frame.project(p.at(b.component, &point, nil), resized(p.points[slot], p.frame.dim))
	return p.points[slot]
}

// along returns about the variance of a block's jumps along one axis, and what that loses.
func (p *blockMeter) along(b *block, axis int) (variance, loss float64) {
	opens, shares := [2]bool{b.low[axis] == 0, axis > 0 && b.high[axis] == 1}, [2]float64{0, 1}
	var ends [2][]float64
	for end, open := range opens {
		if open {
			shares[end] = math.Abs(shares[end] - inset)
		}
		ends[end] = p.pointAt(b, axis, shares[end], end)
	}
	longest := max(lengthSq(ends[0]), lengthSq(ends[1]))
	linear := distanceSq(ends[0], ends[1]) / 12 / ((shares[1] - shares[0]) * (shares[1] - shares[0]))
	variance, loss = linear, linear*curvature(longest, p.order)
	for end, open := range opens {
		// The jump at one depth stands for all those up to the next.
		for k := 0; open && k < len(depths)-1; k++ {
			far := p.pointAt(b, axis, math.Abs(float64(end)-depths[k]), 2)
			gapSq := distanceSq(far, ends[end])
			variance += depths[k+1] * gapSq / 2
			loss += depths[k+1] * gapSq / 2 * curvature(max(longest, lengthSq(far)), p.order)
			open = inset*gapSq > linear
		}
	}
	return variance, loss
}

// across returns the least variance and loss that explain the jumps near a block's
// corners. Points along the axes miss a change that takes several of them at once.
func (p *blockMeter) across(b *block) (variance, loss float64) {
	axes := b.chart.axes + 1
	// Each pattern says which axes start at their high end.
	for _, pattern := range [...]int{0b00, 0b01, 0b10, 0b11} {
		for end := range 2 {
			var point position
			for k := range axes {
				share := math.Abs(float64(pattern>>k&1^end) - inset)
				point[k] = b.low[k] + share*(b.high[k]-b.low[k])
			}
			p.points[end] = p.frame.project(p.at(b.component, &point, nil), resized(p.points[end], p.frame.dim))
		}
		if v := distanceSq(p.points[0], p.points[1]) / 12 / float64(axes); v > variance {
			variance, loss = v, v*curvature(max(lengthSq(p.points[0]), lengthSq(p.points[1])), p.order)
		}
	}
	return variance, loss
}

// measure sets a block's cuts, loss and spread.
func (p *blockMeter) measure(b *block) *block {
	var variances, losses [maxAxes]float64
	for k := range b.chart.axes + 1 {
		variances[k], losses[k] = p.along(b, k)
	}
	if b.ray == nil {
		if variance, loss := p.across(b); variance > floats.Sum(variances[:]) {
			var widths [maxAxes]float64
			floats.SubTo(widths[:b.chart.axes+1], b.high[:b.chart.axes+1], b.low[:b.chart.axes+1])
			widths[0] /= b.high[0]
			floats.Mul(widths[:], widths[:])
			floats.AddScaled(variances[:], variance/floats.Sum(widths[:]), widths[:])
			floats.AddScaled(losses[:], loss/floats.Sum(widths[:]), widths[:])
		}
	}
	b.loss = b.emphasis * b.mass() * floats.Sum(losses[:])
	for depth := range b.cuts {
		k := floats.MaxIdx(losses[:])
		b.cuts[depth], variances[k], losses[k] = uint8(k), variances[k]/4, losses[k]/4
	}
	b.spread = floats.Sum(variances[:])
	return b
}

func (p *blockMeter) split(b *block) []*block {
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
		meter := blockMeter{problem: p}
		for _, s := range slices.Concat(p.sides[0], p.sides[1]) {
			b := block{component: s, emphasis: 1}
			for k := range b.high {
				b.high[k] = 1
			}
			// Late in a series large jumps can be too rare for any measurement, so a block
			// that extends that far must not hold early times too.
			end := s.medianArrival / 64
			if s.ray != nil {
				end = s.ownLastArrival
			}
			for ; b.low[0] < s.lastArrival; b.low[0], end = end, 4*end {
				b.high[0] = min(end, s.lastArrival)
				all = append(all, meter.measure(new(b)))
			}
		}
	}
	return bisectWorst(ctx, all, count, func(b *block) float64 { return b.loss },
		func() func(*block) []*block { return (&blockMeter{problem: p}).split })
}
