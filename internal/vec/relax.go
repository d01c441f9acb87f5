package vec

import "math"

// A Label is what Dijkstra's algorithm knows of a pack of nodes.
type Label struct {
	Price    Pack // is added to the cost of each arc into the node
	Distance Pack // NaN once the node is settled
	Via      Pack // the number of the node from which it was reached
}

// Relax follows an arc from node via to every node, with base added to its cost, and
// returns the least distance of a node that is not settled. labels must not be empty.
func Relax(labels []Label, costs []Pack, base float64, via int) float64 {
	return relax(labels, costs[:len(labels):len(costs)], base, float64(via))
}

func relaxPlain(labels []Label, costs []Pack, base, via float64) float64 {
	least := math.Inf(1)
	for k := range labels {
		l := &labels[k]
		for lane, cost := range &costs[k] {
			known := l.Distance[lane]
			if d := base + cost + l.Price[lane]; d < known {
				known, l.Distance[lane], l.Via[lane] = d, d, via
			}
			if known < least {
				least = known
			}
		}
	}
	return least
}
