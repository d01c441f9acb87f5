package coupling

import (
	"context"
	"math"
)

// A cloud holds the boxes of both sides, each as its mass at its central point.
// Box i belongs to block i/perBlock.
type cloud struct {
	frame
	blocks []*block
	points []float64
	masses []float64 // of one box, by block
	order  float64
	powers []float64 // Σxᵢᵖ at each box's centre
}

// origin stands for the origin in place of a box or a cell.
const origin = -1

func newCloud(ctx context.Context, all []*block, f frame, order float64) (*cloud, error) {
	c := &cloud{f, all, make([]float64, len(all)*perBlock*f.dim), make([]float64, len(all)), order, make([]float64, len(all)*perBlock)}
	return c, each(ctx, len(all), func() func(int) {
		var j jumpMaker
		return func(k int) {
			c.masses[k] = all[k].mass() / perBlock
			for box := range perBlock {
				jump := all[k].jump(box, nil, &j)
				f.project(jump, c.point(int32(k*perBlock+box)))
				c.powers[k*perBlock+box] = powerSum(jump, order)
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
func (c *cloud) jump(box int32, free stream, j *jumpMaker) []float64 {
	if box == origin {
		return nil
	}
	return c.blocks[box/perBlock].jump(int(box%perBlock), &free, j)
}

// emphasise weighs the blocks by where arcs take them. A loss was first judged as if
// each jump moved by its own length. It goes with the cost's curvature at the true
// distance, and with the factor by which the transport magnifies the block.
func (c *cloud) emphasise(arcs [][]arc) {
	const leastEmphasis, mostEmphasis, mostMagnified = 1.0 / 30, 1000, 10
	found, assumed := make([]float64, len(c.blocks)), make([]float64, len(c.blocks))
	for _, list := range arcs {
		for _, a := range list {
			apartSq := c.centreSq(a) + 4*(c.spread(a.boxes[0])+c.spread(a.boxes[1]))
			for side, box := range a.boxes {
				if ownSq := lengthSq(c.point(box)) + c.spread(box); ownSq > 0 {
					magnified := min(max(math.Sqrt(lengthSq(c.point(a.boxes[1-side]))/ownSq), 1), mostMagnified)
					found[box/perBlock] += a.mass * magnified * curvature(apartSq, c.order)
					assumed[box/perBlock] += a.mass * curvature(ownSq, c.order)
				}
			}
		}
	}
	for k, b := range c.blocks {
		if assumed[k] > 0 {
			emphasis := min(max(found[k]/assumed[k], leastEmphasis), mostEmphasis)
			b.loss, b.emphasis = b.loss*emphasis/b.emphasis, emphasis
		}
	}
}
