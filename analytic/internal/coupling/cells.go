package coupling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// rayEmphasis multiplies the loss of a cell on a ray, where more cells are cheap.
const rayEmphasis = 16

// A cell is a set of nearby boxes of one series.
type cell struct {
	*component
	boxes    []int32
	mass     float64
	centroid []float64
	spread   float64 // the variance of its jumps
	longest  int     // the coordinate with most of that
	loss     float64
}

// newCells divides the boxes of both sides into about count cells.
func newCells(ctx context.Context, c *cloud, count int) (sides [2][]*cell, err error) {
	boxes := make([]int32, len(c.blocks)*perBlock)
	for i := range boxes {
		boxes[i] = int32(i)
	}
	var cells []*cell
	first := divider{cloud: c}
	for start, k := 0, 1; k <= len(c.blocks); k++ {
		if k == len(c.blocks) || c.blocks[k].component != c.blocks[start].component {
			cells, start = append(cells, first.gather(boxes[start*perBlock:k*perBlock])), k
		}
	}
	cells, err = bisectWorst(ctx, cells, count, func(c *cell) float64 { return c.loss },
		func() func(*cell) []*cell { return (&divider{cloud: c}).split })
	for _, c := range cells {
		sides[c.side] = append(sides[c.side], c)
	}
	return sides, err
}

// A divider splits cells, for one goroutine.
type divider struct {
	*cloud
	axis, along, sums []float64
	spare             []int32
}

func (d *divider) gather(boxes []int32) *cell {
	c := &cell{component: d.blocks[boxes[0]/perBlock].component, boxes: boxes, centroid: make([]float64, d.dim)}
	for _, box := range boxes {
		mass := d.mass(box)
		c.mass += mass
		for k, x := range d.point(box) {
			c.centroid[k] += mass * x
		}
	}
	if c.mass == 0 {
		return c
	}
	floats.Scale(1/c.mass, c.centroid)
	centreSq := lengthSq(c.centroid)
	d.sums = resized(d.sums, d.dim)
	clear(d.sums)
	for _, box := range boxes {
		mass, gapSq := d.mass(box), 0.0
		for k, x := range d.point(box) {
			part := (x - c.centroid[k]) * (x - c.centroid[k])
			gapSq += part
			d.sums[k] += mass * part
		}
		c.spread += mass * (gapSq + d.spread(box))
		c.loss += d.blocks[box/perBlock].emphasis * mass * gapSq * curvature(centreSq+gapSq, d.order)
	}
	c.spread, c.longest = c.spread/c.mass, floats.MaxIdx(d.sums)
	if c.ray != nil {
		c.loss *= rayEmphasis
	}
	return c
}

// split cuts a cell across its long axis, found by one step of power iteration.
func (d *divider) split(c *cell) []*cell {
	d.axis, d.along = resized(d.axis, d.dim), resized(d.along, len(c.boxes))
	clear(d.axis)
	for _, box := range c.boxes {
		x := d.point(box)
		pull := d.mass(box) * (x[c.longest] - c.centroid[c.longest])
		for k := range x {
			d.axis[k] += pull * (x[k] - c.centroid[k])
		}
	}
	floats.Scale(1/math.Abs(d.axis[c.longest]), d.axis)
	var second, third float64
	for i, box := range c.boxes {
		var z float64
		for k, x := range d.point(box) {
			z += d.axis[k] * (x - c.centroid[k])
		}
		share := d.mass(box) * z * z
		d.along[i], second, third = z, second+share, third+share*z
	}
	// This cut is half way between the two points that share three moments with
	// the cell. At the centroid, countless small jumps would pin it near the origin.
	cut := third / (2 * second)
	front, back := c.boxes[:0], d.spare[:0]
	for i, box := range c.boxes {
		if d.along[i] > cut {
			front = append(front, box)
		} else {
			back = append(back, box)
		}
	}
	d.spare = back
	copy(c.boxes[len(front):], back)
	if len(front) == 0 || len(back) == 0 {
		c.loss = 0
		return []*cell{c}
	}
	return []*cell{d.gather(slices.Clip(front)), d.gather(c.boxes[len(front):])}
}
