package coupling

import (
	"cmp"
	"math"
	"slices"
)

// A search doubles its tolerance each time that it has looked at so many boxes. After
// mostSteps it does so far more often, and soon ends.
const patience, mostSteps, latePatience = 3000, 12_000, 100

// A search may widen the gap that it finds by this share.
const gapShare = 0.02

// A tile is a box with a function's values at its corners: bit k of a corner's
// number is set at the high end of axis k.
type tile struct {
	low, high gridPoint
	corners   [1 << gridDim]float64
}

func (t *tile) at(y *gridPoint) float64 {
	v, n := t.corners, len(t.corners)
	for k := range y {
		var share float64
		if t.high[k] > t.low[k] {
			share = (y[k] - t.low[k]) / (t.high[k] - t.low[k])
		}
		n /= 2
		for c := range n {
			v[c] = v[2*c] + share*(v[2*c+1]-v[2*c])
		}
	}
	return v[0]
}

// A majorant is an affine function that lies above an interpolant on a box.
type majorant struct {
	low, high, slope gridPoint
	height           float64 // at low
}

// majorant lies above the corners, and so above the multilinear function between them.
func (t *tile) majorant() majorant {
	r, v := majorant{low: t.low, high: t.high}, &t.corners
	rise := gridPoint{
		(v[1] - v[0] + v[3] - v[2] + v[5] - v[4] + v[7] - v[6]) / 4,
		(v[2] - v[0] + v[3] - v[1] + v[6] - v[4] + v[7] - v[5]) / 4,
		(v[4] - v[0] + v[5] - v[1] + v[6] - v[2] + v[7] - v[3]) / 4,
	}
	r.height = max(v[0], v[1]-rise[0], v[2]-rise[1], v[3]-rise[0]-rise[1],
		max(v[4], v[5]-rise[0], v[6]-rise[1], v[7]-rise[0]-rise[1])-rise[2])
	for k := range rise {
		if t.high[k] > t.low[k] {
			r.slope[k] = rise[k] / (t.high[k] - t.low[k])
		}
	}
	return r
}

func (t *tile) halves() [2]tile {
	k, width := 0, t.high.minus(&t.low)
	for axis := range width {
		if width[axis] > width[k] {
			k = axis
		}
	}
	h, bit := [2]tile{*t, *t}, 1<<k
	h[0].high[k] = (t.low[k] + t.high[k]) / 2
	h[1].low[k] = h[0].high[k]
	for c := range t.corners {
		if c&bit == 0 {
			middle := (t.corners[c] + t.corners[c|bit]) / 2
			h[0].corners[c|bit], h[1].corners[c] = middle, middle
		}
	}
	return h
}

// A patch is a box of an interpolant's grid: two halves, or one tile.
type patch struct {
	majorant
	halves [2]*patch
	first  [gridDim]int // its lowest vertex
}

// newPatch returns nil if no jump lies between the two vertices.
func (s *interpolant) newPatch(low, high [gridDim]int) *patch {
	from, to := s.vertex(low), s.vertex(high)
	if !s.holdsJumps(from, to) {
		return nil
	}
	axis, widest := -1, 0.0
	for k := range low {
		if width := to[k] - from[k]; high[k]-low[k] > 1 && width > widest {
			axis, widest = k, width
		}
	}
	if axis < 0 {
		t := s.tile(low, high)
		return &patch{majorant: t.majorant(), first: low}
	}
	middleHigh, middleLow := high, low
	middle, _ := slices.BinarySearch(s.knots[axis], (from[axis]+to[axis])/2)
	middle = min(middle, high[axis]-1)
	middleHigh[axis], middleLow[axis] = middle, middle
	a, b := s.newPatch(low, middleHigh), s.newPatch(middleLow, high)
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	p := &patch{halves: [2]*patch{a, b}}
	share := (s.knots[axis][middle] - from[axis]) / widest
	for k := range p.slope {
		p.low[k], p.high[k] = min(a.low[k], b.low[k]), max(a.high[k], b.high[k])
		p.slope[k] = share*a.slope[k] + (1-share)*b.slope[k]
	}
	p.height = s.heightOver(low, high, &p.majorant)
	return p
}

// heightOver returns the least height at which a majorant clears the vertices of a range.
func (s *interpolant) heightOver(low, high [gridDim]int, r *majorant) float64 {
	height := math.Inf(-1)
	var i [gridDim]int
	for i[0] = low[0]; i[0] <= high[0]; i[0]++ {
		for i[1] = low[1]; i[1] <= high[1]; i[1]++ {
			for i[2] = low[2]; i[2] <= high[2]; i[2]++ {
				vertex := s.vertex(i)
				offset := vertex.minus(&r.low)
				if h := s.value(i) - r.slope.dot(&offset); h > height { // false for NaN
					height = h
				}
			}
		}
	}
	return height
}

// A search bounds the minimum over y of ‖x − y‖ᵖ − min(g(y), ‖y‖ᵖ) from below, by
// branch and bound. The objective is not convex, so a local minimum would prove nothing.
type search struct {
	order, tolerance float64
	length           float64 // ‖x‖
	first            float64 // the value at the partner of x
	best, proved     float64 // the least value seen, and the least bound of a box left
	steps            int

	on    *interpolant
	x     gridPoint
	offSq float64
}

// A boxBound is a lower bound on a box, and the point y = x + step·slope, moved into
// the box, that gave it.
type boxBound struct {
	bound, step, cost float64
	y                 gridPoint
}

func (s *search) run(on *interpolant, x []float64) {
	s.on, s.steps = on, 0
	s.x, s.offSq = on.place(x)
	s.patch(on.root, s.boxBound(&on.root.majorant, 1/s.order))
}

// settles reports whether a box needs no closer look, and then counts its bound.
func (s *search) settles(l *boxBound) bool {
	s.steps++
	if s.steps%patience == 0 || s.steps > mostSteps && s.steps%latePatience == 0 {
		s.tolerance *= 2
	}
	if l.bound < s.best-s.tolerance {
		return false
	}
	s.proved = min(s.proved, l.bound)
	return true
}

func (s *search) patch(p *patch, l boxBound) {
	switch {
	case s.settles(&l):
	case p.halves[0] == nil:
		last := p.first
		for k := range s.on.dim {
			last[k]++
		}
		t := s.on.tile(p.first, last)
		s.tile(&t, l)
	default:
		bounds := [2]boxBound{s.boxBound(&p.halves[0].majorant, l.step), s.boxBound(&p.halves[1].majorant, l.step)}
		first := lower(&bounds)
		s.patch(p.halves[first], bounds[first])
		s.patch(p.halves[1-first], bounds[1-first])
	}
}

func (s *search) tile(t *tile, l boxBound) {
	if l.bound < s.best-s.tolerance {
		s.best = min(s.best, max(l.cost-t.at(&l.y), s.floor(l.y.dot(&l.y))))
		s.tolerance = max(s.tolerance, gapShare*(s.first-s.best))
	}
	if s.settles(&l) {
		return
	}
	halves := t.halves()
	majorants := [2]majorant{halves[0].majorant(), halves[1].majorant()}
	bounds := [2]boxBound{s.boxBound(&majorants[0], l.step), s.boxBound(&majorants[1], l.step)}
	first := lower(&bounds)
	s.tile(&halves[first], bounds[first])
	s.tile(&halves[1-first], bounds[1-first])
}

func lower(bounds *[2]boxBound) int {
	if bounds[1].bound < bounds[0].bound {
		return 1
	}
	return 0
}

// floor bounds ‖x − y‖ᵖ − ‖y‖ᵖ from below, given ‖y‖², by its tangent at x = 0.
func (s *search) floor(ySq float64) float64 {
	return -s.order * s.length * curvature(ySq, s.order) * math.Sqrt(ySq)
}

// boxBound bounds the objective under a majorant. The cost less the majorant is convex, so its
// tangent plane at any point bounds it; Newton's method on the step finds a good one.
func (s *search) boxBound(r *majorant, step float64) (l boxBound) {
	var pull float64 // the cost's gradient is this times y − x
	for round := 0; ; round++ {
		apartSq, freeSq := s.offSq, 0.0
		for k := range l.y {
			move := step * r.slope[k]
			switch l.y[k] = s.x[k] + move; {
			case l.y[k] < r.low[k]:
				l.y[k] = r.low[k]
			case l.y[k] > r.high[k]:
				l.y[k] = r.high[k]
			default:
				freeSq += move * move
			}
			apartSq += (l.y[k] - s.x[k]) * (l.y[k] - s.x[k])
		}
		bend := curvature(apartSq, s.order)
		l.cost, pull = bend*apartSq, s.order*bend
		balance := step * pull // 1 at the minimum
		if round == 4 || math.Abs(balance-1) < 0.01 || balance == 0 {
			break
		}
		factor := 1 + (1/balance-1)/(1+1e-9+(s.order-2)*freeSq/apartSq)
		step *= min(max(factor, 0.25), 4)
	}
	l.step, l.bound = step, l.cost-r.height
	var farSq float64
	for k, y := range l.y {
		l.bound -= r.slope[k] * (y - r.low[k])
		if tilt := pull*(y-s.x[k]) - r.slope[k]; tilt > 0 {
			l.bound += tilt * (r.low[k] - y)
		} else {
			l.bound += tilt * (r.high[k] - y)
		}
		farSq += max(r.low[k]*r.low[k], r.high[k]*r.high[k])
	}
	if l.bound < 0 {
		l.bound = max(l.bound, s.floor(farSq))
	}
	return l
}
