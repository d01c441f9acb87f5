package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/radix"
)

// On a sparse level the coarse plan says little about the fine one, and the simplex
// would need ten pivots for each point to get away from it. A better start comes from
// the quadratically regularised problem, solved roughly by coordinate ascent on its dual.
// There an arc's flow is its gain times how far its slack is below zero.

// regularised holds that problem. Its nodes are the sources, then the sinks.
type regularised struct {
	graph
	slacks, gain   []float64 // of each arc
	masses, ranges []float64 // of each node; a side's masses add up to 1
	rises          []float64 // of each node's potential
	sinks          []load
}

// smoothStart replaces the plan by a greedy one, and returns the arcs with the likeliest
// first. It returns nil if the points are on many scales: there the ascent would
// converge too slowly, and the coarse plan is the better guide.
func (l *level) smoothStart() []arc {
	const (
		sweeps             = 30
		strongest, weakest = 1.5, 0.4 // the strength of the regularisation at the first sweep and the last
	)
	ranges := slices.Concat(l.a.slackRanges, l.b.slackRanges)
	usual := roughMedian(len(ranges), func(k int) float64 { return ranges[k] })
	if !(slices.Max(ranges) < 10*usual && usual > 0x1p-500) { // the second keeps the gain finite
		return nil
	}
	for k := range ranges {
		ranges[k] = max(ranges[k], usual/16)
	}
	s := l.newRegularised(ranges)
	for sweep := range sweeps {
		s.relax(strongest * math.Pow(weakest/strongest, float64(sweep)/sweeps))
	}
	arcs := l.arcs.asNodes()
	for k, a := range arcs {
		s.slacks[k] = (s.slacks[k] - s.rises[a.from] - s.rises[a.to]) / min(ranges[a.from], ranges[a.to])
	}
	_, order := radix.Ranked(s.slacks)
	ranked := make([]arc, len(arcs))
	for place, k := range order {
		ranked[place] = arcs[k]
	}
	// What the greedy plan has left over may have to go very far, as between clusters.
	plan := l.greedyPlan(ranked)
	if !(l.planSlack(plan) < 2*l.planSlack(l.moves)) {
		return nil
	}
	l.moves = plan
	return ranked
}

func (l *level) newRegularised(ranges []float64) *regularised {
	n, total := l.a.len(), l.a.total().float()
	s := &regularised{
		graph: l.arcs, slacks: l.slacks(nil), gain: make([]float64, len(l.arcs.to)),
		ranges: ranges, rises: make([]float64, len(ranges)), sinks: make([]load, l.b.len()),
	}
	for _, w := range slices.Concat(l.a.masses, l.b.masses) {
		s.masses = append(s.masses, w.float()/total)
	}
	for i := range n {
		for k := s.start[i]; k < s.start[i+1]; k++ {
			j := n + int(s.to[k])
			s.gain[k] = min(s.masses[i], s.masses[j]) / min(ranges[i], ranges[j])
		}
	}
	return s
}

// A load is the flow through a node, and its rate of change with the potential.
type load struct{ flow, rate float64 }

// add counts an arc that is violated by so much, unless that is negative. It
// takes no branch, as none could be predicted.
func (l load) add(violation, gain float64) load {
	rate := math.Float64frombits(math.Float64bits(gain) &^ uint64(int64(math.Float64bits(violation))>>63))
	return load{l.flow + rate*violation, l.rate + rate}
}

// relax takes Newton's step for each source and then for each sink, toward a flow of
// weight times its mass. A node with no flow rises by a few of its ranges of slack.
func (s *regularised) relax(weight float64) {
	n, sinks := len(s.start)-1, s.sinks
	step := func(node int, l load) {
		s.rises[node] += min((weight*s.masses[node]-l.flow)/l.rate, 2*weight*s.ranges[node])
	}
	clear(sinks)
	rises := s.rises[n:][:len(sinks)]
	for i := range n {
		to := s.of(int32(i))
		slacks, gain := s.slacks[s.start[i]:][:len(to)], s.gain[s.start[i]:][:len(to)]
		source, rise := load{}, s.rises[i]
		for k, j := range to {
			source = source.add(rise+rises[j]-slacks[k], gain[k])
		}
		step(i, source)
		rise = s.rises[i]
		for k, j := range to {
			sinks[j] = sinks[j].add(rise+rises[j]-slacks[k], gain[k])
		}
	}
	for j, sink := range sinks {
		step(n+j, sink)
	}
}

// greedyPlan sends as much as it can along each arc in turn, and the rest wherever
// there is room. Each move exhausts a point, so there is no cycle.
func (l *level) greedyPlan(arcs []arc) []move {
	n, left := int32(l.a.len()), slices.Concat(l.a.masses, l.b.masses)
	plan := make([]move, 0, len(left))
	send := func(i, j int32) {
		if !left[i].isZero() && !left[j].isZero() {
			w := lesser(left[i], left[j])
			left[i], left[j] = left[i].minus(w), left[j].minus(w)
			plan = append(plan, move{i, j - n, w})
		}
	}
	for _, a := range arcs {
		send(a.from, a.to)
	}
	for i, j := int32(0), n; i < n; {
		send(i, j)
		if left[i].isZero() {
			i++
		} else {
			j++
		}
	}
	return plan
}
