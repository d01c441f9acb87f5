package transport

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// A side is one of the two measures of a level, with what is known so far of the
// solution there.
type side struct {
	*measure
	potentials []vec.Wide
	partners   []float64 // for each point, the mean of the points that it trades with
	near       []int32   // for each point, a point of the other side near its partners
	upper      []float64 // the potentials, rounded up, as of the last pricing
	gaps       []float64 // for each point of a sparse measure, the range of the slacks of its best few arcs

	index     *index // built on first use
	unindexed bool   // an index would be of no use
}

func newSide(m *measure) side {
	s := side{measure: m, potentials: make([]vec.Wide, m.len()), partners: slices.Clone(m.points), near: make([]int32, m.len())}
	if m.sparse() {
		s.gaps = make([]float64, m.len())
	}
	return s
}

func (s *side) partner(i int) []float64 { return s.partners[i*s.dim : (i+1)*s.dim] }

// A trend is the least-squares line through one coordinate of the partners of
// some points, against the same coordinate of the points.
type trend struct {
	count         float64
	mean, partner float64 // a point on the line
	spread, joint float64 // the sums of squares and of products about that point
}

// slope is kept positive, because an optimal map is monotone.
func (t trend) slope() float64 {
	if slope := t.joint / t.spread; !math.IsNaN(slope) {
		return min(max(slope, 1e-9), 1e9)
	}
	return 1
}

// merged returns the trend of the points of both.
func (t trend) merged(o trend) trend {
	count := t.count + o.count
	share, dy, dx := o.count/count, o.mean-t.mean, o.partner-t.partner
	return trend{count, t.mean + share*dy, t.partner + share*dx, t.spread + o.spread + t.count*share*dy*dy, t.joint + o.joint + t.count*share*dy*dx}
}

// trend fits the given axis over the points from to to.
func (s *side) trend(axis, from, to int) trend {
	first := from*s.dim + axis
	y0, x0 := s.points[first], s.partners[first]
	var sumY, sumX, sumYY, sumXY float64
	for at := first; at < to*s.dim; at += s.dim {
		dy, dx := s.points[at]-y0, s.partners[at]-x0
		sumY, sumX, sumYY, sumXY = sumY+dy, sumX+dx, sumYY+dy*dy, sumXY+dx*dy
	}
	count := float64(to - from)
	return trend{count, y0 + sumY/count, x0 + sumX/count, sumYY - sumY*sumY/count, sumXY - sumX*sumY/count}
}

// inherit takes what is known of the centroids of blocks of 2^shift points.
func (s *side) inherit(coarse *side, shift int) {
	for i := range s.len() {
		k := min(i>>shift, coarse.len()-1)
		s.potentials[i], s.near[i] = coarse.potentials[k], coarse.near[k]
		copy(s.partner(i), coarse.partner(k))
	}
}

// meet adds y, with weight w, to the partners of point i, whose weight so far is
// met[i].
func (s *side) meet(met []float64, i int32, y []float64, w float64) {
	met[i] += w
	share, partner := w/met[i], s.partner(int(i))
	for axis, c := range y {
		partner[axis] = partner[axis]*(1-share) + c*share
	}
}
