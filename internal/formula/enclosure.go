package formula

import "math"

// An enclosure tells what an expression does while one variable crosses an interval.
type enclosure struct {
	// Interval holds the values that are numbers. It is NaN if none is.
	Interval
	// slope holds the derivative; it is the whole line across a step or a pole.
	slope Interval
	// ends are the values at the two ends of the variable's interval.
	ends [2]float64
	flaws
	// sizePower marks a power of s. It is straight in log s, so its zero at 0 needs no cuts.
	sizePower bool
}

// The flaws are what may happen inside the interval.
type flaws uint8

const (
	broken     flaws = 1 << iota // a step or a kink
	unresolved                   // a smooth change on a scale much below the interval's width
	undefined                    // a value that is not a number
	grazing                      // a kink that the intervals allow, but the values at the ends speak against
)

func flawIf(holds bool, f flaws) flaws {
	if holds {
		return f
	}
	return 0
}

func fixed(value float64) enclosure {
	return enclosure{Interval: Point(value), ends: [2]float64{value, value}, flaws: flawIf(math.IsNaN(value), undefined)}
}

func varying(over Interval) enclosure {
	return enclosure{Interval: over, slope: Point(1), ends: [2]float64{over.Low, over.High}}
}

func (a enclosure) isConstant() bool { return a.isPoint() && a.flaws == 0 }

// tightened takes the values of a monotone expression from its ends. That removes
// most of the excess width that comes of a variable's occurring twice.
func (a enclosure) tightened() enclosure {
	ends := between(a.ends[0], a.ends[1])
	if (a.slope.Low >= 0 || a.slope.High <= 0) && a.flaws&undefined == 0 && !ends.isNaN() {
		a.Interval = ends
	}
	if a.isNaN() { // ∞ − ∞
		a.Interval, a.slope = wholeLine, wholeLine
		a.flaws |= undefined
	}
	return a
}

// A function is resolved on an interval if its argument crosses no more than a few of
// the lengths on which the function changes. A dozen nodes then see all that it does.
const (
	resolvedRatio = 4 // of the argument's ends, for a function with a singularity at 0
	resolvedWidth = 3 // of the argument, for one that changes on a scale of 1
)

// nearSingularity judges the argument of a power or a logarithm.
func nearSingularity(a Interval) flaws {
	size := a.abs()
	return flawIf(size.High > resolvedRatio*size.Low, unresolved)
}

func (a enclosure) nearZero() flaws {
	if a.sizePower {
		return 0
	}
	return nearSingularity(a.Interval)
}

// acrossTransition judges the argument of a function that turns near 0, and is a constant or an exponential far from it.
func acrossTransition(a Interval) flaws {
	return flawIf(a.width() > resolvedWidth+(resolvedRatio-1)*a.abs().Low, unresolved)
}

func sum(a, b enclosure) enclosure {
	// A term that is lost in the rounding of the other has no shape to resolve.
	seen := func(term, other enclosure) flaws {
		return term.flaws &^ flawIf(term.abs().High < 0x1p-54*other.abs().Low, unresolved)
	}
	return enclosure{Interval: a.plus(b.Interval), slope: a.slope.plus(b.slope), flaws: seen(a, b) | seen(b, a)}
}

func negative(a enclosure) enclosure {
	return enclosure{Interval: a.negated(), slope: a.slope.negated(), ends: [2]float64{-a.ends[0], -a.ends[1]}, flaws: a.flaws}
}

func difference(a, b enclosure) enclosure {
	d := sum(a, negative(b))
	d.ends = [2]float64{a.ends[0] - b.ends[0], a.ends[1] - b.ends[1]}
	return d
}

func product(a, b enclosure) enclosure {
	if a.isConstant() && a.Low == 0 || b.isConstant() && b.Low == 0 {
		return enclosure{flaws: (a.flaws | b.flaws) & undefined}
	}
	slope := a.slope.times(b.Interval).plus(b.slope.times(a.Interval))
	return enclosure{Interval: a.times(b.Interval), slope: slope, flaws: a.flaws | b.flaws}
}

func quotient(a, b enclosure) enclosure {
	inverse := b.reciprocal()
	slope := b.slope.times(inverse).times(inverse).negated()
	if b.holds(0) {
		slope = wholeLine
	}
	return product(a, enclosure{Interval: inverse, slope: slope, flaws: b.flaws | b.nearZero()})
}

// through applies the chain rule, given a function's values and its derivative on a.
func (a enclosure) through(values, derivative Interval, own flaws) enclosure {
	return enclosure{Interval: values, slope: derivative.times(a.slope), flaws: a.flaws | own}
}

// from keeps the part of an argument at which a function is defined.
func (a enclosure) from(least float64) enclosure {
	if a.Low < least {
		a.Low = least
		a.flaws |= broken | undefined
	}
	return a
}

func absolute(a enclosure) enclosure {
	switch {
	case a.holds(0) && !a.isPoint():
		return a.through(a.abs(), Interval{-1, 1}, broken)
	case a.High < 0:
		return negative(a)
	}
	return a
}

// lowDegree is the highest whole power that cannot make a narrow peak of a wide one.
const lowDegree = 8

func power(a, b enclosure) enclosure {
	p := b.Low
	whole := b.isPoint() && p == math.Trunc(p)
	switch {
	case !whole && a.High < 0 && b.isPoint():
		return fixed(math.NaN())
	case !b.isPoint() && a.Low < 0: // a number only where the power is whole
		return enclosure{Interval: wholeLine, slope: wholeLine, flaws: a.flaws | b.flaws | undefined | flawIf(a.High >= 0, broken)}
	case !b.isPoint():
		return exponential(product(b, logarithm(a)))
	case !whole:
		a = a.from(0)
	}
	values, own := a.power(p), b.flaws
	if !whole || p < 0 || p > lowDegree {
		own |= a.nearZero()
	}
	if math.Abs(p) > lowDegree {
		own |= acrossTransition(values.abs().image(math.Log))
	}
	if p < 0 && a.holds(0) {
		return a.through(values, wholeLine, own)
	}
	result := a.through(values, Point(p).times(a.power(p-1)), own)
	result.sizePower = a.sizePower && math.Abs(p) <= lowDegree
	return result
}

// gap returns the values of a − b.
func gap(a, b enclosure) Interval {
	if a.isPoint() && a.Interval == b.Interval { // infinite ones too
		return Point(0)
	}
	return difference(a, b).tightened().Interval
}

func least(a, b enclosure) enclosure {
	d, both := gap(a, b), a.flaws|b.flaws
	switch {
	case d.High < 0 || d == Point(0) && both == 0:
		a.flaws |= both & undefined
		return a
	case d.Low > 0:
		b.flaws |= both & undefined
		return b
	}
	kink := broken
	if both&^grazing == 0 && runAlongside(a.ends, b.ends) {
		kink = grazing
	}
	return enclosure{Interval: Interval{min(a.Low, b.Low), min(a.High, b.High)}, slope: a.slope.hull(b.slope), flaws: both | kink}
}

// runAlongside reports whether two terms, given at the ends of an interval, move far more than they
// differ, and keep their distance or agree up to rounding. Intervals cannot part such terms.
func runAlongside(a, b [2]float64) bool {
	const near, steady, clearMove = 0.1, 2, 1e-3
	first, last := a[0]-b[0], a[1]-b[1]
	distance, move, size := max(math.Abs(first), math.Abs(last)), math.Abs(a[1]-a[0]), math.Abs(a[0])
	if distance <= resolution*size {
		return move > clearMove*size
	}
	return distance < near*move && first/last < steady && first/last > 1.0/steady
}

func greatest(a, b enclosure) enclosure { return negative(least(negative(a), negative(b))) }

// stepping encloses an expression that is constant but for its steps.
func stepping(values Interval) enclosure {
	if values.isPoint() {
		return fixed(values.Low)
	}
	return enclosure{Interval: values, slope: wholeLine, flaws: broken}
}

// truthOf returns the values of a ≠ 0.
func truthOf(a enclosure) Interval {
	return Interval{truth(!a.holds(0)), truth(a.Interval != Point(0) || a.flaws&undefined != 0)}
}

// either encloses an expression that steps between a and b.
func either(a, b enclosure) enclosure {
	values := a.hull(b.Interval)
	if a.isNaN() {
		values = b.Interval
	} else if b.isNaN() {
		values = a.Interval
	}
	return enclosure{Interval: values, slope: wholeLine, flaws: a.flaws | b.flaws | broken}
}
