package tally

import (
	"math"
	"strconv"
	"strings"
)

// A Span holds a value that is known only to lie between Low and High.
type Span struct{ Low, High float64 }

// Around returns the span of the values within radius of x.
func Around(x, radius float64) Span { return Span{x - radius, x + radius} }

// Exactly returns the span of one value.
func Exactly(x float64) Span { return Span{x, x} }

// Middle returns the centre of the span.
func (s Span) Middle() float64 { return s.Low/2 + s.High/2 }

// Radius returns half of its length.
func (s Span) Radius() float64 { return s.High/2 - s.Low/2 }

// Over returns the span divided by a positive number.
func (s Span) Over(divisor float64) Span { return Span{s.Low / divisor, s.High / divisor} }

// A Rounding says how correct values may have been stored: x as anything within
// Relative·x + Absolute of it.
type Rounding struct {
	Relative, Absolute float64
	// Digits is the most significant digits that the first values have.
	Digits int
}

// RoundingOf allows for six significant digits and for float32, and for the
// decimals and the underflow that the values show signs of.
func RoundingOf(values []float64) Rounding {
	const sixDigits, looked = 5e-6, 1000
	r, seen := Rounding{Relative: sixDigits}, 0
	underflow := 0x1p-126 // the smallest normal float32
	for _, x := range values {
		if x == 0 {
			continue
		}
		if math.Abs(x) < 0x1p-150 {
			underflow = 0x1p-1022
		}
		r.Digits = max(r.Digits, digits(x))
		seen++
		if seen == looked {
			break
		}
	}
	r.Absolute = underflow + lastDecimal(values)/2
	return r
}

// ShownRelative returns the relative error that the first values show signs of, which is at most
// r's: that of their digits, and of arithmetic in float32 or float64. They are stride apart.
func (r Rounding) ShownRelative(values []float64, stride int) float64 {
	// Arithmetic may cost 16 roundings of float32, and far more of float64.
	const looked, inFloat32, inFloat64, allDigits = 1000, 0x1p-20, 1e-10, 15
	most, offFloat32 := 0, 0.0
	printed := func() float64 { return 5 * math.Pow10(-min(most, allDigits)) }
	for k, seen := 0, 0; k < len(values) && seen < looked; k += stride {
		x := values[k]
		if math.Abs(x) <= r.Absolute {
			continue
		}
		seen++
		most = max(most, digits(x))
		offFloat32 = max(offFloat32, (math.Abs(x-float64(float32(x)))-r.Absolute)/math.Abs(x))
		if most >= allDigits && offFloat32 > printed() {
			break
		}
	}
	if offFloat32 > printed() {
		return min(r.Relative, printed()+inFloat64)
	}
	return min(r.Relative, printed()+inFloat32)
}

// ErrorBound bounds the distance from a stored x to its true value.
func (r Rounding) ErrorBound(x float64) float64 { return r.Relative*math.Abs(x) + r.Absolute }

// OfDifferences returns the rounding of the differences of values up to largest.
// These can lose many digits, so it allows only for the rounding that the values show.
func (r Rounding) OfDifferences(largest float64) Rounding {
	const float32Digits = 9
	relative := r.Relative
	if r.Digits > float32Digits {
		relative = max(0x1p-52, 5*math.Pow10(-r.Digits))
	}
	r.Absolute = 2 * (r.Absolute + relative*largest)
	return r
}

// digits counts the significant digits of x, as a float32 if it is one.
func digits(x float64) int {
	bits := 64
	if float64(float32(x)) == x {
		bits = 32
	}
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, bits), "e")
	return max(1, len(mantissa)-1)
}

// lastDecimal returns the largest of 1e-3, 1e-4, …, 1e-15 of which all
// values are multiples, or else zero. Rounding to so many decimals is never
// missed, so the allowance for it is never too small.
func lastDecimal(values []float64) float64 {
	perUnit := 1e3
	for _, x := range values {
		for math.Abs(x*perUnit-math.Round(x*perUnit)) > 0x1p-50*math.Abs(x*perUnit) {
			perUnit *= 10
			if perUnit > 1e15 {
				return 0
			}
		}
	}
	return 1 / perUnit
}
