package transport

import (
	"math"
	"math/bits"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// An index finds, for any x, the points y of a side where cost(x, y) - v(y) is
// least, without looking at most of them. It is a k-d tree: tier t holds the
// side's blocks of 2^(leafShift+t) points.
//
// Each node has a majorant of the potentials v in its box: quadratic at order 2, and
// otherwise affine. Its shape comes from a linear fit to the transport map, which gives
// the gradient of v, so it is far tighter than a constant would be.
type index struct {
	*side
	metric    *metric
	leafShift int
	tiers     []tier
	fitted    bool
}

// A tier holds the nodes of one size.
type tier struct {
	axes []vec.Axis // dim for each node
	top  []float64  // for each node, the height that lifts its majorant above v
}

func newIndex(s *side, c *metric) *index {
	t := &index{side: s, metric: c, leafShift: min(bits.Len(uint(s.dim))+2, tileShift)}
	for shift := t.leafShift; ; shift++ {
		count := blockCount(s.len(), shift)
		t.tiers = append(t.tiers, tier{make([]vec.Axis, count*s.dim), make([]float64, count)})
		if count <= 2 {
			return t
		}
	}
}

// refresh brings the nodes up to date with the side's potentials.
func (t *index) refresh(workers int) {
	if !t.fitted {
		last := len(t.tiers) - 1
		blocks.Each(len(t.tiers[last].top), workers, func(_, k int) {
			t.fit(last, k, make([]regression, len(t.tiers)*t.dim))
		})
		t.fitted = true
	}
	blocks.Each(len(t.tiers), workers, func(_, height int) {
		for k := range t.tiers[height].top {
			from, to := block(t.len(), t.leafShift+height, k)
			t.tiers[height].top[k] = t.lift(t.node(height, k), from, to)
		}
	})
}

func (t *index) node(height, k int) []vec.Axis { return t.tiers[height].axes[k*t.dim:][:t.dim] }

// fit shapes a node and those below it. It leaves the node's regressions at the front of
// room, which has a set for each tier.
func (t *index) fit(height, k int, room []regression) {
	node, lines := t.node(height, k), room[:t.dim]
	if height == 0 {
		from, to := block(t.len(), t.leafShift, k)
		for axis := range node {
			node[axis], lines[axis] = t.extent(axis, from, to), t.regress(axis, from, to)
		}
	} else {
		t.fit(height-1, 2*k, room)
		copy(node, t.node(height-1, 2*k))
		if 2*k+1 < len(t.tiers[height-1].top) {
			t.fit(height-1, 2*k+1, room[t.dim:])
			for axis, other := range t.node(height-1, 2*k+1) {
				node[axis], lines[axis] = covering(node[axis], other), lines[axis].merged(room[t.dim+axis])
			}
		}
	}
	t.shape(node, lines)
}

// extent returns the range of one coordinate over the points from to to.
func (m *measure) extent(axis, from, to int) vec.Axis {
	low, high := math.Inf(1), math.Inf(-1)
	for at := from*m.dim + axis; at < to*m.dim; at += m.dim {
		low, high = min(low, m.points[at]), max(high, m.points[at])
	}
	return covering(vec.Axis{Centre: low}, vec.Axis{Centre: high})
}

// covering returns a range that holds two others, whatever the rounding.
func covering(a, b vec.Axis) vec.Axis {
	centre := (min(a.Centre-a.Half, b.Centre-b.Half) + max(a.Centre+a.Half, b.Centre+b.Half)) / 2
	half := max(math.Abs(a.Centre-centre)+a.Half, math.Abs(b.Centre-centre)+b.Half)
	return vec.Axis{Centre: centre, Half: half * (1 + 0x1p-50)}
}

// shape sets the majorant of a node from the regressions in its box.
func (t *index) shape(node []vec.Axis, lines []regression) {
	var length float64
	for k, line := range lines {
		a := &node[k]
		a.Bend = min(0.7*line.slope(), 2) // too much bend loosens the bound more than too little
		a.Unbend, a.Pull = 1/a.Bend, line.meanY+a.Bend*(a.Centre-line.meanX)-a.Centre
		length += a.Pull * a.Pull
	}
	if t.metric.order != 2 {
		_, factor := t.metric.withSlope(length)
		for k := range node {
			node[k].Bend = -factor * node[k].Pull
		}
	}
}

// lift returns the top of a node, with room for all rounding here and in bound.
func (t *index) lift(node []vec.Axis, from, to int) float64 {
	top, size := math.Inf(-1), 0.0
	quadratic := t.metric.order == 2
	for j := from; j < to; j++ {
		w, y := t.upper[j], t.points[j*len(node):][:len(node)]
		for k := range node {
			a := &node[k]
			z := y[k] - a.Centre
			if quadratic {
				w += z * ((a.Bend-1)*z + 2*a.Pull)
			} else {
				w -= z * a.Bend
			}
		}
		if w > top {
			top = w
		}
	}
	for _, a := range node {
		if quadratic {
			size += a.Half * ((a.Bend+2)*a.Half + 2*math.Abs(a.Pull))
		} else {
			size += a.Half * math.Abs(a.Bend)
		}
	}
	return top + 4*t.metric.rounding*(size+math.Abs(top))
}

// margin bounds how far the slacks of q's arcs into node k of a tier are above its
// limits.
func (t *index) margin(q *query, tier *tier, k int) float64 {
	c, node := t.metric, tier.axes[k*t.dim:][:t.dim]
	q.work += 6
	if c.order == 2 {
		return q.ParabolaMargin(node, 1-2*c.rounding) - tier.top[k]
	}
	lengths, costs := &q.costs[0], q.costs[1:2]
	q.Likeliest(lengths, node)
	costs[0] = *lengths
	c.raise(costs)
	return q.TangentMargin(node, lengths, &costs[0], c.order, 4*c.rounding) - tier.top[k]
}

// search serves a query, working outward from the leaf of point near.
func (t *index) search(q *query, near int32) {
	k := int(near) >> t.leafShift
	t.enter(q, 0, k)
	for height := range t.tiers {
		tier := &t.tiers[height]
		if sibling := k ^ 1; sibling < len(tier.top) && !q.skips(t.margin(q, tier, sibling)) {
			t.enter(q, height, sibling)
		}
		k /= 2
	}
}

// enter searches node k of a tier: its points, or its two halves, the more promising
// first.
func (t *index) enter(q *query, height, k int) {
	if height == 0 {
		q.look(t.side, t.leafShift, k)
		return
	}
	tier, near, far := &t.tiers[height-1], 2*k, 2*k+1
	if far == len(tier.top) {
		t.enter(q, height-1, near)
		return
	}
	nearMargin, farMargin := t.margin(q, tier, near), t.margin(q, tier, far)
	if farMargin < nearMargin {
		near, far, nearMargin, farMargin = far, near, farMargin, nearMargin
	}
	if !q.skips(nearMargin) {
		t.enter(q, height-1, near)
	}
	// The limits may have fallen since the margin was found.
	if !q.skips(farMargin) && !q.skips(t.margin(q, tier, far)) {
		t.enter(q, height-1, far)
	}
}
