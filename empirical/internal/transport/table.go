package transport

import "github.com/crvsim/crvsim/internal/blocks"

// tableSize is the most pairs whose costs a level may keep: 16 MiB each way.
const tableSize = 1 << 21

// tabulate stores the cost of each pair with both sides. On a small level that is
// quicker than working the costs out in each round.
func (s *solver) tabulate(a, b *side) {
	n, m := a.len(), b.len()
	a.costs, b.costs = make([]float64, n*m), make([]float64, n*m)
	const shift = 3 // a task fills whole cache lines of b.costs
	blocks.Each(blockCount(n, shift), s.workersFor(n*m*a.dim/64), func(_, k int) {
		from, to := block(n, shift, k)
		for j := 0; j < m && s.ctx.Err() == nil; j++ {
			y, column := b.point(j), b.costs[j*n+from:j*n+to]
			for r := 0; r < len(column); r += 4 {
				x := func(t int) []float64 { return a.point(min(from+r+t, to-1)) }
				lengths := squaredDistances(x(0), x(1), x(2), x(3), y)
				for t, length := range lengths[:min(4, len(column)-r)] {
					cost := s.metric.of(length)
					column[r+t], a.costs[(from+r+t)*m+j] = cost, cost
				}
			}
		}
	})

}

// squaredDistances is squaredDistance from four points at once, so that no sum
// waits for its own last addition.
func squaredDistances(x0, x1, x2, x3, y []float64) [4]float64 {
	x0, x1, x2, x3 = x0[:len(y)], x1[:len(y)], x2[:len(y)], x3[:len(y)]
	var s0, s1, s2, s3 float64
	for k, c := range y {
		d0, d1, d2, d3 := x0[k]-c, x1[k]-c, x2[k]-c, x3[k]-c
		s0, s1, s2, s3 = s0+float64(d0*d0), s1+float64(d1*d1), s2+float64(d2*d2), s3+float64(d3*d3)
	}
	return [4]float64{s0, s1, s2, s3}
}

// lookUp answers a query from its costs to the points of s. It starts near the
// answer, so that few other points make the list for a while.
func (s *side) lookUp(q *query, costs []float64, near int32, keep float64) {
	start := int(near) &^ 15
	for _, part := range [2][2]int{{start, len(costs)}, {0, start}} {
		for j, to := part[0], part[1]; ; j++ {
			if j += firstBelow(costs[j:to], s.upper[j:], keep, q.screen); j == to {
				break
			}
			q.offer(slack(costs[j], q.u, s.potentials[j]), j)
		}
	}
}

// firstBelow returns the first j at which keep·a[j] - b[j] < limit, or len(a).
func firstBelow(a, b []float64, keep, limit float64) int {
	b = b[:len(a)]
	for j, x := range a {
		if keep*x-b[j] < limit {
			return j
		}
	}
	return len(a)
}
