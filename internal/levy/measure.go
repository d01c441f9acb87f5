package levy

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
)

// A Measure is a Lévy measure on the positive half-line: the expected number
// of jumps of each size. It is immutable and safe for concurrent use. The zero
// value is the measure with no jumps.
type Measure struct {
	terms []Term
	name  Name
}

// A Term is Weight times the image of a shape under x ↦ Scale·x.
type Term struct {
	*Shape
	Weight, Scale float64
	LogScale      float64 // the logarithm of the Scale
}

// New returns the measure of one term.
func New(s *Shape, weight, scale float64) Measure {
	return Measure{terms: []Term{{s, weight, scale, math.Log(scale)}}}
}

// Terms returns the terms that m adds up. Callers must not change them.
func Terms(m Measure) []Term { return m.terms }

// Split returns a measure for each term of m. The inverse tail of each takes no search.
func Split(m Measure) []Measure {
	return slice.Map(m.terms, func(t Term) Measure { return Measure{terms: []Term{t}} })
}

// IsZero reports whether the measure has no jumps.
func IsZero(m Measure) bool { return len(m.terms) == 0 }

func (m Measure) sum(f func(Term) float64) float64 {
	total := 0.0
	for _, t := range m.terms {
		total += t.Weight * f(t)
	}
	return total
}

func (t Term) atLog(logX float64) float64 { return t.CoordinateAtLog(logX - t.LogScale) }

// Density returns the Lévy density at x; it is zero outside the support.
func (m Measure) Density(x float64) float64 {
	return m.sum(func(t Term) float64 {
		if x <= 0 || t.Bounded && x >= t.Scale || math.IsInf(x, 1) {
			return 0
		}
		density := math.Exp(t.Density.Log(t.Coordinate(x, t.Scale))) / x
		if t.Bounded {
			density *= t.Scale / (t.Scale - x)
		}
		return density
	})
}

// LogDensity returns the logarithm of the density of log x.
func LogDensity(m Measure, logX float64) float64 {
	total := math.Inf(-1)
	for _, t := range m.terms {
		total = special.LogAdd(total, math.Log(t.Weight)+t.LogDensityAtLog(logX-t.LogScale))
	}
	return total
}

// Tail returns the tail integral U(x), the expected number of jumps above x.
func (m Measure) Tail(x float64) float64 {
	return m.sum(func(t Term) float64 { return t.Tail().At(t.Coordinate(x, t.Scale)) })
}

// TailAtLog returns Tail(exp(logX)), also where exp(logX) underflows.
func (m Measure) TailAtLog(logX float64) float64 {
	return m.sum(func(t Term) float64 { return t.Tail().At(t.atLog(logX)) })
}

// Activity returns the expected number of jumps: +Inf under infinite activity.
func (m Measure) Activity() float64 {
	return m.sum(func(t Term) float64 {
		if t.InfiniteActivity {
			return math.Inf(1)
		}
		return t.Tail().Total()
	})
}

// InverseTail returns inf{x : Tail(x) ≤ tail}: the jump that arrives at time
// tail in the Ferguson–Klass series. It is zero from Activity on.
func (m Measure) InverseTail(tail float64) float64 {
	if len(m.terms) == 1 {
		t := m.terms[0]
		if x := t.Size(t.Tail().Invert(tail / t.Weight)); !(x < 1e-300) {
			return t.Scale * x
		}
	}
	return math.Exp(m.LogInverseTail(tail))
}

// LogInverseTail returns the logarithm of InverseTail, also where that underflows.
func (m Measure) LogInverseTail(tail float64) float64 {
	if math.IsNaN(tail) {
		return tail
	}
	// At the root no term exceeds the tail, and one has at least the tail over their number.
	low := m.largestInverse(tail)
	if len(m.terms) <= 1 || tail <= 0 {
		return low
	}
	if tail >= m.Activity() {
		return math.Inf(-1)
	}
	if root, ok := m.newtonInverse(tail, low); ok {
		return root
	}
	high := m.largestInverse(tail / float64(len(m.terms)))
	for step := 1.0; math.IsInf(low, -1); step *= 2 {
		if math.IsInf(high-step, -1) {
			return low // even the logarithm is out of range
		}
		if m.TailAtLog(high-step) >= tail {
			low = high - step
		}
	}
	excess := func(logX float64) float64 { return math.Log(m.TailAtLog(logX) / tail) }
	atLow := excess(low)
	if atLow <= 0 {
		return low
	}
	atHigh := excess(high)
	if atHigh >= 0 {
		return high
	}
	return roots.Brent(excess, low, high, atLow, atHigh, 2e-15)
}

// newtonInverse solves log Tail = log tail from a start near the root. It gives
// up on terms with kinks or steps, and where the tail is too flat to converge soon.
func (m Measure) newtonInverse(tail, logX float64) (root float64, ok bool) {
	for range 8 {
		var value, slope float64
		for _, t := range m.terms {
			if t.Bounded || t.Density.Irregular {
				return 0, false
			}
			y := t.atLog(logX)
			value += t.Weight * t.Tail().At(y)
			slope += t.Weight * math.Exp(t.Density.Log(y))
		}
		excess := math.Log(value / tail)
		step := excess * value / slope
		if math.IsNaN(step) || math.IsInf(step, 0) {
			break
		}
		logX += step
		if math.Abs(step) < 1e-8 {
			// The next step would be the square of this one. But steps are also short far
			// from the root, after an overshoot to where the tables end.
			return logX, math.Abs(excess) < 1e-3
		}
	}
	return 0, false
}

func (m Measure) largestInverse(tail float64) float64 {
	largest := math.Inf(-1)
	for _, t := range m.terms {
		largest = max(largest, t.LogScale+t.LogSize(t.Tail().Invert(tail/t.Weight)))
	}
	return largest
}

// Upper returns the end of the support, or +Inf.
func (m Measure) Upper() float64 { return m.InverseTail(0) }

// Kinks returns, in increasing order, the sizes at which the tail is known not
// to be smooth: the ends of the supports of its bounded summands, the steps and kinks
// of a typed density and, for the sum of a Clayton vector, their sums.
func (m Measure) Kinks() []float64 { return KinksOf(m, func(Term) bool { return true }) }

// KinksOf returns the ends of the supports, and the kinks inside those of the chosen terms.
func KinksOf(m Measure, chosen func(Term) bool) []float64 {
	var kinks []float64
	for _, t := range m.terms {
		if t.Bounded {
			kinks = append(kinks, t.Scale)
		}
		if !chosen(t) {
			continue
		}
		for _, kink := range t.Kinks {
			kinks = append(kinks, kink*t.Scale)
		}
	}
	slices.Sort(kinks)
	return slices.Compact(kinks)
}

// Accuracy estimates the relative error of Tail.
func (m Measure) Accuracy() float64 {
	worst := 0.0
	for _, t := range m.terms {
		worst = max(worst, t.Tail().Accuracy())
	}
	return worst
}
