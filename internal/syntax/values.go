package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/slice"
)

// Formula compiles the value. An error starts with the context, and is placed inside the value.
func (s Setting) Formula(allowed formula.Variables, context string) (formula.Formula, error) {
	f, err := formula.Compile(s.Value, allowed)
	if fault := new(formula.Error); errors.As(err, &fault) {
		return f, placedError{s.valueOffset + fault.Offset, fmt.Errorf("%s: %w", context, err)}
	}
	return f, err
}

// Numbers reads a list such as 1+2.5, of at most limit numbers.
func (s Setting) Numbers(limit int) ([]float64, error) {
	return list(s, limit, "numbers", "1+3", func(word string) ([]float64, error) {
		number, err := strconv.ParseFloat(word, 64)
		return []float64{number}, err
	})
}

// WholeNumbers reads a list such as 2+2+3, of at most limit numbers.
func (s Setting) WholeNumbers(limit int) ([]int, error) {
	return list(s, limit, "whole numbers", "2+2+3", func(word string) ([]int, error) {
		number, err := strconv.Atoi(word)
		return []int{number}, err
	})
}

// Coordinates reads a list such as 1+3+5-9, which counts from 1 up to limit. The result counts from 0.
func (s Setting) Coordinates(limit int) ([]int, error) {
	what := fmt.Sprintf("coordinates from 1 to %d, or runs of them,", limit)
	return list(s, limit, what, "1+3+5-9", func(word string) ([]int, error) {
		from, to, isRun := strings.Cut(word, "-")
		if !isRun {
			to = from
		}
		first, errFirst := strconv.Atoi(strings.TrimSpace(from))
		last, errLast := strconv.Atoi(strings.TrimSpace(to))
		if errFirst != nil || errLast != nil || first < 1 || last < first || last > limit {
			return nil, strconv.ErrRange
		}
		return slice.Range(first-1, last-first+1), nil
	})
}

// plus is a + that joins a list, not the sign of an exponent.
var plus = regexp.MustCompile(`([^eE])\+`)

// list reads the words of a value that are joined by +. An error says what they should be, with an example.
func list[T int | float64](s Setting, limit int, what, example string, read func(word string) ([]T, error)) ([]T, error) {
	var values []T
	for word := range strings.SplitSeq(plus.ReplaceAllString(s.Value, "$1;"), ";") {
		more, err := read(strings.TrimSpace(word))
		if err != nil {
			return nil, s.AtValue(fmt.Errorf("%s = %.40q is not %s joined by +, as in %s=%s", s.Key, s.Value, what, s.Key, example))
		}
		values = append(values, more...)
		if len(values) > limit {
			return nil, s.AtValue(fmt.Errorf("%s lists too many: their number must be from 1 to %d", s.Key, limit))
		}
	}
	return values, nil
}

// Number prints the fewest digits that parse back to the same number.
func Number(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }

// numberList prints what Numbers reads.
func numberList(numbers []float64) string {
	words := slice.Map(numbers, func(number float64) string { return strings.Replace(Number(number), "e+", "e", 1) })
	return strings.Join(words, "+")
}

// coordinateList prints what Coordinates reads, with a long run as first-last.
func coordinateList(on []int) string {
	const longRun = 5
	var words []string
	for i := 0; i < len(on); i++ {
		word, run := strconv.Itoa(on[i]+1), 1
		for i+run < len(on) && on[i+run] == on[i]+run {
			run++
		}
		if run >= longRun {
			i += run - 1
			word += "-" + strconv.Itoa(on[i]+1)
		}
		words = append(words, word)
	}
	return strings.Join(words, "+")
}
