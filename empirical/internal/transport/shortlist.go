package transport

import (
	"math"
	"slices"
)

// shortlist lists the arcs that the guessed potentials favour at each point,
// together with some that can carry all the mass.
func (l *level) shortlist(feasible []pair) error {
	for _, p := range feasible {
		l.a.near[p.from], l.b.near[p.to] = p.to, p.from
	}
	want := l.listLength()
	nearest := func(from, to *side, want int) ([][]pair, error) {
		// On much the smaller side each point has many partners; on the larger, few.
		if from.len()*4 < to.len() {
			want *= 2
		} else if to.len()*4 < from.len() {
			want = want/2 + 1
		}
		return l.fit(from, to, want, min(want/4, 3))
	}
	forward, err := nearest(&l.a, &l.b, want)
	if err != nil {
		return err
	}
	backward, err := nearest(&l.b, &l.a, want*2/3)
	if err != nil {
		return err
	}
	for _, list := range backward {
		reversed(list)
	}
	l.arcs = graph{}.with(l.a.len(), l.b.len(), slices.Concat(forward, backward, [][]pair{feasible})...)
	return nil
}

// listLength returns how many arcs to list at each point. A missing one costs another
// round, which is dearer on a large level and far dearer in many dimensions. A needless
// one slows the simplex more than the Hungarian method.
func (l *level) listLength() int {
	switch size := max(l.a.len(), l.b.len()); {
	case size <= 1000:
		return 8
	case !l.a.sparse():
		return 12
	case l.assignment:
		return min(16+l.a.dim/4, 32)
	}
	return 16
}

// fit returns the want best arcs of each point of from, and mends its potential by
// making the one of the given rank tight: not the very best, which may owe its place
// to a wild guess at the other end.
func (l *level) fit(from, to *side, want, rank int) ([][]pair, error) {
	return l.price(request{from, to, want, math.Inf(1), l.tolerance}, func(i int, found answer) []candidate {
		if last := len(found.best) - 1; last >= 0 {
			tight := found.best[min(rank, last)]
			cost := l.metric.cost(from.point(i), to.point(int(tight.point)))
			from.potentials[i] = to.potentials[tight.point].From(cost).Tidy()
			if from.slackRanges != nil {
				from.slackRanges[i] = found.best[min(rank+6, last)].slack - tight.slack
			}
		}
		return found.best
	})
}
