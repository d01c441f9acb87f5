package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/radix"
)

// On a sparse level the coarse plan says little about the fine one, and the simplex
// would need ten pivots for each point to get away from it. A better start comes from
// a smooth form of the problem, in which each arc is a spring: it carries a flow in
// proportion to how far its slack is below zero.

// springs holds the smooth problem. Its nodes are the sources, then the sinks.
type springs struct {
	graph
	slacks, stiffness []float64 // of each arc
	shares, gaps      []float64 // of each node; the shares of a side's mass add up to 1
	rises             []float64 // of each node's potential
	sinks             []load
}

// smoothStart replaces the plan by a greedy one, and returns the arcs with the likeliest
// first. It returns nil if the points are on many scales: there the springs would
// settle too slowly, and the coarse plan is the better guide.
func (l *level) smoothStart() []arc {
	const (
		sweeps      = 30
		soft, stiff = 1.5, 0.4 // the load on the springs at the first sweep and the last
	)
	gaps := slices.Concat(l.a.gaps, l.b.gaps)
	usual := roughMedian(len(gaps), func(k int) float64 { return gaps[k] })
	if !(slices.Max(gaps) < 10*usual && usual > 0x1p-500) { // the second keeps the stiffness finite
		return nil
	}
	for k := range gaps {
		gaps[k] = max(gaps[k], usual/16)
	}
	s := l.newSprings(gaps)
	for sweep := range sweeps {
		s.relax(soft * math.Pow(stiff/soft, float64(sweep)/sweeps))
	}
	arcs := l.arcs.asNodes()
	for k, a := range arcs {
		s.slacks[k] = (s.slacks[k] - s.rises[a.from] - s.rises[a.to]) / min(gaps[a.from], gaps[a.to])
	}
	_, order := radix.Ranked(s.slacks)
	ranked := make([]arc, len(arcs))
	for place, k := range order {
		ranked[place] = arcs[k]
	}
	// What the greedy plan has left over may have to go very far, as between clusters.
	plan := l.greedyPlan(ranked)
	if !(l.strain(plan) < 2*l.strain(l.moves)) {
		return nil
	}
	l.moves = plan
	return ranked
}

func (l *level) newSprings(gaps []float64) *springs {
	n, total := l.a.len(), l.a.total().float()
	s := &springs{
		graph: l.arcs, slacks: l.slacks(nil), stiffness: make([]float64, len(l.arcs.to)),
		gaps: gaps, rises: make([]float64, len(gaps)), sinks: make([]load, l.b.len()),
	}
	for _, w := range slices.Concat(l.a.masses, l.b.masses) {
		s.shares = append(s.shares, w.float()/total)
	}
	for i := range n {
		for k := s.start[i]; k < s.start[i+1]; k++ {
			j := n + int(s.to[k])
			s.stiffness[k] = min(s.shares[i], s.shares[j]) / min(gaps[i], gaps[j])
		}
	}
	return s
}

// A load is the flow through a node, and its rate of change with the potential.
type load struct{ flow, rate float64 }

// add counts a spring that is stretched by so much, unless that is negative. It
// takes no branch, as none could be predicted.
func (l load) add(stretch, stiffness float64) load {
	rate := math.Float64frombits(math.Float64bits(stiffness) &^ uint64(int64(math.Float64bits(stretch))>>63))
	return load{l.flow + rate*stretch, l.rate + rate}
}

// relax takes Newton's step for each source and then for each sink, toward a flow of
// weight times its share. A node with no flow rises by a few gaps.
func (s *springs) relax(weight float64) {
	n, sinks := len(s.start)-1, s.sinks
	step := func(node int, l load) {
		s.rises[node] += min((weight*s.shares[node]-l.flow)/l.rate, 2*weight*s.gaps[node])
	}
	clear(sinks)
	rises := s.rises[n:][:len(sinks)]
	for i := range n {
		to := s.of(int32(i))
		slacks, stiffness := s.slacks[s.start[i]:][:len(to)], s.stiffness[s.start[i]:][:len(to)]
		source, rise := load{}, s.rises[i]
		for k, j := range to {
			source = source.add(rise+rises[j]-slacks[k], stiffness[k])
		}
		step(i, source)
		rise = s.rises[i]
		for k, j := range to {
			sinks[j] = sinks[j].add(rise+rises[j]-slacks[k], stiffness[k])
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
			left[i], left[j], plan = left[i].minus(w), left[j].minus(w), append(plan, move{i, j - n, w})
		}
	}
	for _, a := range arcs {
		send(a.from, a.to)
	}
	for i, j := int32(0), n; i < n; {
		if send(i, j); left[i].isZero() {
			i++
		} else {
			j++
		}
	}
	return plan
}
