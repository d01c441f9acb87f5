package transport

import (
	"math"
	"slices"
)

// A matching is the state of the Hungarian method on a sparse graph. Only the
// sinks carry prices: a matched source's potential is whatever makes its arc
// tight.
type matching struct {
	graph
	slacks  []float64 // of each arc, at the start of the round
	sinks   []sink
	partner []int32 // the sink of each source, or -1
}

func newMatching(n int) *matching {
	unmatched := sink{distance: math.Inf(1), owner: -1}
	return &matching{sinks: slices.Repeat([]sink{unmatched}, n), partner: slices.Repeat([]int32{-1}, n)}
}

type sink struct {
	price    float64 // how far its potential has fallen in this round
	held     float64 // the slack of its matched arc
	distance float64 // in the current search: +Inf if not reached, -Inf once settled
	owner    int32   // its source, or -1
	via      int32   // the source from which the search reached it
}

func (t *sink) isSettled() bool { return t.distance < -math.MaxFloat64 }

// free lists the sources that have no sink.
func (m *matching) free() (free []int32) {
	for i, j := range m.partner {
		if j < 0 {
			free = append(free, int32(i))
		}
	}
	return free
}

// transposed returns an empty matching on the same arcs, whose sources are the sinks of m.
func (m *matching) transposed() *matching {
	n := len(m.partner)
	t, ends := newMatching(n), make([]int32, n+2)
	t.graph, t.slacks = graph{ends[:n+1], make([]int32, len(m.to))}, make([]float64, len(m.to))
	for _, j := range m.to {
		ends[j+2]++
	}
	for j := range n {
		ends[j+2] += ends[j+1]
	}
	for i := range int32(n) {
		for k := m.start[i]; k < m.start[i+1]; k++ {
			end := &ends[m.to[k]+1]
			t.to[*end], t.slacks[*end] = i, m.slacks[k]
			*end++
		}
	}
	return t
}

// mirror takes the matches and potentials from the transpose of m.
func (m *matching) mirror(t *matching) {
	for i, j := range t.partner {
		s := &m.sinks[i]
		s.owner, m.partner[i] = j, t.sinks[i].owner
		if j >= 0 {
			s.held, s.price = t.sinks[j].held, -(t.sinks[j].held + t.sinks[j].price)
			continue
		}
		s.price = math.Inf(-1)
		for k := t.start[i]; k < t.start[i+1]; k++ {
			s.price = max(s.price, -(t.slacks[k] + t.sinks[t.to[k]].price))
		}
	}
}
