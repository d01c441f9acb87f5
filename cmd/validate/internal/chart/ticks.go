package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// The ticks of an axis are chosen here, to suit its length. gonum's own are about three
// on a linear axis of any length, and label every decade of a logarithmic one, as 1e-05.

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
	const leastExponent, mostExponent = -323, 307 // of the ticks that a float64 holds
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
	for e := max(leastExponent, int(math.Floor(lo))); e <= min(mostExponent, int(hi)); e++ {
		for digit := 1; digit <= lastDigit; digit++ {
			at := float64(e) + math.Log10(float64(digit))
			if at < lo || at > hi || stride > 5 && e%stride != 0 {
				continue
			}
			t := plot.Tick{Value: float64(digit) * math.Pow10(e)}
			if e%stride == 0 && slices.Contains(labelled, digit) {
				labels++
				t.Label = scientific(int64(digit), e)
				if lo > -4 && hi < 5 {
					t.Label = strconv.FormatFloat(t.Value, 'f', max(0, -e), 64)
				}
			}
			ticks = append(ticks, t)
		}
	}
	if labels < 3 && hi-lo < 1 && lo > math.Log10(smallest) {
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
