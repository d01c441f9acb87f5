package formula

import (
	"errors"
	"math"
	"slices"
	"strconv"
)

// Range returns an interval that holds, up to rounding, every number that the formula takes
// on a box, and whether it is sure to be a number there. The interval shrinks with the box.
// It is NaN if the formula is nowhere a number. 0·∞ and 0/0 count as limits, not as NaN.
func (f Formula) Range(s, x Interval) (values Interval, defined bool) {
	side := func(over Interval) enclosure {
		switch {
		case over.isPoint():
			return fixed(over.Low)
		case s.isPoint() || x.isPoint():
			return varying(over)
		}
		return enclosure{Interval: over, slope: wholeLine, ends: [2]float64{math.NaN(), math.NaN()}}
	}
	sizes, locations := side(s), side(x)
	e := f.over(&sizes, &locations)
	return e.Interval, e.flaws&undefined == 0
}

// Features tell a quadrature where to cut an interval so that nothing hides between its nodes.
type Features struct {
	// Breaks lists the steps, kinks and singularities strictly inside the interval, in
	// increasing order. Those within 1e-13 of each other, relatively, count as one.
	Breaks []float64
	// Edges lists the interval's ends, the breaks, and further cuts, in increasing order.
	// Between two of them the formula is smooth, and has no peak or ramp much narrower than
	// their distance. They close in geometrically on a peak, and on a zero of a divisor or
	// of the argument of a logarithm or a root: x^0.5 has 500 of them from 1e-300 to 1.
	// Powers of s need none, as sizes are integrated in their logarithm.
	Edges []float64
}

// ErrTooIntricate is the error of a search that ran out of work.
var ErrTooIntricate = errors.New("it has too many steps, kinks or waves to find them all")

const (
	// maxWork bounds a search, in nodes of the tree visited: about a second.
	maxWork = 1e7
	// resolution is the relative distance below which two places are one.
	resolution = 1e-13
)

// Features finds, by bisection with interval arithmetic, all that the formula does while one
// variable crosses a finite interval and the other is fixed. Its error is ErrTooIntricate.
func (f Formula) Features(along Variables, over Interval, other float64) (Features, error) {
	s := search{Formula: f, along: along, other: fixed(other)}
	s.findBreaks(over)
	found := Features{Edges: []float64{over.Low}}
	from := over.Low
	for _, gap := range append(s.breaks, Point(over.High)) {
		s.edges = s.edges[:0]
		if from < gap.Low {
			s.findEdges(Interval{from, gap.Low})
		}
		found.Edges = append(found.Edges, s.edges...)
		if gap.Low > over.Low && gap.High < over.High {
			found.Breaks = append(found.Breaks, gap.simplest())
		}
		from = gap.High
	}
	if s.work > maxWork {
		return Features{}, ErrTooIntricate
	}
	for _, place := range s.singular {
		near := func(b float64) bool { return adjoins(place.Low, b) && adjoins(b, place.High) }
		if !near(over.Low) && !near(over.High) && !slices.ContainsFunc(found.Breaks, near) {
			found.Breaks = append(found.Breaks, place.middle())
		}
	}
	slices.Sort(found.Breaks)
	found.Edges = append(append(found.Edges, found.Breaks...), over.High)
	slices.Sort(found.Edges)
	found.Edges = slices.Compact(found.Edges)
	return found, nil
}

// Parts returns the largest parts of the formula that hold one variable and not the other.
// Their features are those that the formula may have at any value of the other.
func (f Formula) Parts(along Variables) (parts []Formula) {
	var visit func(e expression)
	visit = func(e expression) {
		if e.uses == along {
			if len(e.operands) > 0 {
				part := f
				part.expression = e
				parts = append(parts, part)
			}
			return
		}
		for _, operand := range e.operands {
			visit(operand)
		}
	}
	visit(f.expression)
	return parts
}

// Peaks returns a place in every narrow peak or ramp: where the edges are closest. They must be positive.
func (f Features) Peaks() (places []float64) {
	const unequal, narrow = 1.2, 0.1 // a ratio of widths, and a width relative to the place
	width := func(k int) float64 { return f.Edges[k+1] - f.Edges[k] }
	for k := 1; k+2 < len(f.Edges); k++ {
		_, fromBreak := slices.BinarySearch(f.Breaks, f.Edges[k])
		_, toBreak := slices.BinarySearch(f.Breaks, f.Edges[k+1])
		if !fromBreak && !toBreak && width(k) < narrow*f.Edges[k] && unequal*width(k) < width(k-1) && width(k) < unequal*width(k+1) {
			places = append(places, f.Edges[k+1])
		}
	}
	return places
}

// A search bisects an interval of one variable for the Features of a formula, with a limit on its work.
type search struct {
	Formula
	along            Variables
	moving, other    enclosure
	work             int
	breaks, singular []Interval
	edges            []float64
}

// has reports whether the formula may have a flaw on a piece. Once the work is spent it has none.
func (s *search) has(flaw flaws, piece Interval) bool {
	s.work += s.nodes
	if s.work > maxWork {
		return false
	}
	s.moving = varying(piece)
	if s.along == Size {
		s.moving.sizePower = true
		return s.over(&s.moving, &s.other).flaws&flaw != 0
	}
	return s.over(&s.other, &s.moving).flaws&flaw != 0
}

// findBreaks narrows each break down to two neighbouring floats.
func (s *search) findBreaks(piece Interval) {
	// On so short a piece the distance of two smooth terms is a parabola, which
	// cannot reach 0 if it is steady over both halves.
	const short = 0.25
	if !s.has(broken|grazing, piece) {
		return
	}
	middle := piece.middle()
	if piece.width() < short*piece.Low && !s.has(broken, piece) &&
		!s.has(broken, Interval{piece.Low, middle}) && !s.has(broken, Interval{middle, piece.High}) {
		return
	}
	if middle <= piece.Low || middle >= piece.High {
		s.breaks = joined(s.breaks, piece)
		return
	}
	s.findBreaks(Interval{piece.Low, middle})
	s.findBreaks(Interval{middle, piece.High})
}

func (s *search) findEdges(piece Interval) {
	if !s.has(unresolved, piece) {
		return
	}
	if adjoins(piece.High, piece.Low) {
		s.singular = joined(s.singular, piece)
		return
	}
	middle := piece.middle()
	s.findEdges(Interval{piece.Low, middle})
	s.edges = append(s.edges, middle)
	s.findEdges(Interval{middle, piece.High})
}

// adjoins reports whether a is below b, or too near it to tell.
func adjoins(a, b float64) bool { return a <= b+resolution*math.Abs(b)+0x1p-1022 }

// joined appends a place to an increasing list, as part of the last one if they adjoin.
func joined(places []Interval, next Interval) []Interval {
	if last := len(places) - 1; last >= 0 && adjoins(next.Low, places[last].High) {
		places[last].High = next.High
		return places
	}
	return append(places, next)
}

// middle is geometric for an interval that spans orders of magnitude.
func (a Interval) middle() float64 {
	if a.Low > 0 && a.High > resolvedRatio*a.Low {
		return math.Sqrt(a.Low) * math.Sqrt(a.High)
	}
	return a.Low + a.width()/2
}

// simplest returns the number with the fewest digits among the ends and the middle,
// which is most likely the one that was typed.
func (a Interval) simplest() float64 {
	digits := func(u float64) int { return len(strconv.FormatFloat(u, 'e', -1, 64)) }
	return slices.MinFunc([]float64{a.middle(), a.Low, a.High}, func(u, v float64) int { return digits(u) - digits(v) })
}
