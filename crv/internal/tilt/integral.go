package tilt

import (
	"math"
	"slices"
)

// integrals integrates one count's tilt for some sizes and rates, which share their panels. It
// holds an integrand in logarithms, where even a peak between two nodes shows as the largest value.
type integrals struct {
	*Law
	count, logCount    float64
	logSizes, logRates []float64
	tolerance          float64
	negligible         float64 // the logarithm of a panel's share that may be left out

	// middle spans the peaks of the density and of the tilt. tails go on from its two ends.
	middle []*panel
	ends   [2]float64
	tails  [2][]*panel

	// The current integrand.
	size, rate int
	pieces     []piece
	// logBelow is the log-chance of the values below the panels, where those are not tilted.
	logBelow float64
	// total is the integral, in the unit exp(logUnit).
	logUnit, total float64
}

// The panels next to a mark have the width nearWidth, and the others widen by the factor growth.
const nearWidth, growth = 3, 3

func (l *Law) newIntegrals(count float64, logSizes, logRates []float64, tolerance float64) *integrals {
	q := &integrals{
		Law: l, count: count, logCount: math.Log(max(count, 1)), logSizes: logSizes, logRates: logRates,
		tolerance: tolerance, negligible: math.Log(tolerance) - 1,
	}
	marks := q.marks()
	q.ends = [2]float64{marks[0], marks[len(marks)-1]}
	for k, to := range marks[1:] {
		from := marks[k]
		for width := float64(nearWidth); to-from > growth*width; width *= growth {
			q.middle = append(q.middle, q.newPanel(from, from+width), q.newPanel(to-width, to))
			from, to = from+width, to-width
		}
		q.middle = append(q.middle, q.newPanel(from, to))
	}
	return q
}

// marks returns the breaks, and where the first and last of the densities and tilts have their peaks.
func (q *integrals) marks() []float64 {
	const farthestMark = 1e12
	peaks := []float64{0, q.Coordinate(q.logCount - q.logRates[0]), q.Coordinate(q.logCount - q.logRates[len(q.logRates)-1])}
	if q.Sized != nil {
		peaks = append(peaks, q.Sized.Peak(q.logSizes[0]), q.Sized.Peak(q.logSizes[len(q.logSizes)-1]))
	}
	marks := slices.Clone(q.Breaks)
	for _, y := range peaks {
		isNear := func(mark float64) bool { return math.Abs(mark-y) < 1 }
		if math.Abs(y) < farthestMark && !slices.ContainsFunc(marks, isNear) {
			marks = append(marks, y)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// tail returns the k-th panel below the middle, for side 0, or above it.
func (q *integrals) tail(side, k int) *panel {
	if k == len(q.tails[side]) {
		near := nearWidth * (math.Pow(growth, float64(k)) - 1) / (growth - 1)
		far := nearWidth + growth*near
		from, to := q.ends[0]-far, q.ends[0]-near
		if side == 1 {
			from, to = q.ends[1]+near, q.ends[1]+far
		}
		q.tails[side] = append(q.tails[side], q.newPanel(from, to))
	}
	return q.tails[side][k]
}

// logIntegral returns the logarithm of the mean tilt, or NaN if the panels cannot resolve it.
func (q *integrals) logIntegral(size, rate int) float64 {
	const mostRounds = 100
	if q.hasPole() {
		return math.NaN()
	}
	q.size, q.rate, q.pieces = size, rate, q.pieces[:0]
	q.logUnit, q.logBelow = math.Inf(-1), math.Inf(-1)
	for _, p := range q.middle {
		q.add(p)
	}
	if !q.addTail(0) || !q.addTail(1) {
		return math.NaN()
	}
	mostPieces := 1000 + 8*len(q.pieces)
	for round := 0; round < mostRounds && len(q.pieces) < mostPieces; round++ {
		if !q.refine() {
			return q.logUnit + math.Log(q.total)
		}
	}
	return math.NaN()
}

func (q *integrals) add(p *panel) {
	s := q.newPiece(p)
	q.pieces, q.logUnit = append(q.pieces, s), max(q.logUnit, s.top)
}

// addTail goes outwards until the integrand has fallen away.
func (q *integrals) addTail(side int) (ended bool) {
	const mostPanels, slowest = 40, 12 // the latter allows for an integrand that falls slowly from there on
	outer := (nodeCount - 1) * side
	inner := outer + 1 - 2*side
	for k := range mostPanels {
		p := q.tail(side, k)
		q.add(p)
		if side == 0 && q.count == 0 && q.Sized != nil {
			if end := p.points[0]; q.logRates[q.rate]+end.LogValue < untilted {
				q.logBelow = q.Sized.LogBelow(q.logSizes[q.size], end.Level)
				return true
			}
			continue
		}
		a, b := q.terms(p)
		end := a[outer] + b[outer]
		falls := end <= a[inner]+b[inner] && end+p.logWidth+slowest < q.logUnit+q.negligible
		if falls || !(end > math.Inf(-1)) || k > 0 && max(end, q.logUnit) < vanished {
			return true
		}
	}
	return false
}

// refine adds up the pieces that matter. It then halves those whose error is too large, and
// reports whether there were any.
func (q *integrals) refine() (halved bool) {
	q.logUnit = q.logBelow
	for k := range q.pieces {
		q.logUnit = max(q.logUnit, q.pieces[k].top)
	}
	if math.IsInf(q.logUnit, -1) {
		q.total = 0
		return false
	}
	q.total = math.Exp(q.logBelow - q.logUnit)
	least := q.logUnit + q.negligible
	for k := range q.pieces {
		s := &q.pieces[k]
		s.scale = 0
		if s.top+max(s.logWidth, 0) >= least {
			if !s.summed {
				q.sum(s)
			}
			s.scale = math.Exp(s.top - q.logUnit)
			q.total += s.scale * s.integral
		}
	}
	// The tolerance is relative to the logarithm, but a peak must still be found.
	// Its depth is not yet known for sure, nor the least depth of its patch: hence the margin.
	const loosest, looser = 1e-3, 1000
	const finest = 1e-13 // the relative width of a panel whose nodes are still distinct
	depth := math.Abs(q.logUnit)
	tolerance := max(q.tolerance, q.toleranceAt(depth)/looser) * (offset + depth) / 8
	for k := range len(q.pieces) {
		s := &q.pieces[k]
		unresolved := s.scale*s.absErr > min(tolerance, loosest)*q.total
		if tolerance > loosest { // rounding may hide the shape of the peak
			unresolved = unresolved && q.spread(s) > tolerance
		}
		mayHidePeak := s.scale == 0 && s.bound > q.logUnit+tolerance
		if !unresolved && !mayHidePeak {
			continue
		}
		if s.to-s.from < finest*math.Abs(s.to) {
			if unresolved && tolerance < loosest {
				q.total = math.NaN()
				return false
			}
			continue
		}
		halved = true
		halves := q.halvesOf(s.panel)
		*s = q.newPiece(halves[0])
		q.add(halves[1])
	}
	return halved
}

// spread returns how far the logarithm of the integrand falls within a piece.
func (q *integrals) spread(s *piece) float64 {
	a, b := q.terms(s.panel)
	return s.top - min(a[0]+b[0], a[nodeCount-1]+b[nodeCount-1])
}
