package sweep

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// MaxListed is the longest list of values. Every record repeats the command.
const MaxListed = 1000

// Syntax is what Values reads, in words for a flag's help.
const Syntax = "a,b,c or from:to:count, or from:to:count:log for geometric steps"

// Values returns the values of a list, a,b,c, or of a range: from:to:count in equal
// steps, or from:to:count:log in equal ratios. A range includes both its ends. If
// whole is set it is rounded, and holds no value twice.
func Values(text string, whole bool) ([]string, error) {
	// The colon of a formula, as in x<0.5?1:2, makes no range.
	if !strings.Contains(text, ":") || strings.Contains(text, "?") {
		return list(text)
	}
	numbers, err := parseRange(strings.Split(text, ":"))
	values := make([]string, len(numbers))
	for i, x := range numbers {
		if whole {
			x = math.Round(x)
		}
		values[i] = decimal(x)
	}
	if whole {
		values = slices.Compact(values)
	}
	return values, err
}

// list splits text at the commas that are outside parentheses.
func list(text string) ([]string, error) {
	var values []string
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && (depth <= 0 || i == len(text)):
			value := strings.TrimSpace(text[start:i])
			if value == "" {
				return nil, fmt.Errorf("value %d is empty", len(values)+1)
			}
			if x, err := strconv.ParseFloat(value, 64); err == nil {
				value = decimal(x)
			}
			values, start = append(values, value), i+1
		}
	}
	if len(values) > MaxListed {
		return nil, fmt.Errorf("a list may have %d values: use from:to:count for more", MaxListed)
	}
	return values, nil
}

func parseRange(words []string) ([]float64, error) {
	geometric := strings.TrimSpace(words[len(words)-1]) == "log"
	if geometric {
		words = words[:len(words)-1]
	}
	var numbers []float64
	for _, word := range words {
		x, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || len(words) != 3 || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, errors.New("a range is three numbers, from:to:count, as in 0:1:11 or, for geometric steps, 0.01:100:5:log")
		}
		numbers = append(numbers, x)
	}
	switch from, to, count := numbers[0], numbers[1], numbers[2]; {
	case count != math.Trunc(count) || count < 2 || count > MaxPoints:
		return nil, fmt.Errorf("in from:to:count, the count of values must be a whole number from 2 to %d, not %g", MaxPoints, count)
	case !geometric:
		return equalSteps(from, to, int(count)), nil
	case from <= 0 || to <= 0:
		return nil, errors.New("both ends of a geometric range must be above 0")
	default:
		return equalRatios(from, to, int(count)), nil
	}
}

// equalSteps works in exact arithmetic, so that 0:1:11 holds 0.3 and not
// 0.30000000000000004.
func equalSteps(from, to float64, count int) []float64 {
	first, _ := new(big.Rat).SetString(decimal(from))
	step, _ := new(big.Rat).SetString(decimal(to))
	step.Sub(step, first).Quo(step, big.NewRat(int64(count)-1, 1))
	values := make([]float64, count)
	for i := range values {
		exact := big.NewRat(int64(i), 1)
		values[i], _ = exact.Mul(exact, step).Add(exact, first).Float64()
	}
	return values
}

// equalRatios keeps ten digits, so that 1:1e4:3:log holds 100 and not
// 99.99999999999996, on every processor.
func equalRatios(from, to float64, count int) []float64 {
	values := floats.LogSpan(make([]float64, count), from, to)
	for i, x := range values {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64)
		values[i] = min(max(rounded, min(from, to)), max(from, to))
	}
	values[0], values[count-1] = from, to
	return values
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
