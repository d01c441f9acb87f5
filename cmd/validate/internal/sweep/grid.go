package sweep

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

const (
	// MaxPoints is the size of the largest grid.
	MaxPoints = 100_000
	// MaxListed is the longest list of values. Every record repeats the command.
	MaxListed = 1000
)

// An axis is a key and its values, which are made only if the grid is small enough.
type axis struct {
	key   string
	count int
	value func(i int) string
}

// Grid returns every combination of the values in specs, with the last key running
// fastest. A spec is key=a,b,c or key=from:to:count. With no specs there is one
// point, with no settings.
func Grid(specs []string) ([]results.Settings, error) {
	var axes []axis
	size := 1.0
	for _, spec := range specs {
		a, err := parseAxis(spec)
		if err != nil {
			return nil, fmt.Errorf("--vary %.80q: %w", spec, err)
		}
		if slices.ContainsFunc(axes, func(other axis) bool { return other.key == a.key }) {
			return nil, fmt.Errorf("--vary has the key %.40q twice: list all its values in one flag", a.key)
		}
		axes, size = append(axes, a), size*float64(a.count)
	}
	if size > MaxPoints {
		return nil, fmt.Errorf("--vary asks for %.15g cases, and the limit is %d", size, MaxPoints)
	}
	points := []results.Settings{nil}
	for _, a := range axes {
		values := make([]string, a.count)
		for i := range values {
			values[i] = a.value(i)
		}
		longer := make([]results.Settings, 0, len(points)*a.count)
		for _, point := range points {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(point), results.Setting{Key: a.key, Value: value}))
			}
		}
		points = longer
	}
	return points, nil
}

func parseAxis(spec string) (axis, error) {
	key, values, ok := strings.Cut(spec, "=")
	if key = strings.TrimSpace(key); !ok || key == "" || strings.ContainsAny(key, ",:") || strings.Contains(values, "=") {
		return axis{}, errors.New("write key=a,b,c or key=from:to:count, with one --vary for each key")
	}
	if strings.Contains(values, ":") {
		return parseRange(key, strings.Split(values, ":"))
	}
	list := strings.Split(values, ",")
	if len(list) > MaxListed {
		return axis{}, fmt.Errorf("a list may have %d values: use from:to:count for more", MaxListed)
	}
	for i, word := range list {
		if list[i] = strings.TrimSpace(word); list[i] == "" {
			return axis{}, fmt.Errorf("value %d is empty", i+1)
		}
		if x, err := strconv.ParseFloat(list[i], 64); err == nil {
			list[i] = decimal(x)
		}
	}
	return axis{key, len(list), func(i int) string { return list[i] }}, nil
}

// parseRange spaces the values in exact arithmetic, so that 0:1:11 holds 0.3 and
// not 0.30000000000000004.
func parseRange(key string, words []string) (axis, error) {
	var numbers []float64
	for _, word := range words {
		x, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || len(words) != 3 || math.IsNaN(x) || math.IsInf(x, 0) {
			return axis{}, errors.New("a range is three numbers, from:to:count, as in 0:1:11")
		}
		numbers = append(numbers, x)
	}
	count := numbers[2]
	if count != math.Trunc(count) || count < 2 || count > MaxPoints {
		return axis{}, fmt.Errorf("in from:to:count, the count of values must be a whole number from 2 to %d, not %g", MaxPoints, count)
	}
	from, _ := new(big.Rat).SetString(decimal(numbers[0]))
	step, _ := new(big.Rat).SetString(decimal(numbers[1]))
	step.Sub(step, from).Quo(step, big.NewRat(int64(count)-1, 1))
	return axis{key, int(count), func(i int) string {
		exact := big.NewRat(int64(i), 1)
		x, _ := exact.Mul(exact, step).Add(exact, from).Float64()
		return decimal(x)
	}}, nil
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
