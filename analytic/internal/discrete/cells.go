package discrete

import (
	"container/heap"
	"math"

	"github.com/crvsim/crvsim/empirical"
	"gonum.org/v1/gonum/floats"
)

// A cell is a set of points of a cloud, in the cloud's order.
type cell struct {
	members    []int32
	mass       float64
	centroid   []float64
	distortion float64 // what is lost by moving the members to the centroid
	settled    bool    // it cannot be split
}

// A partition divides a cloud into cells. It is a heap with the cell that is
// next to be split on top.
type partition struct {
	cloud *cloud
	order float64
	// skew moves each cut off the centroid, by so many standard deviations. The
	// two sides differ in it. If nearly equal measures had nearly equal cells,
	// every level would match them one to one, and seem to have converged.
	skew  float64
	cells []cell
	spare []int32
}

func newPartition(c *cloud, order, skew float64) *partition {
	p := &partition{cloud: c, order: order, skew: skew}
	members := make([]int32, len(c.weights))
	for i := range members {
		members[i] = int32(i)
	}
	start := 0
	for _, end := range c.pieces {
		heap.Push(p, p.newCell(members[start:end]))
		start = end
	}
	return p
}

func (p *partition) Len() int      { return len(p.cells) }
func (p *partition) Swap(i, j int) { p.cells[i], p.cells[j] = p.cells[j], p.cells[i] }
func (p *partition) Push(c any)    { p.cells = append(p.cells, c.(cell)) }

func (p *partition) Less(i, j int) bool {
	a, b := &p.cells[i], &p.cells[j]
	if a.settled != b.settled {
		return b.settled
	}
	return a.distortion > b.distortion
}

func (p *partition) Pop() any {
	last := p.cells[len(p.cells)-1]
	p.cells = p.cells[:len(p.cells)-1]
	return last
}

func (p *partition) newCell(members []int32) cell {
	c := cell{members: members, centroid: make([]float64, p.cloud.dim)}
	for _, i := range members {
		w := p.cloud.weights[i]
		c.mass += w
		for k, x := range p.cloud.point(i) {
			c.centroid[k] += w * x
		}
	}
	if c.mass > 0 {
		floats.Scale(1/c.mass, c.centroid)
	}
	centreSq := floats.Dot(c.centroid, c.centroid)
	for _, i := range members {
		c.distortion += p.cloud.weights[i] * distortion(distanceSq(p.cloud.point(i), c.centroid), centreSq, p.order)
	}
	c.settled = c.distortion == 0
	return c
}

// distortion scores the gap from a point to its centroid, as its power
// max(2, order). Centroids leave a second-order error, which from order 2 on
// Hölder's inequality bounds by the gap's moment, however far a jump travels.
// Below order 2 the gap is weighed by the curvature of the cost at the distance
// that a jump typically travels, which is its length.
func distortion(gapSq, centreSq, order float64) float64 {
	if order >= 2 || gapSq == 0 {
		return power(gapSq, order)
	}
	lengthSq := centreSq + gapSq
	return gapSq / lengthSq * power(lengthSq, order)
}

// refine splits cells until there are n, or none can be split.
func (p *partition) refine(n int) {
	for len(p.cells) < n && !p.cells[0].settled {
		c := heap.Pop(p).(cell)
		if k := p.bisect(c); 0 < k && k < len(c.members) {
			heap.Push(p, p.newCell(c.members[:k]))
			heap.Push(p, p.newCell(c.members[k:]))
		} else {
			c.settled = true
			heap.Push(p, c)
		}
	}
}

// bisect moves to the front the members on one side of a plane normal to the
// cell's long axis, and returns their number.
func (p *partition) bisect(c cell) int {
	along := func(axis, x []float64) float64 {
		var sum float64
		for k, a := range axis {
			sum += a * (x[k] - c.centroid[k])
		}
		return sum
	}
	// Two steps of power iteration, from the member that adds most variance.
	axis, next := make([]float64, len(c.centroid)), make([]float64, len(c.centroid))
	var most float64
	for _, i := range c.members {
		if v := p.cloud.weights[i] * distanceSq(p.cloud.point(i), c.centroid); v > most {
			most = v
			floats.SubTo(axis, p.cloud.point(i), c.centroid)
		}
	}
	for range 2 {
		floats.Scale(1/floats.Norm(axis, 2), axis)
		clear(next)
		for _, i := range c.members {
			x := p.cloud.point(i)
			pull := p.cloud.weights[i] * along(axis, x)
			for k := range next {
				next[k] += pull * (x[k] - c.centroid[k])
			}
		}
		axis, next = next, axis
	}
	length := floats.Norm(axis, 2) // the mass times the variance along the axis
	floats.Scale(1/length, axis)
	var furthest float64
	for _, i := range c.members {
		furthest = max(furthest, along(axis, p.cloud.point(i)))
	}
	cut := p.skew * min(math.Sqrt(length/c.mass), furthest)
	front, back := c.members[:0], p.spare[:0]
	for _, i := range c.members {
		if along(axis, p.cloud.point(i)) > cut {
			front = append(front, i)
		} else {
			back = append(back, i)
		}
	}
	copy(c.members[len(front):], back)
	p.spare = back
	return len(front)
}

// centroids returns the measure with each cell's mass at its centroid.
func (p *partition) centroids() empirical.Sample {
	s := empirical.Sample{Dim: p.cloud.dim}
	for _, c := range p.cells {
		s.Points, s.Weights = append(s.Points, c.centroid...), append(s.Weights, c.mass)
	}
	return s
}

func (p *partition) distortion() float64 {
	var sum float64
	for _, c := range p.cells {
		sum += c.distortion
	}
	return sum
}

func distanceSq(x, y []float64) float64 {
	var sum float64
	for k, v := range x {
		sum += (v - y[k]) * (v - y[k])
	}
	return sum
}

// power returns a length to the given order, from its square.
func power(lengthSq, order float64) float64 {
	switch order {
	case 1:
		return math.Sqrt(lengthSq)
	case 2:
		return lengthSq
	case 3:
		return lengthSq * math.Sqrt(lengthSq)
	}
	return math.Exp(order / 2 * math.Log(lengthSq))
}
