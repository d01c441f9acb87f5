package randmodel

import (
	"fmt"
	"math"
	"strconv"
)

// A bounds holds the documented range of a parameter, and the ordinary range within it.
type bounds struct {
	simplest            float64
	usualLow, usualHigh float64
	low, high           float64
}

// A parameter is a real setting of a model, which may depend on the location x.
type parameter struct {
	text string
	at   func(x float64) float64
	// breaks holds the locations at which it is not smooth, or changes fast.
	breaks []float64
}

func constant(value float64) parameter {
	return parameter{text: Format(value), at: func(float64) float64 { return value }}
}

// Format prints a number as a model string holds it, with all its digits.
func Format(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// round keeps three significant digits, as a user would.
func round(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it was a number
	return rounded
}

// A generator draws the parts of one model.
type generator struct {
	Source
	Options
}

func (g generator) sub(name string) generator {
	g.Source = g.Sub(name)
	return g
}

// number draws a value: evenly if its range reaches 0, and otherwise on a logarithmic scale.
// Under Options.Ends, a third are an end of the documented range, and a third anywhere in it.
func (g generator) number(name string, b bounds) float64 {
	low, high := b.usualLow, b.usualHigh
	if g.Ends {
		switch Pick(g.Source, name+" range", "usual", "whole", "end") {
		case "whole":
			low, high = b.low, b.high
		case "end":
			return Pick(g.Source, name+" end", b.low, b.high)
		}
	}
	u := g.Uniform(name)
	value := low + u*(high-low)
	switch {
	case u == 0:
		value = b.simplest
	case low > 0:
		value = low * math.Pow(high/low, u)
	}
	return min(max(round(value), b.low), b.high)
}

// location draws a place well inside (0, 1).
func (g generator) location(name string) float64 { return round(0.1 + 0.8*g.Uniform(name)) }

// parameter draws a constant or, now and then, a formula in x that moves between two values.
func (g generator) parameter(name string, b bounds) parameter {
	const chanceOfFormula = 0.06
	from := g.number(name, b)
	if g.Homogeneous || !g.Chance(name+" in x", chanceOfFormula) {
		return constant(from)
	}
	// The second value is within a factor of 4, and both stay clear of the ends of the range,
	// which rounding in the formula could pass.
	inside := func(value float64) float64 {
		if !g.Ends {
			value = min(max(value, b.usualLow), b.usualHigh)
		}
		return round(min(max(value, b.low+0.02*math.Abs(b.low)), b.high-0.02*math.Abs(b.high)))
	}
	from = inside(from)
	to := inside(from * math.Pow(4, 2*g.Uniform(name+" at 1")-1))
	between := func(weight string, at func(x float64) float64, breaks ...float64) parameter {
		return parameter{
			text:   fmt.Sprintf("%s*(1-%s)+%s*%s", parenthesized(from), weight, parenthesized(to), weight),
			at:     func(x float64) float64 { return from*(1-at(x)) + to*at(x) },
			breaks: breaks,
		}
	}
	c := g.location(name + " break")
	switch Pick(g.Source, name+" formula", "line", "line", "step", "wave", "kink") {
	case "step":
		p := between("", func(x float64) float64 { return indicator(x >= c) }, c)
		p.text = fmt.Sprintf("x<%g?%s:%s", c, Format(from), Format(to))
		return p
	case "wave":
		return between("sin(pi*x)^2", func(x float64) float64 { return math.Pow(math.Sin(math.Pi*x), 2) }, 0.5)
	case "kink":
		return between(fmt.Sprintf("abs(x-%g)", c), func(x float64) float64 { return math.Abs(x - c) }, c)
	}
	return between("x", func(x float64) float64 { return x })
}

// mass draws the mass of a term. Unlike other parameters it may vanish, spike or be unbounded.
func (g generator) mass() parameter {
	const chanceOfShape = 0.08
	usual := bounds{1, 0.3, 30, 1e-9, 1e9}
	if g.Homogeneous || !g.Chance("mass shaped", chanceOfShape) {
		return g.parameter("mass", usual)
	}
	usual.low, usual.high = 1e-8, 1e5 // the shape's integral and height must keep it in range
	m, c := g.number("mass", usual), g.location("mass break")
	times := func(shape string, at func(x float64) float64, breaks ...float64) parameter {
		return parameter{Format(m) + "*" + shape, func(x float64) float64 { return m * at(x) }, breaks}
	}
	switch Pick(g.Source, "mass shape", "root", "pole", "gap", "stairs", "spike", "bump") {
	case "pole":
		power := g.number("mass pole", bounds{0.3, 0.3, 0.3, 0.01, 0.89})
		return times(fmt.Sprintf("x^(-%g)", power), func(x float64) float64 { return math.Pow(x, -power) })
	case "bump": // it underflows far from its centre
		bell := func(x float64) float64 { return 30 * gaussian((x-c)/0.02) }
		return times(fmt.Sprintf("30*exp(-((x-%g)/0.02)^2)", c), bell, c)
	case "gap":
		return times(fmt.Sprintf("(x>%g)", c), func(x float64) float64 { return indicator(x > c) }, c)
	case "stairs":
		return times("(1+floor(5*x))/3", func(x float64) float64 { return (1 + math.Floor(5*x)) / 3 }, 0.2, 0.4, 0.6, 0.8)
	case "spike":
		const width = 1e-4
		bell := func(x float64) float64 { return 1 + 1000*gaussian((x-c)/width) }
		return times(fmt.Sprintf("(1+1000*exp(-((x-%g)/%g)^2))", c, width), bell, c-8*width, c, c+8*width)
	}
	return times("sqrt(x)", math.Sqrt)
}

func parenthesized(value float64) string {
	if value < 0 {
		return "(" + Format(value) + ")"
	}
	return Format(value)
}

func indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func gaussian(z float64) float64 { return math.Exp(-z * z) }
