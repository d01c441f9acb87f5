package crv

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/slice"
)

// A quantity is the value of a parameter: a number, or a formula in the location.
type quantity struct {
	parameter
	source  span
	number  float64
	formula *formula.Formula // nil for a number
}

func (q quantity) at(x float64) float64 {
	if q.formula == nil {
		return q.number
	}
	return q.formula.At(0, x)
}

// compile reads a formula, and puts a fault at its place in the model string.
func (s span) compile(allowed formula.Variables, context string) (formula.Formula, error) {
	f, err := formula.Compile(s.text, allowed)
	if fault := new(formula.Error); errors.As(err, &fault) {
		return f, placedError{s.offset + fault.Offset, fmt.Errorf("%s: %w", context, err)}
	}
	return f, err
}

// quantity reads a parameter. A number's range is the constructor's to check.
func (c *clause) quantity(p parameter, allowed formula.Variables) (quantity, error) {
	q := quantity{parameter: p, source: c.choice(p.key, p.fallback)}
	if _, given := c.values[p.key]; !given && p.fallback == "" {
		return q, c.name.fault(fmt.Errorf("%s is missing: give %s=VALUE, %s", p.key, p.key, p.allowed()))
	}
	var err error
	if q.number, err = strconv.ParseFloat(q.source.text, 64); err == nil {
		return q, nil
	}
	f, err := q.source.compile(allowed, fmt.Sprintf("%s = %.40q is not a number %s, nor a formula", p.key, q.source.text, p.allowed()))
	if err != nil {
		return q, err
	}
	if f.Uses == 0 {
		q.number = f.At(0, 0)
		return q, nil
	}
	q.formula = &f
	return q, q.source.fault(q.checkEverywhere())
}

func (c *clause) quantities(parameters []parameter) ([]quantity, error) {
	values := make([]quantity, len(parameters))
	for i, p := range parameters {
		allowed := formula.Location
		if p == upperParameter { // the end of a support cannot be averaged over
			allowed = 0
		}
		var err error
		if values[i], err = c.quantity(p, allowed); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// checkEverywhere looks for a location at which a formula leaves its range.
func (q quantity) checkEverywhere() error {
	const steps = 2048
	for k := range steps + 1 {
		x := float64(k) / steps
		value := q.at(x)
		if math.IsNaN(value) && k%steps == 0 { // as x·log x is, where only its limit counts
			continue
		}
		if math.IsInf(value, 1) && k%steps == 0 && q.parameter == massDensity { // a pole, which may be integrable
			continue
		}
		if err := q.check(value); err != nil {
			return fmt.Errorf("at x = %.4g, %w", x, err)
		}
	}
	return nil
}

func (c *clause) dim(on []int) (int, error) {
	if _, given := c.values[dimParameter.key]; !given && on != nil {
		return len(on), nil
	}
	q, err := c.quantity(dimParameter, 0)
	if err != nil {
		return 0, err
	}
	if q.number != math.Trunc(q.number) {
		return 0, q.source.fault(fmt.Errorf("d = %g is not a whole number %s", q.number, dimParameter.allowed()))
	}
	return int(q.number), q.source.fault(dimParameter.check(q.number))
}

// plus is a + that joins a list, not the sign of an exponent.
var plus = regexp.MustCompile(`([^eE])\+`)

// list reads the words of a value that are joined by +, or gives nil for an absent key.
func list[T any](c *clause, key, what, example string, read func(word string) ([]T, error)) (values []T, err error) {
	source, given := c.values[key]
	if !given {
		return nil, nil
	}
	for word := range strings.SplitSeq(plus.ReplaceAllString(source.text, "$1;"), ";") {
		more, err := read(strings.TrimSpace(word))
		if err != nil {
			return nil, source.fault(fmt.Errorf("%s = %.40q is not %s joined by +, as in %s=%s", key, source.text, what, key, example))
		}
		if values = append(values, more...); len(values) > MaxDim {
			return nil, source.fault(fmt.Errorf("%s lists too many: their number must be %s", key, dimParameter.allowed()))
		}
	}
	return values, nil
}

func (c *clause) sizes() ([]int, error) {
	if _, given := c.values["sizes"]; !given {
		return nil, errors.New("sizes is missing: give the sizes of the blocks, as in sizes=2+2+3")
	}
	return list(c, "sizes", "whole numbers", "2+2+3", func(word string) ([]int, error) {
		size, err := strconv.Atoi(word)
		return []int{size}, err
	})
}

// on returns the coordinates, counted from 0.
func (c *clause) on() ([]int, error) {
	return list(c, "on", fmt.Sprintf("coordinates from 1 to %d, or runs of them,", MaxDim), "1+3+5-9", func(word string) ([]int, error) {
		from, to, isRun := strings.Cut(word, "-")
		if !isRun {
			to = from
		}
		first, errFirst := strconv.Atoi(strings.TrimSpace(from))
		last, errLast := strconv.Atoi(strings.TrimSpace(to))
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > MaxDim {
			return nil, strconv.ErrRange
		}
		return slice.Range(first-1, last-first+1), nil
	})
}

func (c *clause) scale() ([]float64, error) {
	return list(c, scaleParameter.key, "numbers", "1+3", func(word string) ([]float64, error) {
		factor, err := strconv.ParseFloat(word, 64)
		return []float64{factor}, err
	})
}
