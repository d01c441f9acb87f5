package counts

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/poly"
)

// On each side of 0, the first segments have the same width, and the further ones double. They
// end at 256, since the rounding of a row grows with its total times the width.
const (
	rootWidth, evenRoots, rootCount = 2, 2, 8
	narrowestSegment                = 1.0 / 16
)

// A segment is an interval of log w. When first asked for, it gets either curves or halves, or
// neither if it cannot be fitted. None of that depends on the order of the requests.
type segment struct {
	once sync.Once
	poly.Interval
	halves *[2]segment

	logExponent poly.Polynomial
	// logIntegrals and logMeans are by row. The means are those of size·w. The integrals all have
	// the share at the segment's middle, which leaves them smoother.
	logShare               float64
	logIntegrals, logMeans []poly.Polynomial
	// tables holds the sizeTables of the rows at evenly spaced points, both ends included, or is empty.
	tables []atomic.Pointer[[]sizeTable]
}

// root returns the widest segment that holds log w, or nil, and its interval.
func (b *band) root(logW float64) (*segment, poly.Interval) {
	const evenSpan = rootWidth * evenRoots
	distance := math.Abs(logW)
	if !(distance < evenSpan<<(rootCount-evenRoots)) {
		return nil, poly.Interval{}
	}
	k := int(min(distance, evenSpan) / rootWidth)
	near, far := float64(k*rootWidth), float64((k+1)*rootWidth)
	if k == evenRoots {
		doublings := math.Ilogb(distance / evenSpan)
		k, near, far = k+doublings, math.Ldexp(evenSpan, doublings), math.Ldexp(evenSpan, doublings+1)
	}
	root, in := &b.roots[1][k], poly.Interval{From: near, To: far}
	if logW < 0 {
		root, in = &b.roots[0][k], poly.Interval{From: -far, To: -near}
	}
	if root.Load() == nil {
		root.CompareAndSwap(nil, new(segment))
	}
	return root.Load(), in
}

// locate returns the segment whose curves hold log w, or nil, and the position on it from −1 to 1.
func (b *band) locate(logW float64) (*segment, float64) {
	s, in := b.root(logW)
	for s != nil {
		s.once.Do(func() { b.fit(s, in) })
		middle := in.Point(0)
		switch {
		case s.logIntegrals != nil:
			return s, 2 * (logW - middle) / in.Width()
		case s.halves == nil:
			return nil, 0
		case logW < middle:
			s, in.To = &s.halves[0], middle
		default:
			s, in.From = &s.halves[1], middle
		}
	}
	return nil, 0
}

func (b *band) fit(s *segment, in poly.Interval) {
	const rounding = 1e-15
	const meanSlack = 4 // a mean's error counts once, and an integral's for each species
	// A spike between two nodes would leave no trace in them.
	const spikeStep = 3
	if widestGap := in.Width() * math.Pi / float64(2*len(poly.Fine.Nodes)); widestGap > spikeStep*b.finest {
		if in.Width() > narrowestSegment {
			s.halves = new([2]segment)
		}
		return
	}
	rows := len(b.rows)
	logIntegrals, logMeans := make([]poly.Polynomial, rows), make([]poly.Polynomial, rows) // first their values
	var logExponent poly.Polynomial
	q, largestMean := b.quadratureOn(nil, in), 0.0
	s.logShare = b.logPooledShare(in.Point(0))
	for node, u := range poly.Fine.Nodes {
		q.moveTo(in.Point(u))
		logExponent[node] = q.integrate(anyCount)
		for row := range rows {
			var mean [1]float64
			logIntegrals[row][node] = q.logIntegral(row, mean[:])
			logMeans[row][node], largestMean = math.Log(mean[0]), max(largestMean, mean[0])
		}
	}
	// Rounding grows with the counts, and with the distance of log w from 0.
	fits := func(curve *poly.Polynomial, tolerance, size float64) bool {
		values := *curve
		size += math.Abs(values[0]) + math.Abs(in.Point(0))
		return poly.Fine.Interpolate(values[:], curve[:]) <= tolerance+rounding*size
	}
	all := fits(&logExponent, b.tolerance, 0)
	for row := 0; row < rows && all; row++ {
		size := b.totals[row] + math.Abs(logIntegrals[row][0])
		all = fits(&logIntegrals[row], b.tolerance, b.totals[row]) && fits(&logMeans[row], meanSlack*b.tolerance, size)
	}
	switch {
	case all:
		s.Interval, s.logExponent, s.logIntegrals, s.logMeans = in, logExponent, logIntegrals, logMeans
		s.tables = make([]atomic.Pointer[[]sizeTable], tablePoints(in.Width(), largestMean))
	case in.Width() > narrowestSegment && !math.IsNaN(largestMean):
		s.halves = new([2]segment)
	}
}
