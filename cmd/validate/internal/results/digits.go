package results

import (
	"math"
	"strconv"
	"strings"
)

// tableDigits is the most significant digits in a table. JSON and CSV have all.
const tableDigits = 10

// Optional returns *value, or NaN, which stands for an absent value, if it is nil.
func Optional(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}

// Digits returns value to so many significant digits, or "-" if it is absent.
func Digits(value float64, digits int) string {
	if !finite(value) || value == 0 {
		return Exact(value)
	}
	return atPlace(value, leadingPlace(value, digits)-digits+1)
}

// Exact returns a value that has no error, such as a user's own, in full.
func Exact(value float64) string {
	if math.IsNaN(value) {
		return "-"
	}
	format := byte('g')
	if size := math.Abs(value); size >= 1 && size < 1e10 {
		format = 'f'
	}
	return strings.TrimPrefix(strconv.FormatFloat(value, format, -1, 64), "+")
}

// Within returns value down to the place of the first digit of its absolute error.
func Within(value, absErr float64) string {
	if !finite(value) || value == 0 {
		return Exact(value)
	}
	return atPlace(value, lastPlace(value, absErr))
}

// ErrorText returns an error estimate, rounded up to one digit.
func ErrorText(absErr float64) string {
	if !finite(absErr) || absErr == 0 {
		return Exact(absErr)
	}
	return Digits(roundTo(absErr, leadingPlace(absErr, 15), math.Ceil), 1)
}

// withError returns a value with an error that also covers the digits left out.
func withError(value, absErr float64) string {
	return Within(value, absErr) + " ± " + ErrorText(shownError(value, absErr))
}

// shownError is absErr plus the rounding of value, and no less than half a unit of
// the last digit shown.
func shownError(value, absErr float64) float64 {
	if !finite(value) || value == 0 {
		return absErr
	}
	place := lastPlace(value, absErr)
	rounding := math.Abs(roundTo(value, place, math.Round) - value)
	return max(absErr+rounding, math.Pow10(place)/2)
}

// boundText returns a bound to at most six digits. The round function, Floor or
// Ceil, keeps it a bound.
func boundText(bound, absErr float64, round func(float64) float64) string {
	if !finite(bound) || bound == 0 {
		return Exact(bound)
	}
	place := max(lastPlace(bound, absErr), leadingPlace(bound, 6)-5)
	return atPlace(roundTo(bound, place, round), place)
}

// roundTo rounds to a multiple of 10^place. A value within rounding error of
// such a multiple stays there.
func roundTo(value float64, place int, round func(float64) float64) float64 {
	unit := math.Pow10(place)
	units := value / unit
	if !finite(units) {
		return value
	}
	if nearest := math.Round(units); math.Abs(units-nearest) <= 1e-11*math.Abs(units) {
		units = nearest
	}
	return round(units) * unit
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// leadingPlace returns the power of ten of the first digit of x, once x is rounded
// to so many digits.
func leadingPlace(x float64, digits int) int {
	_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	place, _ := strconv.Atoi(exponent)
	return place
}

// lastPlace returns the power of ten of the last digit of value worth showing.
func lastPlace(value, absErr float64) int {
	place := leadingPlace(value, tableDigits) - tableDigits + 1
	if finite(absErr) && absErr > 0 {
		// From 8.5 units on, rounding could carry the error shown into the next place.
		place = max(place, leadingPlace(absErr/0.85, 15))
	}
	return place
}

// atPlace writes value with 10^place as its last digit.
func atPlace(value float64, place int) string {
	lead := leadingPlace(value, 17)
	if lead < place {
		value = roundTo(value, place, math.Round)
		if value == 0 {
			return "0"
		}
		lead = place
	}
	if place > 0 || lead < -4 {
		return strconv.FormatFloat(value, 'e', lead-place, 64)
	}
	return strconv.FormatFloat(value, 'f', -place, 64)
}
