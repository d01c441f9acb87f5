package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// largest bounds the values that an axis holds, so that no range overflows.
const largest = 1e306

// scale maps the values of an axis to shares of its length.
type scale struct {
	Axis
	lo, hi float64 // the ends, as logarithms on a log axis
	ticks  []plot.Tick
}

// holds reports whether v has a place on the axis.
func (a Axis) holds(v float64) bool {
	if n := len(a.Categories); n > 0 {
		return -0.5 <= v && v <= float64(n)-0.5
	}
	return math.Abs(v) <= largest && (!a.Log || v > 0)
}

// newScale fits an axis of the given length, in points, round the values.
func newScale(a Axis, values [][]float64, length vg.Length, horizontal bool) scale {
	s := scale{Axis: a}
	if n := len(a.Categories); n > 0 {
		if s.lo, s.hi = -0.5, float64(n)-0.5; !horizontal {
			s.lo, s.hi = s.hi, s.lo
		}
		for i, name := range a.Categories {
			s.ticks = append(s.ticks, plot.Tick{Value: float64(i), Label: cmp.Or(shorten(name, 90), " ")})
		}
		return s
	}
	s.cover(append(values, a.Include))
	for most := int(length / 22); ; most-- {
		if s.ticks = linearTicks(s.lo, s.hi, most); a.Log {
			s.ticks = logTicks(s.lo, s.hi, most)
		}
		if most <= 3 || !horizontal || s.labelsFit(length) {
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
	pad := 0.04 * (hi - lo)
	switch {
	case s.Log && hi-lo < 1e-9:
		pad = 1.04
	case !s.Log && size < 1e-290:
		pad = 1.04
	case !s.Log && hi-lo < 1e-12*size: // only rounding separates the values
		pad = 0.104 * size
	}
	s.lo, s.hi = lo-pad, hi+pad
}

func (s scale) transform(v float64) float64 {
	if s.Log {
		return math.Log2(v) * (math.Ln2 / math.Ln10) // Log10 is wrong for subnormals on amd64
	}
	return v
}

// share returns how far along the axis v lies, stopping at its ends.
func (s scale) share(v float64) float64 {
	if s.Log && v <= 0 {
		return 0
	}
	return max(0, min(1, (s.transform(v)-s.lo)/(s.hi-s.lo)))
}

// value is the inverse of share.
func (s scale) value(share float64) float64 {
	v := s.lo + share*(s.hi-s.lo)
	if s.Log {
		return math.Pow(10, v)
	}
	return v
}

// labelsFit reports whether the labels can stand side by side.
func (s scale) labelsFit(length vg.Length) bool {
	const overhang = 25 // past the ends of the axis
	end := vg.Length(-overhang)
	for _, t := range s.ticks {
		if t.Label == "" {
			continue
		}
		middle, half := vg.Length(s.share(t.Value))*length, textWidth(t.Label, smallSize)/2
		if middle-half < end+5 {
			return false
		}
		end = middle + half
	}
	return end <= length+overhang
}

// labelled returns the values of the major ticks.
func (s scale) labelled() (values []float64) {
	for _, t := range s.ticks {
		if !t.IsMinor() {
			values = append(values, t.Value)
		}
	}
	return values
}

// linearTicks marks multiples of 1, 2 or 5 times a power of ten, with at most
// the given number of steps in the range unless that leaves under two ticks.
func linearTicks(lo, hi float64, most int) []plot.Tick {
	exponent := int(math.Floor(math.Log10((hi - lo) / float64(most))))
	var ticks []plot.Tick
	for _, c := range []struct{ digit, exponent int }{{1, exponent}, {2, exponent}, {5, exponent}, {1, exponent + 1}} {
		step := float64(c.digit) * math.Pow10(c.exponent)
		first, last := math.Ceil(lo/step), math.Floor(hi/step)
		if ticks != nil && last-first < 1 {
			break
		}
		ticks = ticks[:0]
		size := max(math.Abs(first), math.Abs(last)) * step
		for k := int64(first); k <= int64(last); k++ {
			v := float64(k) * step
			label := strconv.FormatFloat(v, 'f', max(0, -c.exponent), 64)
			if size >= 1e6 || size < 1e-3 {
				label = scientific(k*int64(c.digit), c.exponent)
			}
			ticks = append(ticks, plot.Tick{Value: v, Label: strings.Replace(label, "-", "−", 1)})
		}
		if (hi-lo)/step <= float64(most) {
			break
		}
	}
	return ticks
}

// logTicks marks the range from 10^lo to 10^hi with about most labels or fewer.
func logTicks(lo, hi float64, most int) []plot.Tick {
	stride := 1
	for _, stride = range []int{1, 2, 3, 5, 10, 20, 50, 100, 200} {
		if (hi-lo)/float64(stride) <= float64(most) {
			break
		}
	}
	labelled, lastDigit := []int{1}, 9
	if 3*(hi-lo) <= float64(most) || math.Floor(hi)-math.Ceil(lo) < 1 {
		labelled = []int{1, 2, 5}
	}
	if hi-lo > 8 {
		lastDigit = 1
	}
	var ticks []plot.Tick
	labels := 0
	for e := max(-323, int(math.Floor(lo))); e <= min(307, int(hi)); e++ {
		for digit := 1; digit <= lastDigit; digit++ {
			at := float64(e) + math.Log10(float64(digit))
			if at < lo || at > hi || stride > 5 && e%stride != 0 {
				continue
			}
			t := plot.Tick{Value: float64(digit) * math.Pow10(e)}
			if e%stride == 0 && slices.Contains(labelled, digit) {
				labels++
				if t.Label = scientific(int64(digit), e); lo > -4 && hi < 5 {
					t.Label = strconv.FormatFloat(t.Value, 'f', max(0, -e), 64)
				}
			}
			ticks = append(ticks, t)
		}
	}
	if labels < 3 && hi-lo < 1 && lo > -290 {
		return linearTicks(math.Pow(10, lo), math.Pow(10, hi), most)
	}
	return ticks
}

// scientific writes n × 10^exponent as in 2.5×10⁻⁴.
func scientific(n int64, exponent int) string {
	if n == 0 {
		return "0"
	}
	if n < 0 {
		return "−" + scientific(-n, exponent)
	}
	digits := strconv.FormatInt(n, 10)
	power := "10" + strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return raised[r-'0']
	}, strconv.Itoa(exponent+len(digits)-1))
	mantissa := strings.TrimRight(strings.TrimRight(digits[:1]+"."+digits[1:], "0"), ".")
	if mantissa == "1" {
		return power
	}
	return mantissa + "×" + power
}
