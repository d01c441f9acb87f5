package formula

import "math"

// An Interval holds the numbers from Low to High. Its arithmetic (Moore, 1966)
// does not round outwards, so an end can be off by a rounding.
type Interval struct{ Low, High float64 }

// Point returns the interval that holds one number.
func Point(a float64) Interval { return Interval{a, a} }

var wholeLine = Interval{math.Inf(-1), math.Inf(1)}

func between(a, b float64) Interval { return Interval{min(a, b), max(a, b)} }

func (a Interval) isPoint() bool        { return a.Low == a.High }
func (a Interval) isNaN() bool          { return math.IsNaN(a.Low) || math.IsNaN(a.High) }
func (a Interval) holds(b float64) bool { return a.Low <= b && b <= a.High }
func (a Interval) width() float64       { return a.High - a.Low }

func (a Interval) hull(b Interval) Interval { return Interval{min(a.Low, b.Low), max(a.High, b.High)} }
func (a Interval) plus(b Interval) Interval { return Interval{a.Low + b.Low, a.High + b.High} }
func (a Interval) negated() Interval        { return Interval{-a.High, -a.Low} }

// image returns the values of a monotone function.
func (a Interval) image(f func(float64) float64) Interval { return between(f(a.Low), f(a.High)) }

func (a Interval) abs() Interval {
	return Interval{max(a.Low, -a.High, 0), max(-a.Low, a.High)}
}

// times takes 0·∞ as 0, since an infinite end stands for a large number.
func (a Interval) times(b Interval) Interval {
	product := func(u, v float64) float64 {
		if u == 0 || v == 0 {
			return 0
		}
		return u * v
	}
	low := between(product(a.Low, b.Low), product(a.Low, b.High))
	return low.hull(between(product(a.High, b.Low), product(a.High, b.High)))
}

func (a Interval) reciprocal() Interval {
	switch {
	case a.Low == 0:
		return Interval{1 / math.Abs(a.High), math.Inf(1)}
	case a.High == 0:
		return Interval{math.Inf(-1), 1 / a.Low}
	case a.holds(0):
		return wholeLine
	}
	return Interval{1 / a.High, 1 / a.Low}
}

// meets reports whether the interval holds phase + k·period for a whole k.
func (a Interval) meets(phase, period float64) bool {
	return a.width() >= period || math.Ceil((a.Low-phase)/period) <= math.Floor((a.High-phase)/period)
}

// wave returns the values of the sine or the cosine, which is 1 at peak.
func (a Interval) wave(f func(float64) float64, peak float64) Interval {
	if !(a.width() < 2*math.Pi) {
		return Interval{-1, 1}
	}
	values := a.image(f)
	if a.meets(peak, 2*math.Pi) {
		values.High = 1
	}
	if a.meets(peak+math.Pi, 2*math.Pi) {
		values.Low = -1
	}
	return values
}

func (a Interval) sin() Interval { return a.wave(math.Sin, math.Pi/2) }
func (a Interval) cos() Interval { return a.wave(math.Cos, 0) }

// power returns the values of a^p. Unless p is whole, a must not be negative.
func (a Interval) power(p float64) Interval {
	switch {
	case math.Mod(p, 2) == 0:
		a = a.abs()
	case p < 0 && a.Low < 0 && a.High >= 0:
		return wholeLine
	}
	return a.image(func(u float64) float64 { return math.Pow(u, p) })
}
