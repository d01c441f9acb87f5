package transport

// A graph lists a few sinks for each source.
type graph struct {
	start []int32 // the sinks of source i are to[start[i]:start[i+1]]
	to    []int32
}

func (g graph) of(source int32) []int32 { return g.to[g.start[source]:g.start[source+1]] }

// with returns g with more arcs, between n sources and m sinks. No arc is listed
// twice.
func (g graph) with(n, m int, lists ...[]pair) graph {
	if g.start == nil {
		g.start = make([]int32, n+1)
	}
	ends := make([]int32, n+1)
	for _, list := range lists {
		for _, p := range list {
			ends[p.from+1]++
		}
	}
	for i := range n {
		ends[i+1] += ends[i] + g.start[i+1] - g.start[i]
	}
	to := make([]int32, ends[n])
	for i := range n {
		ends[i] += int32(copy(to[ends[i]:], g.of(int32(i))))
	}
	for _, list := range lists {
		for _, p := range list {
			to[ends[p.from]] = p.to
			ends[p.from]++
		}
	}
	out := graph{start: make([]int32, n+1), to: to[:0]}
	listedBy := make([]int32, m) // the last source, counted from 1, to list each sink
	var from int32
	for i := range int32(n) {
		for _, j := range to[from:ends[i]] {
			if listedBy[j] != i+1 {
				listedBy[j], out.to = i+1, append(out.to, j)
			}
		}
		from, out.start[i+1] = ends[i], int32(len(out.to))
	}
	return out
}

// asNodes lists the arcs with the sinks numbered after the sources.
func (g graph) asNodes() []arc {
	n := int32(len(g.start) - 1)
	arcs := make([]arc, 0, len(g.to))
	for i := range n {
		for _, j := range g.of(i) {
			arcs = append(arcs, arc{from: i, to: n + j})
		}
	}
	return arcs
}

// reversed swaps the ends of each pair, in place.
func reversed(pairs []pair) []pair {
	for k, p := range pairs {
		pairs[k] = pair{p.to, p.from}
	}
	return pairs
}
