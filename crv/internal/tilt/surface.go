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

// A patch is a box of a surface. Once fitted it has halves, or coefficients, or is flat,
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
	// isFlat says that v has vanished throughout, or could not be computed somewhere. It is then flat: −Inf or NaN.
	isFlat bool
	flat   float64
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
		case leaf.isFlat:
			for k := first; k < node; k++ {
				values[k] = leaf.flat
			}
			continue
		case curve == nil:
			integrate := p.integrator(slices.Clone(xs[first:node]), []float64{logRate})
			for k := first; k < node; k++ {
				values[k] = integrate(k-first, 0)
			}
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

// integrator returns the function that integrates v at one of the xs and one of the rates.
func (s *surface) integrator(xs, logRates []float64) func(x, rate int) float64 {
	if s.Sized == nil {
		xs, logRates = []float64{0}, xs
	}
	q := s.newIntegrals(s.count, xs, logRates, s.Tolerance)
	return func(x, rate int) float64 {
		if s.Sized == nil {
			x, rate = 0, x
		}
		value := q.logIntegral(x, rate)
		if value < vanished {
			return math.Inf(-1)
		}
		return value
	}
}
