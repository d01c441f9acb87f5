package transport

import (
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// A side is one of the two measures of a transport problem, with what is known so far of
// the solution at each of its points.
type side struct {
	*measure
	// potentials are the Kantorovich potentials, and upper holds them rounded up, as of the
	// last search for violated constraints.
	potentials []vec.Wide
	upper      []float64
	// barycentres is the barycentric projection of the plan: a row for each point, with the
	// mean of the points that it is matched with. near is a point of the other side close to that.
	barycentres []float64
	near        []int32
	// slackRanges holds the range of the slacks (reduced costs) of each point's best few
	// arcs. Only a sparse measure has them.
	slackRanges []float64

	index     *index // built on first use
	unindexed bool   // an index would be of no use
}

func newSide(m *measure) side {
	s := side{
		measure:     m,
		potentials:  make([]vec.Wide, m.len()),
		barycentres: slices.Clone(m.points), // the identity map, until there is a plan
		near:        make([]int32, m.len()),
	}
	if m.sparse() {
		s.slackRanges = make([]float64, m.len())
	}
	return s
}

func (s *side) barycentre(i int) []float64 { return s.barycentres[i*s.dim : (i+1)*s.dim] }

// addToBarycentre takes y, with weight w, into the running mean of point i. totals holds
// each point's weight so far.
func (s *side) addToBarycentre(totals []float64, i int32, y []float64, w float64) {
	totals[i] += w
	fraction, mean := w/totals[i], s.barycentre(int(i))
	for axis, c := range y {
		mean[axis] = mean[axis]*(1-fraction) + c*fraction
	}
}

// inherit starts each point from the solution of a coarser problem, whose points are the
// centroids of this one's in blocks of 2^shift.
func (s *side) inherit(coarse *side, shift int) {
	for i := range s.len() {
		k := min(i>>shift, coarse.len()-1)
		s.potentials[i] = coarse.potentials[k]
		s.near[i] = coarse.near[k]
		copy(s.barycentre(i), coarse.barycentre(k))
	}
}
