package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/vec"
)

// A request is for pricing, the search of all pairs for arcs of low slack (reduced cost).
// It asks, for each point of from, for up to want arcs to the other side:
// those of least slack, below limit.
type request struct {
	from, to *side
	want     int
	limit    float64
	ties     float64 // a gain below this is not worth a search
}

// An answer is what pricing found at one point.
type answer struct {
	best  []candidate // in increasing order
	least float64     // no slack is below this
}

type candidate struct {
	slack float64
	point int32
}

// A pair names an arc by its ends.
type pair struct{ from, to int32 }

const (
	packShift = 4 // a query has 2^packShift points, as a vec.Pack does
	tileShift = 6 // it looks at up to 2^tileShift points of the other side at once
)

// A query serves a request for a pack of neighbouring points. Each worker has one.
type query struct {
	vec.Probe
	costs     [1 << tileShift]vec.Pack
	metric    *metric
	ties      float64
	skippedBy float64 // the most that an arc that was skipped may be below the limit, negated
	work      int     // in points looked at, or their equivalent

	best  []candidate
	found []pair
	_     [64]byte // keeps workers off each other's cache lines
}

// start readies q for pack k of r.from. A short pack repeats its last point.
func (q *query) start(r *request, k int) {
	from, to := block(r.from.len(), packShift, k)
	r.from.pack(q.X, k)
	q.Best = slices.Grow(q.Best[:0], r.want)[:r.want]
	for lane := range vec.PackSize {
		u := r.from.potentials[min(from+lane, to-1)]
		q.Hi[lane], q.Lo[lane], q.Upper[lane] = u.Hi, u.Lo, q.metric.roundUp(u)
		q.Best[0].Slack[lane] = r.limit
	}
	for k := range q.Best {
		q.Best[k].Slack = q.Best[0].Slack
	}
	q.ties, q.skippedBy, q.work = r.ties, 0, 0
}

// look offers q the points of s in block k of 2^shift.
func (q *query) look(s *side, shift, k int) {
	from, to := block(len(s.upper), shift, k)
	costs := q.costs[:to-from]
	q.metric.costs(costs, q.X, s.points[from*s.dim:])
	q.Offer(costs, s.potentials[from:], s.upper[from:], from)
	q.work += to - from
}

// scan looks at all of s. It starts near the answer, so that few other points make
// the list for a while.
func (q *query) scan(s *side, near int32) {
	tiles := blockCount(s.len(), tileShift)
	for k := range tiles {
		q.look(s, tileShift, (int(near)>>tileShift+k)%tiles)
	}
}

// skips reports whether q can pass over points whose slacks exceed the limit by at
// least margin.
func (q *query) skips(margin float64) bool {
	if !(margin >= -q.ties) {
		return false
	}
	if margin < q.skippedBy {
		q.skippedBy = margin
	}
	return true
}

// answer is valid until the next call.
func (q *query) answer(lane int, limit float64) answer {
	q.best = q.best[:0]
	for k := 0; k < len(q.Best) && q.Best[k].Slack[lane] < limit; k++ {
		q.best = append(q.best, candidate{q.Best[k].Slack[lane], int32(q.Best[k].To[lane])})
	}
	return answer{q.best, min(q.Best[0].Slack[lane], q.Best[len(q.Best)-1].Slack[lane]+q.skippedBy)}
}

// price serves a request on all workers. It shows each answer to take, which may be
// called from several goroutines at once, and returns the arcs that take chooses,
// each starting at its point of r.from, in several lists.
func (s *solver) price(r request, take func(i int, found answer) []candidate) ([][]pair, error) {
	const shift = 2 // a task has 2^shift packs
	n, packs := r.from.len(), blockCount(r.from.len(), packShift)
	workers := s.workersFor(n * min(r.to.len(), 1024) * (r.to.dim + 8) / 1024)
	search := s.prepare(&r, workers)
	lists := make([][]pair, blockCount(packs, shift))
	blocks.Each(len(lists), workers, func(worker, task int) {
		q := s.query(worker, r.to.dim)
		for k, end := block(packs, shift, task); k < end && s.ctx.Err() == nil; k++ {
			from, to := block(n, packShift, k)
			q.start(&r, k)
			search(q, r.from.near[(from+to)/2])
			for i := from; i < to; i++ {
				for _, c := range take(i, q.answer(i-from, r.limit)) {
					q.found = append(q.found, pair{int32(i), c.point})
				}
			}
		}
		lists[task], q.found = slices.Clone(q.found), q.found[:0]
	})
	s.advance()
	return lists, s.ctx.Err()
}

func (s *solver) query(worker, dim int) *query {
	if s.queries[worker] == nil {
		s.queries[worker] = &query{Probe: vec.Probe{X: make([]vec.Pack, dim)}, metric: s.metric}
	}
	return s.queries[worker]
}

// prepare readies r.to, and returns the quicker of its index and a scan.
func (s *solver) prepare(r *request, workers int) func(q *query, near int32) {
	to := r.to
	to.upper = slices.Grow(to.upper[:0], to.len())
	for _, v := range to.potentials {
		to.upper = append(to.upper, s.metric.roundUp(v))
	}
	if s.indexPays(r, workers) {
		return to.index.search
	}
	return func(q *query, near int32) { q.scan(to, near) }
}

// indexPays refreshes the index of r.to and tries a few queries on it, unless a scan
// takes hardly longer than that. The answer rests on counts, not on the clock, so it
// is the same in every run.
func (s *solver) indexPays(r *request, workers int) bool {
	to := r.to
	if r.from.len()*(to.dim+3) < 1000*to.dim || to.len() <= 256 || to.unindexed {
		return false
	}
	if to.index == nil {
		to.index = newIndex(to, s.metric)
	}
	to.index.refresh(workers)
	const trials = 4
	q, work := s.query(0, to.dim), 0
	for k := 0; k < trials && s.ctx.Err() == nil; k++ {
		i := (2*k + 1) * r.from.len() / (2 * trials)
		q.start(r, i>>packShift)
		to.index.search(q, r.from.near[i])
		work += q.work
	}
	pays := work < trials*to.len()
	to.unindexed = !pays && to.sparse()
	return pays
}

// roundUp returns a float above w by more than the rounding of a slack near w.
func (m *metric) roundUp(w vec.Wide) float64 {
	x := w.Float()
	return x + m.rounding*math.Abs(x)
}
