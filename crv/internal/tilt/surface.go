package tilt

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/poly"
)

const (
	// A patch interpolates log(offset − v), where v ≤ 0 is the logarithm of a moment over its
	// largest value. That is about straight even where v falls exponentially.
	offset = 30
	// vanished is the v below which a moment counts as 0.
	vanished = -1e15
	// The first patches are firstWidth wide next to 0, and double in width up to farthest.
	firstWidth, farthest = 4, 0x1p34
	// After so many halvings a patch is given up, and its values are integrated each time.
	mostCurveHalvings, mostSurfaceHalvings = 24, 14
)

// The axes of a patch. For a score the first is log(rate·size), and there is no second.
const (
	bySize = iota
	byRate
)

// A surface is one count's moment as a function of the size and the rate.
type surface struct {
	*Law
	count float64
	// logPeakRatio is the next count's logPeak less this one's.
	logPeak, logPeakRatio float64
}

// A patch is a box of a surface. Once fitted it has halves, or coefficients, or has vanished,
// or was given up.
type patch struct {
	*surface
	box      [2]poly.Interval
	halvings int

	once         sync.Once
	axis         int
	halves       *[2]patch
	coefficients []poly.Polynomial // for each power of the size's variable, a polynomial in the rate's
	curve        *poly.Polynomial  // instead, for a score
	isZero       bool
}

func (l *Law) surface(count float64) *patch {
	s := &surface{Law: l, count: count, logPeak: logPeak(count), logPeakRatio: -1}
	if count > 0 {
		s.logPeakRatio += math.Log(count+1) + count*math.Log1p(1/count)
	}
	whole := poly.Interval{From: -farthest, To: farthest}
	root, _ := l.surfaces.LoadOrStore(count, &patch{surface: s, box: [2]poly.Interval{whole, whole}})
	return root.(*patch)
}

// evaluate sets v at a rate and some sizes.
func (p *patch) evaluate(logRate float64, logSizes, values *kernel.Nodes) {
	xs := *logSizes
	if p.Sized == nil {
		for node := range xs {
			xs[node] += logRate
		}
	}
	var collapsed poly.Polynomial
	for node := 0; node < len(xs); {
		leaf := p.find([2]float64{xs[node], logRate})
		in, first := leaf.box[bySize], node
		for node++; node < len(xs) && in.From <= xs[node] && xs[node] < in.To; {
			node++
		}
		curve := leaf.curve
		switch {
		case leaf.coefficients != nil:
			u := position(leaf.box[byRate], logRate)
			for power := range collapsed {
				collapsed[power] = leaf.coefficients[power].At(u)
			}
			curve = &collapsed
		case leaf.isZero:
			for k := first; k < node; k++ {
				values[k] = math.Inf(-1)
			}
			continue
		case curve == nil:
			copy(values[first:node], p.integrate(slices.Clone(xs[first:node]), []float64{logRate}))
			continue
		}
		for k := first; k < node; k++ {
			values[k] = offset - math.Exp(curve.At(position(in, xs[k])))
		}
	}
}

func position(in poly.Interval, x float64) float64 { return (2*x - in.From - in.To) / in.Width() }

// find returns the fitted patch that holds a point. For a point outside, it has no fit and an empty box.
func (p *patch) find(at [2]float64) *patch {
	if !(math.Abs(at[bySize]) < farthest && math.Abs(at[byRate]) < farthest) {
		return &patch{}
	}
	for {
		p.once.Do(p.fit)
		if p.halves == nil {
			return p
		}
		if lower := &p.halves[0]; at[p.axis] < lower.box[p.axis].To {
			p = lower
		} else {
			p = &p.halves[1]
		}
	}
}

// integrate returns v for each x in turn, at each rate.
func (s *surface) integrate(xs, logRates []float64) []float64 {
	if s.Sized == nil {
		xs, logRates = []float64{0}, xs
	}
	q := s.newIntegrals(s.count, xs, logRates, s.Tolerance)
	values := make([]float64, 0, len(xs)*len(logRates))
	for size := range xs {
		for rate := range logRates {
			value := q.logIntegral(size, rate)
			if value < vanished {
				value = math.Inf(-1)
			}
			values = append(values, value)
		}
	}
	return values
}

func (p *patch) split(axis int, at float64, halvings int) {
	p.axis, p.halves = axis, new([2]patch)
	for k := range p.halves {
		half := &p.halves[k]
		half.surface, half.box, half.halvings = p.surface, p.box, halvings
	}
	p.halves[0].box[axis].To, p.halves[1].box[axis].From = at, at
}

// firstSplit divides an interval on the way to the first patches, and reports false for one of those.
func firstSplit(in poly.Interval) (at float64, ok bool) {
	const usual = 32 // what lies within this is found in a few steps
	near, far := min(math.Abs(in.From), math.Abs(in.To)), max(math.Abs(in.From), math.Abs(in.To))
	switch {
	case in.From < 0 && in.To > 0:
		return 0, true
	case far <= max(2*near, firstWidth):
		return 0, false
	case near == 0:
		at = min(far/2, usual)
	default:
		at = 2 * near
	}
	return math.Copysign(at, in.From+in.To), true
}

func (p *patch) fit() {
	nodes, mostHalvings := [2][]float64{nil, {0}}, mostCurveHalvings
	axes := p.box[:1]
	if p.Sized != nil {
		axes, mostHalvings = p.box[:], mostSurfaceHalvings
	}
	for axis, in := range axes {
		if at, ok := firstSplit(in); ok {
			p.split(axis, at, 0)
			return
		}
	}
	for axis, in := range axes {
		nodes[axis] = make([]float64, poly.MaxNodes)
		for k, u := range poly.Fine.Nodes {
			nodes[axis][k] = in.Point(u)
		}
	}
	values := p.integrate(nodes[bySize], nodes[byRate])
	depth := -slices.Max(values)
	if p.isZero = math.IsInf(depth, 1); p.isZero {
		return
	}
	for k, value := range values {
		values[k] = math.Log(offset - value)
	}
	coefficients, errs := interpolate(values)
	worse := bySize
	if errs[byRate] > errs[bySize] {
		worse = byRate
	}
	switch {
	case !(errs[bySize]+errs[byRate] <= p.toleranceAt(depth)):
		if p.halvings < mostHalvings {
			p.split(worse, p.box[worse].Point(0), p.halvings+1)
		}
	case p.Sized != nil:
		p.coefficients = coefficients
	default:
		p.curve = new(poly.Polynomial)
		for power := range p.curve {
			p.curve[power] = coefficients[power][0]
		}
	}
}

// interpolate takes the values for each size in turn, at one rate or at all, and estimates the
// error along each axis.
func interpolate(values []float64) (coefficients []poly.Polynomial, errs [2]float64) {
	const n = poly.MaxNodes
	rates := len(values) / n
	coefficients = make([]poly.Polynomial, n)
	var column, fitted poly.Polynomial
	for size := range n {
		coefficients[size][0] = values[size*rates]
		if rates > 1 {
			errs[byRate] = max(errs[byRate], poly.Fine.Interpolate(values[size*rates:][:n], coefficients[size][:]))
		}
	}
	for rate := range rates {
		for size := range n {
			column[size] = values[size*rates+rate]
		}
		errs[bySize] = max(errs[bySize], poly.Fine.Interpolate(column[:], fitted[:]))
		for size := range n {
			column[size] = coefficients[size][rate]
		}
		poly.Fine.Interpolate(column[:], fitted[:])
		for power := range n {
			coefficients[power][rate] = fitted[power]
		}
	}
	return coefficients, errs
}
