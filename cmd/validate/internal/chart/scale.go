package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// A scale maps the values of an axis to positions along it. gonum's own scales overflow
// or panic on some of the values that this one holds.
type scale struct {
	Axis
	length vg.Length
	lo, hi float64 // the ends, as logarithms on a log axis
	ticks  []plot.Tick
}

const (
	// largest bounds the values that an axis holds, so that no range overflows.
	// Values below smallest are too near underflow to be spread over a linear axis.
	largest, smallest = 1e306, 1e-290
	tickPitch         = 22   // the least distance between labelled ticks, in points
	padding           = 0.04 // at each end, as a fraction of the range
	maxNameLength     = 90   // of a category or a legend's entry, in characters
)

// holds reports whether v has a place on the axis.
func (a Axis) holds(v float64) bool {
	if n := len(a.Categories); n > 0 {
		return -0.5 <= v && v <= float64(n)-0.5
	}
	return math.Abs(v) <= largest && (!a.Log || v > 0)
}

// newScale fits an axis of the given length, in points, round the values.
func newScale(a Axis, values [][]float64, length vg.Length, horizontal bool) scale {
	s := scale{Axis: a, length: length}
	if n := len(a.Categories); n > 0 {
		s.lo, s.hi = -0.5, float64(n)-0.5
		if !horizontal {
			s.lo, s.hi = s.hi, s.lo
		}
		for i, name := range a.Categories {
			s.ticks = append(s.ticks, plot.Tick{Value: float64(i), Label: cmp.Or(shorten(name, maxNameLength), " ")})
		}
		return s
	}
	s.cover(append(values, a.Include))
	for most := int(length / tickPitch); ; most-- {
		if a.Log {
			s.ticks = logTicks(s.lo, s.hi, most)
		} else {
			s.ticks = linearTicks(s.lo, s.hi, most)
		}
		if most <= 3 || !horizontal || s.labelsFit() {
			return s
		}
	}
}

// cover sets the ends a little beyond the values.
func (s *scale) cover(values [][]float64) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, vs := range values {
		for _, v := range vs {
			if s.holds(v) {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
	}
	if lo > hi {
		lo, hi = 1, 1
	}
	lo, hi = s.transform(lo), s.transform(hi)
	size := max(math.Abs(lo), math.Abs(hi))
	pad := padding * (hi - lo)
	switch {
	case s.Log && hi-lo < 1e-9:
		pad = 1 + padding
	case !s.Log && size < smallest:
		pad = 1 + padding
	case !s.Log && hi-lo < 1e-12*size: // only rounding separates the values
		pad = (1 + padding) * size / 10
	}
	s.lo, s.hi = lo-pad, hi+pad
}

func (s scale) transform(v float64) float64 {
	if s.Log {
		return math.Log2(v) * (math.Ln2 / math.Ln10) // Log10 is wrong for subnormals on amd64
	}
	return v
}

// position returns how many points along the axis v lies, stopping at its ends.
func (s scale) position(v float64) float64 {
	if s.Log && v <= 0 {
		return 0
	}
	return s.length.Points() * max(0, min(1, (s.transform(v)-s.lo)/(s.hi-s.lo)))
}

// ends returns the values at the two ends of the axis.
func (s scale) ends() (first, last float64) {
	if s.Log {
		return math.Pow(10, s.lo), math.Pow(10, s.hi)
	}
	return s.lo, s.hi
}

// labelsFit reports whether the labels can stand side by side.
func (s scale) labelsFit() bool {
	const (
		overhang = 25 // past the ends of the axis
		gap      = 5  // between labels
	)
	end := vg.Length(-overhang)
	for _, t := range s.ticks {
		if t.Label == "" {
			continue
		}
		middle, half := vg.Length(s.position(t.Value)), textWidth(t.Label, smallSize)/2
		if middle-half < end+gap {
			return false
		}
		end = middle + half
	}
	return end <= s.length+overhang
}

// SuitLogAxis reports whether values are positive, and span enough powers of ten to
// be read better on a logarithmic axis.
func SuitLogAxis(values []float64) bool {
	const decades = 1.5
	return len(values) > 0 && slices.Min(values) > 0 && math.Log10(slices.Max(values)/slices.Min(values)) >= decades
}
