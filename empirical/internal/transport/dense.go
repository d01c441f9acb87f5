package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// denseSize is the most points a side for which assignDensely is the quickest.
const denseSize = 80

// assignDensely solves a small assignment problem by shortest augmenting paths on
// the table of all costs, with no coarse level and no heap.
func (l *level) assignDensely() error {
	n := l.a.len()
	costs := l.table()
	m := newMatching(n)
	prices, distances := make([]float64, n), make([]float64, n)
	via, settled := make([]int32, n), make([]reach, 0, n)
	// Start with each sink as attractive, on average, as any other.
	for row := range slices.Chunk(costs, n) {
		for j, cost := range row {
			prices[j] -= cost / float64(n)
		}
	}
	for source := range int32(n) {
		for j := range distances {
			distances[j] = math.Inf(1)
		}
		settled = settled[:0]
		var nearest reach
		for i, base := source, 0.0; i >= 0; {
			nearest = relaxRow(costs[int(i)*n:][:n], prices, distances, via, i, base)
			j := nearest.sink
			settled, distances[j] = append(settled, nearest), math.NaN()
			if i = m.sinks[j].owner; i >= 0 {
				base = nearest.distance - costs[int(i)*n+int(j)] - prices[j]
			}
		}
		for _, r := range settled {
			prices[r.sink] += nearest.distance - r.distance
		}
		for j := nearest.sink; j >= 0; {
			m.sinks[j].owner = via[j]
			j, m.partner[via[j]] = m.partner[via[j]], j
		}
	}
	for j, price := range prices {
		m.sinks[j].price = price
	}
	l.adopt(m)
	l.arcs = graph{}.with(n, n)
	violated, err := l.check(0)
	if err == nil && !l.solved(len(violated)) {
		return errUnsuited
	}
	return err
}

// table returns the cost of each pair, source by source.
func (l *level) table() []float64 {
	n, m := l.a.len(), l.b.len()
	table, x, costs := make([]float64, n*m), make([]vec.Pack, l.a.dim), make([]vec.Pack, n)
	for k := range blockCount(m, packShift) {
		from, to := block(m, packShift, k)
		l.b.pack(x, from, to)
		l.metric.costs(costs, x, l.a.points)
		for i := range costs {
			copy(table[i*m+from:i*m+to], costs[i][:])
		}
	}
	return table
}

// relaxRow follows all the arcs of source i and returns the nearest sink. Settled
// sinks have the distance NaN, which fails both comparisons.
func relaxRow(costs, prices, distances []float64, via []int32, i int32, base float64) reach {
	nearest := reach{math.Inf(1), -1}
	prices, distances, via = prices[:len(costs)], distances[:len(costs)], via[:len(costs)]
	for j, cost := range costs {
		known := distances[j]
		if d := base + cost + prices[j]; d < known {
			known, distances[j], via[j] = d, d, i
		}
		if known < nearest.distance {
			nearest = reach{known, int32(j)}
		}
	}
	return nearest
}
