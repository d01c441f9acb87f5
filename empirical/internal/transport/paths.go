package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// A forest is a partial plan with no cycle, which grows by shortest augmenting paths
// over a table of all costs. Its nodes are the sources, then the sinks.
//
// The arcs of a tree are tight, so a search settles a whole tree at once. A path then
// enters no tree twice, and its new arcs close no cycle.
type forest struct {
	table
	sources int32
	left    []mass      // of each node, not yet sent or received
	u       []float64   // the potentials of the sources
	sinks   []vec.Label // the prices are the potentials, negated
	links   [][]link    // of each node
	flows   []mass

	fresh   []vec.Pack // the distances at the start of a search
	from    []link     // how the search reached each settled node
	settled []reach
}

// A link is an arc seen from one of its ends.
type link struct {
	node int32 // at the other end
	flow int32 // its place in flows, or noFlow
}

const noFlow = -1

func newForest(t table, a, b *measure) *forest {
	n, m := a.len(), b.len()
	f := &forest{
		table: t, sources: int32(n), left: slices.Concat(a.masses, b.masses), u: make([]float64, n), sinks: make([]vec.Label, t.width),
		links: make([][]link, n+m), flows: make([]mass, 0, 2*(n+m)), fresh: make([]vec.Pack, t.width), from: make([]link, n+m), settled: make([]reach, 0, n+m),
	}
	const usual = 4 // links at a node
	room := make([]link, usual*(n+m))
	for k := range f.links {
		f.links[k] = room[usual*k:][:0:usual]
	}
	for j := range t.width * vec.PackSize {
		lane := j & (vec.PackSize - 1)
		f.fresh[j>>packShift][lane] = math.Inf(1)
		if j >= m {
			f.fresh[j>>packShift][lane] = math.NaN()
		}
	}
	return f
}

// sink returns where the numbers of a sink's node are.
func (f *forest) sink(node int32) (label *vec.Label, lane int32) {
	return &f.sinks[(node-f.sources)>>packShift], (node - f.sources) & (vec.PackSize - 1)
}

// send finds room for all the mass of a source.
func (f *forest) send(source int32) {
	for !f.left[source].isZero() {
		f.search(source)
	}
}

// search fills the nearest sinks that have room, until the source is empty or one of
// its paths breaks. Then it makes those paths tight.
func (f *forest) search(source int32) {
	f.forget()
	f.settled, f.from[source] = f.settled[:0], link{node: -1}
	for entry := (reach{0, source}); ; {
		first := len(f.settled)
		if !f.settle(source, entry) {
			f.reprice(f.settled[:first], entry.distance)
			return
		}
		nearest := math.Inf(1)
		for _, r := range f.settled[first:] {
			if i := r.node; i < f.sources {
				nearest = vec.Relax(f.sinks, f.row(i), r.distance-f.u[i], int(i))
			}
		}
		if math.IsInf(nearest, 1) { // the tree was a lone sink
			nearest = vec.Relax(f.sinks, f.row(source), nearest, int(source))
		}
		entry = reach{nearest, f.sinkAt(nearest)}
		label, lane := f.sink(entry.node)
		f.from[entry.node] = link{int32(label.Via[lane]), noFlow}
	}
}

func (f *forest) forget() {
	for k := range f.sinks {
		f.sinks[k].Distance = f.fresh[k]
	}
}

// settle goes through a tree from its entry, and fills its sinks. It reports whether the
// search can go on.
func (f *forest) settle(source int32, entry reach) bool {
	settled, from := append(f.settled, entry), f.from
	for k := len(settled) - 1; k < len(settled); k++ {
		node := settled[k].node
		if node >= f.sources {
			if !f.left[node].isZero() && !f.augment(source, node) {
				return false
			}
			label, lane := f.sink(node)
			label.Distance[lane] = math.NaN()
		}
		for _, l := range f.links[node] {
			if l.node != from[node].node {
				from[l.node], settled = link{node, l.flow}, append(settled, reach{entry.distance, l.node})
			}
		}
	}
	f.settled = settled
	return true
}

// sinkAt returns the first sink at the least distance.
func (f *forest) sinkAt(least float64) int32 {
	for k := 0; ; k++ {
		if lane := slices.Index(f.sinks[k].Distance[:], least); lane >= 0 {
			return f.sources + int32(k<<packShift+lane)
		}
	}
}

func (f *forest) reprice(settled []reach, radius float64) {
	for _, r := range settled {
		if r.node < f.sources {
			f.u[r.node] += radius - r.distance
		} else {
			label, lane := f.sink(r.node)
			label.Price[lane] += radius - r.distance
		}
	}
}

// augment sends as much as it can along the search's path. The flow falls on each arc
// that leads to a source. It reports whether the path could take more.
func (f *forest) augment(source, end int32) (open bool) {
	w := lesser(f.left[source], f.left[end])
	for k := end; k != source; k = f.from[k].node {
		if k < f.sources {
			w = lesser(w, f.flows[f.from[k].flow])
		}
	}
	f.left[source], f.left[end] = f.left[source].minus(w), f.left[end].minus(w)
	open = !f.left[source].isZero()
	for k := end; k != source; k = f.from[k].node {
		switch l := f.from[k]; {
		case l.flow == noFlow:
			flow := int32(len(f.flows))
			f.from[k].flow = flow
			f.flows, f.links[k], f.links[l.node] = append(f.flows, w), append(f.links[k], link{l.node, flow}), append(f.links[l.node], link{k, flow})
		case k >= f.sources:
			f.flows[l.flow] = f.flows[l.flow].plus(w)
		case w == f.flows[l.flow]:
			open = false
			f.unlink(k, l)
			f.unlink(l.node, link{k, l.flow})
		default:
			f.flows[l.flow] = f.flows[l.flow].minus(w)
		}
	}
	return open
}

func (f *forest) unlink(node int32, l link) {
	links := f.links[node]
	links[slices.Index(links, l)] = links[len(links)-1]
	f.links[node] = links[:len(links)-1]
}

func (f *forest) plan() []move {
	plan := make([]move, 0, len(f.links))
	for i, links := range f.links[:f.sources] {
		for _, l := range links {
			plan = append(plan, move{int32(i), l.node - f.sources, f.flows[l.flow]})
		}
	}
	return plan
}
