package cubature

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
)

const (
	// nestedTolerance is the relative error that each level of the nested rules may have.
	nestedTolerance = 3e-7
	// The trapezoid rule is in t, where z = centre + scale·bend·sinh(t/bend): even steps
	// within bend scales of the centre, and growing ones in the tails.
	bend = 4
	// widestScale bounds a rule's scale. A flat peak can still end in an edge of about this width.
	widestScale = 1.5
	// usualSpan is about the range of t, over which a line shares its error among its nodes.
	usualSpan = 16
	// deepestValley is the most that a line crosses for sure.
	deepestValley = 12
	// Within spikeRange of its centre, a line's steps are at most spikeStep times the finest width.
	spikeRange, spikeStep = 6, 3
	// The integration stops after so many points, or nanoseconds of work.
	mostEvaluations, mostWork = 1 << 23, 2e11
)

// An integral is that over the last coordinates, with the first ones fixed. Its numbers are
// in the unit of the density at the mode.
type integral struct {
	value, absErr float64
	// Either the integral is one point, or it has nodes, which have been given weights.
	point []float64
	nodes []node
}

type node struct {
	integral
	weight float64
}

// nested integrates one coordinate at a time. Each line has its own centre, scale and step.
type nested struct {
	*Peak
	functions   *pool
	evaluations atomic.Int64
	outOfRange  atomic.Bool
}

func (p *Peak) integrateNested(ctx context.Context) (*Rule, error) {
	if p.valley > deepestValley {
		return nil, errSeparateModes
	}
	n := &nested{Peak: p, functions: newPool(ctx, p.Density)}
	guess := 1.0
	for i := range p.mode {
		guess *= math.Sqrt(2*math.Pi) * n.scale(i)
	}
	whole := n.line(nil, nil, nestedTolerance*guess)
	if aim := float64(len(p.mode)) * nestedTolerance; whole.absErr > (aim+4*p.Noise)*whole.value && !n.stopped() {
		whole = n.line(nil, nil, nestedTolerance*min(guess, whole.value)/10)
	}
	switch {
	case ctx.Err() != nil || n.outOfRange.Load():
		return nil, cmp.Or(ctx.Err(), ErrRange)
	case n.stopped():
		return nil, errors.New("its density is too rough to integrate")
	}
	rule := &Rule{LogIntegral: p.top + math.Log(whole.value), Error: whole.absErr / whole.value}
	var points [][]float64
	var logWeights []float64
	whole.visit(1, func(point []float64, weight float64) {
		points, logWeights = append(points, point), append(logWeights, p.top+math.Log(weight))
	})
	rule.setPoints(points, logWeights)
	return rule, nil
}

func (in *integral) visit(weight float64, visitor func(point []float64, weight float64)) {
	if in.point != nil {
		visitor(in.point, weight*in.value)
	}
	for k := range in.nodes {
		in.nodes[k].visit(weight*in.nodes[k].weight, visitor)
	}
}

func (n *nested) stopped() bool {
	return float64(n.evaluations.Load()) > min(mostEvaluations, mostWork/n.Work) || n.outOfRange.Load() || n.functions.ctx.Err() != nil
}

func (n *nested) scale(i int) float64 { return min(n.factor.At(i, i), widestScale) }

// conditionalMean completes a point by the means of the normal law, given its first coordinates.
func (n *nested) conditionalMean(first []float64) (z [mostNested]float64) {
	var white [mostNested]float64
	for i, centre := range n.mode {
		for j := range i {
			centre += n.factor.At(i, j) * white[j]
		}
		z[i] = centre
		if i < len(first) {
			z[i], white[i] = first[i], (first[i]-centre)/n.factor.At(i, i)
		}
	}
	return z
}

// inner returns the integral over the coordinates that come after the first ones and z.
func (n *nested) inner(f Function, first []float64, z, tolerance float64) integral {
	point := append(first[:len(first):len(first)], z)
	if len(point) < len(n.mode) {
		return n.line(f, point, tolerance)
	}
	logValue := f.Log(point)
	if math.IsNaN(logValue) {
		n.outOfRange.Store(true)
	}
	return integral{value: math.Exp(orNothing(logValue) - n.top), point: point}
}

// height is the log-density at a point's first coordinates, with the others at their conditional modes.
func (n *nested) height(f Function, first []float64) float64 {
	if len(first) == len(n.mode) {
		return orNothing(f.Log(first))
	}
	_, _, top := n.locate(f, first)
	return top
}

// locate finds the mode of the coordinate after the first ones, with its scale and height.
func (n *nested) locate(f Function, first []float64) (centre, scale, top float64) {
	const mostRounds, sharpest = 80, 4
	point := append(first[:len(first):len(first)], 0)
	at := func(z float64) float64 {
		point[len(first)] = z
		return n.height(f, point)
	}
	centre, scale = n.conditionalMean(first)[len(first)], n.scale(len(first))
	top = at(centre)
	for range mostRounds {
		left, right := at(centre-scale), at(centre+scale)
		if best := max(left, right); best > top {
			stride := math.Copysign(scale, right-left)
			for ; best > top && math.Abs(stride) < 1e15; stride *= 2 {
				centre, top = centre+stride, best
				best = at(centre + 2*stride)
			}
			scale = math.Abs(stride) / 2
			continue
		}
		curvature := 2*top - left - right
		switch {
		case math.IsInf(top, -1) || curvature == 0:
			return centre, min(scale, widestScale), top
		case curvature <= sharpest:
			return centre + scale*(right-left)/(2*curvature), min(scale/math.Sqrt(curvature), widestScale), top
		}
		scale /= min(math.Sqrt(curvature), sharpest)
	}
	return centre, min(scale, widestScale), top
}

// A trapezoid is the rule on one line. Its nodes are at the multiples of step, from the lowest on.
type trapezoid struct {
	*nested
	f                              Function // nil on the outermost line, whose nodes run in parallel
	first                          []float64
	centre, scale, step, tolerance float64
	lowest                         int
	nodes                          []node // with the weights of a step of 1
}

// line integrates over the coordinates after the first ones, to an absolute tolerance. The error
// that it states is that of the rule with twice the step.
func (n *nested) line(f Function, first []float64, tolerance float64) integral {
	const mostHalvings = 12
	t := trapezoid{nested: n, f: f, first: first, centre: n.mode[0], scale: n.scale(0), tolerance: tolerance}
	top := n.top
	if len(first) > 0 {
		t.centre, t.scale, top = n.locate(f, first)
	}
	size := top - n.top - math.Log(tolerance) // in logarithms, of the integral over the tolerance
	for i := len(first); i < len(n.mode); i++ {
		size += math.Log(math.Sqrt(2*math.Pi) * n.scale(i))
	}
	// For a normal density the error at twice the step would be 2·exp(−π²/(2·step²)). Others need more.
	const caution = 0.72
	t.step = min(1, caution*math.Pi/math.Sqrt(2*max(size+1, 1)))
	t.march()
	for halvings := 0; ; halvings++ {
		var sums [2]float64
		ends := t.nodes[0].weighted() + t.nodes[len(t.nodes)-1].weighted()
		whole := integral{nodes: t.nodes, absErr: ends}
		for k, node := range t.nodes {
			sums[k%2] += t.step * node.weighted()
			whole.absErr += t.step * node.weight * node.absErr
		}
		whole.value = sums[0] + sums[1]
		difference := math.Abs(sums[0] - sums[1])
		if difference <= tolerance+n.Noise*whole.value && t.seesSpikes() || halvings == mostHalvings || n.stopped() {
			n.evaluations.Add(int64(len(t.nodes)))
			if !t.seesSpikes() {
				whole.absErr += whole.value
			}
			for k := range t.nodes {
				t.nodes[k].weight *= t.step
			}
			whole.absErr += difference
			return whole
		}
		t.halve()
	}
}

func (t *trapezoid) seesSpikes() bool {
	widest := min(max(t.nodes[0].weight, t.nodes[len(t.nodes)-1].weight), math.Hypot(t.scale, spikeRange/float64(bend)))
	return t.step*widest <= spikeStep*t.Finest
}

func (n *node) weighted() float64 { return n.weight * n.value }

// evaluate sets the nodes at so many steps from the centre.
func (t *trapezoid) evaluate(nodes []node, steps func(k int) int) {
	one := func(f Function, k int) {
		grown := math.Exp(float64(steps(k)) * t.step / bend)
		weight := t.scale * (grown + 1/grown) / 2
		z := t.centre + t.scale*bend*(grown-1/grown)/2
		nodes[k] = node{t.inner(f, t.first, z, t.tolerance/(usualSpan*weight)), weight}
	}
	if t.f == nil {
		t.functions.each(len(nodes), math.Pow(2*usualSpan, float64(len(t.mode)-1)), one)
		return
	}
	for k := range nodes {
		one(t.f, k)
	}
}

// march lays nodes outwards until the integrand has vanished at both ends.
func (t *trapezoid) march() {
	const core, vanished, farthest = 2, 0.05, 160
	half := int(core / t.step)
	t.lowest, t.nodes = -half, make([]node, 2*half+1, 8*half+8)
	t.evaluate(t.nodes, func(k int) int { return k - half })
	goesOn := func(end, before *node) bool {
		// Under a random mass a tail is a power of z, which never halves in a step. It ends when
		// the rest, as a geometric series, is far below the tolerance.
		const slowVanished = 1e-6
		ratio := end.weighted() / before.weighted()
		fallsSlowly := ratio > 0.5 && end.weighted() > slowVanished*t.tolerance*(1-ratio)
		return end.weighted() > vanished*t.tolerance || fallsSlowly
	}
	for !t.stopped() {
		var places []int
		last := len(t.nodes) - 1
		if goesOn(&t.nodes[0], &t.nodes[1]) {
			places = append(places, t.lowest-1)
		}
		if goesOn(&t.nodes[last], &t.nodes[last-1]) {
			places = append(places, t.lowest+last+1)
		}
		if len(places) == 0 {
			return
		}
		if float64(len(t.nodes))*t.step > farthest {
			t.outOfRange.Store(true)
		}
		var ends [2]node
		t.evaluate(ends[:len(places)], func(k int) int { return places[k] })
		for k, place := range places {
			if place < 0 {
				t.lowest, t.nodes = place, slices.Insert(t.nodes, 0, ends[k])
			} else {
				t.nodes = append(t.nodes, ends[k])
			}
		}
	}
}

func (t *trapezoid) halve() {
	t.step, t.lowest = t.step/2, 2*t.lowest
	between := make([]node, len(t.nodes)-1)
	t.evaluate(between, func(k int) int { return t.lowest + 2*k + 1 })
	all := make([]node, 0, 2*len(t.nodes))
	for k := range between {
		all = append(all, t.nodes[k], between[k])
	}
	t.nodes = append(all, t.nodes[len(between)])
}
