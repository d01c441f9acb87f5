package formula

import "math"

// An expression is a node of a formula's tree, compiled for numbers and for enclosures.
type expression struct {
	at   func(s, x float64) float64
	over func(s, x *enclosure) enclosure
	// uses holds the variables in it.
	uses     Variables
	operands []expression
}

func node(operands []expression, at func(s, x float64) float64, over func(s, x *enclosure) enclosure) expression {
	e := expression{at: at, over: over, operands: operands}
	for _, operand := range operands {
		e.uses |= operand.uses
	}
	return e
}

func constant(value float64) expression {
	return node(nil,
		func(_, _ float64) float64 { return value },
		func(_, _ *enclosure) enclosure { return fixed(value) },
	)
}

var (
	size = expression{
		at:   func(s, _ float64) float64 { return s },
		over: func(s, _ *enclosure) enclosure { return *s },
		uses: Size,
	}
	location = expression{
		at:   func(_, x float64) float64 { return x },
		over: func(_, x *enclosure) enclosure { return *x },
		uses: Location,
	}
)

// finished completes what a rule gave with the values at the ends.
func (a enclosure) finished(first, last float64) enclosure {
	if a.isConstant() {
		return fixed(a.Low)
	}
	a.ends = [2]float64{first, last}
	if a.isPoint() {
		a.flaws &^= unresolved
	}
	return a.tightened()
}

func (f function) of(argument expression) expression {
	at, inner := f.at, argument.at
	return node([]expression{argument},
		func(s, x float64) float64 { return at(inner(s, x)) },
		func(s, x *enclosure) enclosure {
			a := argument.over(s, x)
			if a.isConstant() || a.isNaN() {
				return fixed(at(a.Low))
			}
			result := f.over(a)
			if result.isNaN() && result.flaws == undefined {
				return result
			}
			return result.finished(at(a.ends[0]), at(a.ends[1]))
		},
	)
}

func (o operator) of(left, right expression) expression {
	at, leftAt, rightAt := o.at, left.at, right.at
	return node([]expression{left, right},
		func(s, x float64) float64 { return at(leftAt(s, x), rightAt(s, x)) },
		func(s, x *enclosure) enclosure {
			a, b := left.over(s, x), right.over(s, x)
			if a.isConstant() && b.isConstant() || a.isNaN() || b.isNaN() {
				return fixed(at(a.Low, b.Low))
			}
			result := o.over(a, b)
			if result.isNaN() && result.flaws == undefined {
				return result
			}
			return result.finished(at(a.ends[0], b.ends[0]), at(a.ends[1], b.ends[1]))
		},
	)
}

// connected joins two conditions by && or ||, both of which rise with each side's truth.
func connected(connective func(a, b float64) float64, left, right expression) expression {
	return node([]expression{left, right},
		func(s, x float64) float64 { return connective(left.at(s, x), right.at(s, x)) },
		func(s, x *enclosure) enclosure {
			a, b := left.over(s, x), right.over(s, x)
			u, v := truthOf(a), truthOf(b)
			result := stepping(Interval{connective(u.Low, v.Low), connective(u.High, v.High)})
			return result.finished(connective(a.ends[0], b.ends[0]), connective(a.ends[1], b.ends[1]))
		},
	)
}

// A link is a comparison with its right side.
type link struct {
	compare func(a, b float64) float64
	right   expression
}

// chain is a < b < c and the like, with each operand evaluated once.
func chain(first expression, links []link) expression {
	operands := []expression{first}
	for _, l := range links {
		operands = append(operands, l.right)
	}
	return node(operands,
		func(s, x float64) float64 {
			a := first.at(s, x)
			for _, l := range links {
				b := l.right.at(s, x)
				if l.compare(a, b) == 0 {
					return 0
				}
				a = b
			}
			return 1
		},
		func(s, x *enclosure) enclosure {
			a, values, ends := first.over(s, x), Point(1), [2]float64{1, 1}
			for _, l := range links {
				b := l.right.over(s, x)
				if a.isNaN() || b.isNaN() {
					return fixed(0)
				}
				d := gap(a, b)
				values = values.times(between(l.compare(d.Low, 0), l.compare(d.High, 0)))
				if (a.flaws|b.flaws)&undefined != 0 {
					values.Low = 0
				}
				for i := range ends {
					ends[i] *= l.compare(a.ends[i], b.ends[i])
				}
				a = b
			}
			return stepping(values).finished(ends[0], ends[1])
		},
	)
}

func choice(condition, then, otherwise expression) expression {
	return node([]expression{condition, then, otherwise},
		func(s, x float64) float64 {
			if condition.at(s, x) != 0 {
				return then.at(s, x)
			}
			return otherwise.at(s, x)
		},
		func(s, x *enclosure) enclosure {
			c := condition.over(s, x)
			switch truthOf(c) {
			case Point(1):
				return then.over(s, x)
			case Point(0):
				return otherwise.over(s, x)
			}
			a, b := then.over(s, x), otherwise.over(s, x)
			if a.isNaN() && b.isNaN() {
				return fixed(math.NaN())
			}
			result := either(a, b)
			for i, end := range c.ends {
				result.ends[i] = b.ends[i]
				if end != 0 {
					result.ends[i] = a.ends[i]
				}
			}
			return result
		},
	)
}
