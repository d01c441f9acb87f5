package transport

import (
	"math"
	"math/bits"

	"github.com/crvsim/crvsim/internal/blocks"
)

// An index finds, for any x, the points y of a side where cost(x, y) - v(y) is
// least, without looking at most of them. It is a k-d tree: tier t holds the
// side's blocks of 2^(leafShift+t) points.
//
// Each node has a smooth function that lies above the potentials v in its box.
// The function's shape comes from the trend of the partners, which gives the
// gradient of v, so it hugs v far more closely than a constant would.
type index struct {
	*side
	metric    *metric
	leafShift int
	tiers     []tier
	fitted    bool
}

// A tier holds the nodes of one size.
type tier struct {
	axes []axis    // dim for each node
	top  []float64 // for each node, the height that lifts its function above v
}

// An axis describes a node along one coordinate. With z = y - centre, the node's
// function is
//
//	top + Σ (1-bend)·z² - 2·pull·z   for order 2,
//	top + Σ bend·z                   for other orders.
type axis struct {
	centre, half float64 // of the box
	pull         float64 // from the centre to its partner
	bend, unbend float64 // unbend is 1/bend, for order 2
}

func newIndex(s *side, c *metric) *index {
	t := &index{side: s, metric: c, leafShift: min(bits.Len(uint(s.dim))+2, 6)}
	for shift := t.leafShift; ; shift++ {
		count := blockCount(s.len(), shift)
		t.tiers = append(t.tiers, tier{make([]axis, count*s.dim), make([]float64, count)})
		if count <= 2 {
			return t
		}
	}
}

// refresh brings the nodes up to date with the side's potentials.
func (t *index) refresh(workers int) {
	blocks.Each(len(t.tiers), workers, func(_, height int) {
		tier := t.tiers[height]
		for k := range tier.top {
			node := tier.axes[k*t.dim : (k+1)*t.dim]
			from, to := block(t.len(), t.leafShift+height, k)
			if !t.fitted {
				t.fit(node, from, to)
			}
			tier.top[k] = t.lift(node, from, to)
		}
	})

	t.fitted = true
}

// fit shapes a node to its points.
func (t *index) fit(node []axis, from, to int) {
	var length float64
	for k := range node {
		line := t.trend(k, from, to)
		line.slope = min(0.7*line.slope, 2) // too much bend loosens the bound more than too little
		centre := (line.low + line.high) / 2
		node[k] = axis{
			centre: centre, half: max(line.high-centre, centre-line.low) * (1 + 0x1p-50),
			pull: line.at(centre) - centre, bend: line.slope, unbend: 1 / line.slope,
		}
		length += node[k].pull * node[k].pull
	}
	if t.metric.order != 2 {
		_, factor := t.metric.withSlope(length)
		for k := range node {
			node[k].bend = -factor * node[k].pull
		}
	}
}

// lift returns the top of a node, with room for all rounding here and in bound.
func (t *index) lift(node []axis, from, to int) float64 {
	top, size := math.Inf(-1), 0.0
	quadratic := t.metric.order == 2
	for j := from; j < to; j++ {
		w, y := t.upper[j], t.points[j*len(node):][:len(node)]
		for k := range node {
			a := &node[k]
			if z := y[k] - a.centre; quadratic {
				w += z * ((a.bend-1)*z + 2*a.pull)
			} else {
				w -= z * a.bend
			}
		}
		if w > top {
			top = w
		}
	}
	for _, a := range node {
		if quadratic {
			size += a.half * ((a.bend+2)*a.half + 2*math.Abs(a.pull))
		} else {
			size += a.half * math.Abs(a.bend)
		}
	}
	return top + 4*t.metric.rounding*(size+math.Abs(top))
}

// bound returns a lower bound on cost(x, y) - v(y) over node k of a tier.
func (t *index) bound(tier *tier, k int, x []float64) float64 {
	node := tier.axes[k*len(x):][:len(x)]
	if t.metric.order != 2 {
		return t.tangentBound(node, x) - tier.top[k]
	}
	// The difference is a convex parabola along each axis.
	var length, rest float64
	for k := range node {
		a := &node[k]
		d := x[k] - a.centre
		e := math.Abs(d - a.pull)
		z := min(e*a.unbend, a.half)
		length += d * d
		rest += z * (a.bend*z - 2*e)
	}
	return length*(1-2*t.metric.rounding) + rest - tier.top[k]
}

// tangentBound replaces the cost, which is convex in y, by its tangent plane at
// the point of the box where x is likeliest to go.
func (t *index) tangentBound(node []axis, x []float64) float64 {
	var length, rest, size float64
	for k := range node {
		a := &node[k]
		d := x[k] - a.centre
		move := min(max(d-a.pull, -a.half), a.half) - d
		length += move * move
	}
	cost, factor := t.metric.withSlope(length)
	for k := range node {
		a := &node[k]
		d := x[k] - a.centre
		z := min(max(d-a.pull, -a.half), a.half)
		gradient := factor * (z - d)
		rest += gradient*z + math.Abs(gradient-a.bend)*a.half
		size += math.Abs(gradient) * a.half
	}
	return cost - rest - 4*t.metric.rounding*(cost+size)
}

// search answers a query, working outward from the leaf of point near.
func (t *index) search(q *query, near int32) {
	k := int(near) >> t.leafShift
	t.enter(q, 0, k)
	for height := range t.tiers {
		tier := &t.tiers[height]
		if sibling := k ^ 1; sibling < len(tier.top) && !q.skips(t.bound(tier, sibling, q.x)-q.upper) {
			t.enter(q, height, sibling)
		}
		k /= 2
	}
}

// descend searches nodes k and k+1 of a tier, the more promising first.
func (t *index) descend(q *query, height, k int) {
	tier := &t.tiers[height]
	near, far := k, k+1
	nearBound, farBound := t.bound(tier, near, q.x)-q.upper, math.Inf(1)
	if far < len(tier.top) {
		farBound = t.bound(tier, far, q.x) - q.upper
	}
	q.work += 8
	if farBound < nearBound {
		near, far, nearBound, farBound = far, near, farBound, nearBound
	}
	if !q.skips(nearBound) {
		t.enter(q, height, near)
	}
	if !q.skips(farBound) {
		t.enter(q, height, far)
	}
}

func (t *index) enter(q *query, height, k int) {
	if height > 0 {
		t.descend(q, height-1, 2*k)
		return
	}
	from, to := block(len(t.upper), t.leafShift, k)
	q.work += to - from
	keep, x, c := 1-t.metric.rounding, q.x, t.metric
	points := t.points[from*len(x):]
	for j, v := range t.upper[from:to] {
		cost := c.of(squaredDistance(x, points[j*len(x):]))
		if cost*keep-v < q.screen {
			q.offer(slack(cost, q.u, t.potentials[from+j]), from+j)
		}
	}
}
