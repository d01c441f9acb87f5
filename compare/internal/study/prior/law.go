package prior

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/internal/roots"
)

// A Law is a continuous distribution on the line.
type Law interface {
	CDF(x float64) float64
	Quantile(p float64) float64
}

// A standard is a family of laws. Its parameters are named as in R.
type standard struct {
	name, parameters string
	allowed          string
	holds            func(a, b float64) bool
	law              func(a, b float64) Law
}

// Past these shapes, the incomplete gamma and beta functions lose their digits.
func isShape(a float64) bool     { return a >= 1e-3 && a <= 1e5 }
func isScale(a, _ float64) bool  { return a > 0 }
func isShaped(a, b float64) bool { return isShape(a) && b > 0 }

const shaped = "a shape from 0.001 to 1e5, and a second number above 0"

var standards = []standard{
	{"uniform", "low,high", "low below high", func(a, b float64) bool { return a < b },
		func(a, b float64) Law { return distuv.Uniform{Min: a, Max: b} }},
	{"beta", "a,b", "both from 0.001 to 1e5", func(a, b float64) bool { return isShape(a) && isShape(b) },
		func(a, b float64) Law { return inverted{distuv.Beta{Alpha: a, Beta: b}, axis{proportion: true}} }},
	{"gamma", "shape,rate", shaped, isShaped,
		func(a, b float64) Law { return inverted{Law: distuv.Gamma{Alpha: a, Beta: b}} }},
	{"invgamma", "shape,scale", shaped, isShaped,
		func(a, b float64) Law { return inverted{Law: distuv.InverseGamma{Alpha: a, Beta: b}} }},
	{"exponential", "rate", "a rate above 0", isScale,
		func(a, _ float64) Law { return distuv.Exponential{Rate: a} }},
	{"lognormal", "meanlog,sdlog", "sdlog above 0", func(_, b float64) bool { return b > 0 },
		func(a, b float64) Law { return exponentiated{distuv.Normal{Mu: a, Sigma: b}} }},
	{"loglogistic", "shape,scale", shaped, isShaped,
		func(a, b float64) Law { return exponentiated{distuv.Logistic{Mu: math.Log(b), S: 1 / a}} }},
	{"loguniform", "low,high", "low above 0 and below high", func(a, b float64) bool { return 0 < a && a < b },
		func(a, b float64) Law { return exponentiated{distuv.Uniform{Min: math.Log(a), Max: math.Log(b)}} }},
	{"halfnormal", "sd", "sd above 0", isScale,
		func(a, _ float64) Law { return folded{distuv.Normal{Sigma: a}} }},
	{"halfcauchy", "scale", "a scale above 0", isScale,
		func(a, _ float64) Law { return folded{distuv.StudentsT{Sigma: a, Nu: 1}} }},
}

// Syntax lists the laws that Parse reads.
func Syntax() string {
	var all []string
	for _, s := range standards {
		all = append(all, s.name+"("+s.parameters+")")
	}
	return strings.Join(all, ", ")
}

func find(name string) (standard, bool) {
	for _, s := range standards {
		if strings.EqualFold(s.name, name) {
			return s, true
		}
	}
	return standard{}, false
}

var call = regexp.MustCompile(`^\s*(\w+)\s*\(([^()]*)\)\s*$`)

// Parse reads a law such as beta(2,2).
func Parse(text string) (Law, error) {
	match := call.FindStringSubmatch(text)
	if match == nil {
		match = make([]string, 3)
	}
	s, found := find(match[1])
	if !found {
		return nil, fmt.Errorf("%.80q is not a law: give one of %s", text, Syntax())
	}
	words := strings.Split(match[2], ",")
	valid := len(words) == 1+strings.Count(s.parameters, ",")
	var numbers [2]float64
	for i := 0; valid && i < len(words); i++ {
		number, err := strconv.ParseFloat(strings.TrimSpace(words[i]), 64)
		numbers[i], valid = number, err == nil && math.Abs(number) <= 1e300
	}
	if !valid || !s.holds(numbers[0], numbers[1]) {
		return nil, fmt.Errorf("%.80q is not a law: give %s(%s), with %s", text, s.name, s.parameters, s.allowed)
	}
	return s.law(numbers[0], numbers[1]), nil
}

// inverted finds quantiles from the distribution function: gonum's own are 0 below 1e-16.
type inverted struct {
	Law
	axis
}

func (v inverted) Quantile(p float64) float64 {
	const leastLog, mostLog = -746, 710 // just past those of all positive float64
	return v.value(roots.Crossing(func(position float64) float64 { return v.CDF(v.value(position)) - p }, 0, leastLog, mostLog))
}

// exponentiated is the law of e^X.
type exponentiated struct{ Law }

func (e exponentiated) CDF(x float64) float64      { return e.Law.CDF(math.Log(max(x, 0))) }
func (e exponentiated) Quantile(p float64) float64 { return math.Exp(e.Law.Quantile(p)) }

// folded is the law of |X|, for a symmetric X.
type folded struct{ Law }

func (f folded) CDF(x float64) float64      { return 2*f.Law.CDF(max(x, 0)) - 1 }
func (f folded) Quantile(p float64) float64 { return f.Law.Quantile((1 + p) / 2) }
