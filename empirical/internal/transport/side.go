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
	index      *index    // built on first use
}

func newSide(m *measure) side {
	return side{measure: m, potentials: make([]vec.Wide, m.len()), partners: slices.Clone(m.points), near: make([]int32, m.len())}
}

func (s *side) partner(i int) []float64 { return s.partners[i*s.dim : (i+1)*s.dim] }

// A trend is the least-squares line through one coordinate of the partners of
// some points, against the same coordinate of the points.
type trend struct {
	low, high     float64 // the range of the points
	mean, partner float64 // a point on the line
	slope         float64
}

func (t trend) at(y float64) float64 { return t.partner + t.slope*(y-t.mean) }

// trend fits the given axis over the points from to to. An optimal map is
// monotone, so the slope is kept positive.
func (s *side) trend(axis, from, to int) trend {
	first := from*s.dim + axis
	y0, x0 := s.points[first], s.partners[first]
	t := trend{low: y0, high: y0, slope: 1}
	var sumY, sumX, sumYY, sumXY float64
	for at := first; at < to*s.dim; at += s.dim {
		y := s.points[at]
		t.low, t.high = min(t.low, y), max(t.high, y)
		dy, dx := y-y0, s.partners[at]-x0
		sumY, sumX, sumYY, sumXY = sumY+dy, sumX+dx, sumYY+dy*dy, sumXY+dx*dy
	}
	count := float64(to - from)
	t.mean, t.partner = y0+sumY/count, x0+sumX/count
	if slope := (sumXY - sumX*sumY/count) / (sumYY - sumY*sumY/count); !math.IsNaN(slope) {
		t.slope = min(max(slope, 1e-9), 1e9)
	}
	return t
}

// inherit guesses the potentials and partners from those of the centroids of
// blocks of 2^shift points. The gradient of a potential is that of the cost of
// the move to the partner; the midpoint rule integrates it from the centroid.
func (s *side) inherit(coarse *side, shift int, c *metric) {
	const neighbourhood = 8 // trends are fitted to so many centroids
	// A steeper slope lowers the guess. One that is too low misleads only its own
	// point; one that is too high draws all the others.
	const caution = 1.5
	trends := make([]trend, s.dim)
	for i := range s.len() {
		k := min(i>>shift, coarse.len()-1)
		if i == k<<shift && k%neighbourhood == 0 {
			for axis := range trends {
				to := min(k+neighbourhood, coarse.len())
				trends[axis] = coarse.trend(axis, max(to-neighbourhood, 0), to)
			}
		}
		centroid, partner := coarse.point(k), coarse.partner(k)
		var length, rise float64
		for axis, y := range s.point(i) {
			step, slope := y-centroid[axis], trends[axis].slope*caution
			s.partner(i)[axis] = partner[axis] + slope*step
			move := centroid[axis] - partner[axis] + (1-slope)*step/2
			length += move * move
			rise += move * step
		}
		s.potentials[i] = coarse.potentials[k]
		if _, factor := c.withSlope(length); math.Abs(factor*rise) < 0x1p800 { // a wild slope can overflow a high power
			s.potentials[i] = s.potentials[i].Plus(factor * rise)
		}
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
