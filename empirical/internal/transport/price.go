package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

// A query asks for the arcs of least slack, cost - u - v, at one point.
type query struct {
	x      []float64
	u      wide
	upper  float64     // u, rounded up
	limit  float64     // only slacks below this are wanted
	ties   float64     // once the list is full, a gain below this is not worth a search
	screen float64     // a pair with cost - v at or above this needs no closer look
	best   []candidate // in increasing order, up to the capacity
	least  float64     // no slack is below this, or below zero
	work   int         // in pairs looked at, or their equivalent
}

type candidate struct {
	slack float64
	point int32
}

func (q *query) setLimit(limit float64) {
	q.limit = limit
	q.screen = max(limit, 0) + q.upper
}

// offer tells q the exact slack of the arc to point j.
func (q *query) offer(slack float64, j int) {
	if slack < q.least {
		q.least = slack
	}
	if !(slack < q.limit) {
		return
	}
	best := q.best[:min(len(q.best)+1, cap(q.best))]
	k := len(best) - 1
	for ; k > 0 && best[k-1].slack > slack; k-- {
		best[k] = best[k-1]
	}
	best[k] = candidate{slack, int32(j)}
	if q.best = best; len(best) == cap(best) {
		q.setLimit(best[len(best)-1].slack - q.ties)
	}
}

// skips reports whether q can pass over points whose slacks are at least bound.
func (q *query) skips(bound float64) bool {
	if !(bound >= q.limit) {
		return false
	}
	if bound < q.least {
		q.least = bound
	}
	return true
}

// A request asks, for each point of from, for up to want arcs to the other side
// with slack below limit.
type request struct {
	from, to *side
	want     int
	limit    float64
	ties     float64
}

// A workspace is one worker's memory.
type workspace struct {
	queries [scanRows]query
	found   []pair
	rows    [][scanRows]float64
}

func (r *request) start(q *query, i int, c *metric) {
	if cap(q.best) != r.want {
		q.best = make([]candidate, r.want, r.want+8)[:0:r.want] // the spare keeps workers off each other's cache lines
	}
	u := r.from.potentials[i]
	*q = query{x: r.from.point(i), u: u, upper: c.roundUp(u), ties: r.ties, best: q.best[:0]}
	q.setLimit(r.limit)
}

// A pair names an arc by its ends.
type pair struct{ from, to int32 }

// price answers a request on all workers and returns the arcs, each starting at
// its point of r.from. It also shows each finished query to found, which may be
// called from several goroutines at once.
func (s *solver) price(r request, found func(i int, q *query)) ([]pair, error) {
	const shift = 6 // a task has 2^shift queries
	n := r.from.len()
	workers := s.workersFor(n * min(r.to.len(), 1024) / 8)
	answer := s.prepare(&r, workers)
	lists := make([][]pair, blockCount(n, shift))
	blocks.Each(len(lists), workers, func(worker, k int) {
		space := s.workspace(worker, r.to.dim)
		from, to := block(n, shift, k)
		for i := from; i < to && s.ctx.Err() == nil; i += scanRows {
			queries := space.queries[:min(scanRows, to-i)]
			for t := range queries {
				r.start(&queries[t], i+t, s.metric)
			}
			answer(queries, i, space)
			for t := range queries {
				for _, c := range queries[t].best {
					space.found = append(space.found, pair{int32(i + t), c.point})
				}
				found(i+t, &queries[t])
			}
		}
		lists[k], space.found = slices.Clone(space.found), space.found[:0]
	})

	s.advance()
	return slices.Concat(lists...), s.ctx.Err()
}

func (s *solver) workspace(worker, dim int) *workspace {
	if s.spaces[worker] == nil {
		s.spaces[worker] = &workspace{rows: make([][scanRows]float64, dim)}
	}
	return s.spaces[worker]
}

// prepare readies the index, a table or a scan, whichever will be quickest. It
// returns a function that answers the queries of the points from i on.
func (s *solver) prepare(r *request, workers int) func(queries []query, i int, space *workspace) {
	from, to := r.from, r.to
	to.upper = slices.Grow(to.upper[:0], to.len())
	for _, v := range to.potentials {
		to.upper = append(to.upper, s.metric.roundUp(v))
	}
	small := from.len()*to.len() <= tableSize
	switch {
	case from.costs == nil && s.indexPays(r, small, workers):
		return func(queries []query, i int, _ *workspace) {
			for t := range queries {
				to.index.search(&queries[t], from.near[i+t])
			}
		}
	case small:
		if from.costs == nil {
			s.tabulate(from, to)
		}
		return func(queries []query, i int, _ *workspace) {
			for t := range queries {
				to.lookUp(&queries[t], from.costs[(i+t)*to.len():][:to.len()], from.near[i+t], 1-s.metric.rounding)
			}
		}
	}
	if to.scan == nil {
		to.scan = newScan(to, s.metric)
	}
	return func(queries []query, _ int, space *workspace) { to.scan.search(queries, space.rows) }
}

// indexPays refreshes the index of r.to and tries a few queries on it. The answer
// rests on counts, not on the clock, so it is the same in every run.
func (s *solver) indexPays(r *request, small bool, workers int) bool {
	to := r.to
	if n, m := r.from.len(), to.len(); small && (max(n, m) <= 128*to.dim || min(n, m) <= 32) {
		return false
	}
	if to.index == nil {
		to.index = newIndex(to, s.metric)
	}
	to.index.refresh(workers)
	const probes = 16
	var q query
	work := 0
	for k := 0; k < probes && s.ctx.Err() == nil; k++ {
		i := (2*k + 1) * r.from.len() / (2 * probes)
		r.start(&q, i, s.metric)
		to.index.search(&q, r.from.near[i])
		work += q.work
	}
	advantage := 3 // pairs that the rival handles in the time of one in the index
	if small {
		advantage = 4
	}
	return work*advantage < probes*to.len()
}

// roundUp returns a float above w by more than the rounding of a slack near w.
func (m *metric) roundUp(w wide) float64 {
	x := w.float()
	return x + m.rounding*math.Abs(x)
}
