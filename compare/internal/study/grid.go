package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// MaxGrid is the most values in one grid.
const MaxGrid = 200

// The leading digits of the default grids.
var (
	Coarse = []float64{1, 3}
	Medium = []float64{1, 2, 5}
	Fine   = []float64{1, 2, 3, 5, 7}
)

// Steps returns the round numbers from low to the first that reaches high, or
// the last count of them. There are none if high is not a positive number.
func Steps(digits []float64, low, high float64, count int) []float64 {
	if !(high > 0 && high < 1e300) {
		return nil
	}
	var steps []float64
	for power := int(math.Floor(math.Log10(high))) - count; ; power++ {
		for _, digit := range digits {
			step := Decimal(digit, power)
			if step >= low {
				steps = append(steps, step)
			}
			if step >= low && step >= high {
				return steps[max(0, len(steps)-count):]
			}
		}
	}
}

// StepsWithin returns round numbers from low to at most high: two a decade, or
// three if the range is short.
func StepsWithin(low, high float64) []float64 {
	digits := Coarse
	if high < 300*low {
		digits = Medium
	}
	return slices.DeleteFunc(Steps(digits, low, high, 10), func(step float64) bool { return step > high })
}

// Decimal returns the number that prints as digits × 10^power: 3 × 0.1 is not 0.3.
func Decimal(digits float64, power int) float64 {
	value, _ := strconv.ParseFloat(fmt.Sprintf("%ge%d", digits, power), 64)
	return value
}

// Grid checks a grid that the caller gave, and returns it sorted and without repeats.
func Grid[Number int | float64](name string, grid []Number, low, high Number) ([]float64, error) {
	if len(grid) > MaxGrid {
		return nil, fmt.Errorf("%d values of %s are too many: the limit is %d", len(grid), name, MaxGrid)
	}
	var values []float64
	for _, value := range grid {
		if math.IsNaN(float64(value)) || value < low || value > high {
			return nil, fmt.Errorf("%s = %v is out of range: it must be from %v to %v", name, value, low, high)
		}
		values = append(values, float64(value))
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}
