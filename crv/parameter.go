package crv

import (
	"fmt"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// MaxDim is the largest dimension of a model.
const MaxDim = 10_000

// A parameter is a number in the model string, with its closed range.
type parameter struct {
	key       string
	low, high float64
	fallback  string // the value if none is given; empty if one is required
}

var (
	dimParameter  = parameter{"d", 1, MaxDim, "2"}
	massParameter = parameter{syntax.MassKey, 1e-9, 1e9, "1"}
)

func (p parameter) allowed() string { return fmt.Sprintf("from %g to %g", p.low, p.high) }

func (p parameter) check(value float64) error {
	if value >= p.low && value <= p.high {
		return nil
	}
	return rangeError{p, value}
}

// A rangeError keeps its parameter, so that the parser can point at it.
type rangeError struct {
	parameter
	value float64
}

func (e rangeError) Error() string {
	return fmt.Sprintf("%s = %g is out of range: it must be %s", e.key, e.value, e.allowed())
}

// setting holds the value in digits that parse back to the same number.
func (p parameter) setting(value float64) syntax.Setting {
	return syntax.Setting{Key: p.key, Value: syntax.Number(value)}
}

func keysOf(parameters []parameter) []string {
	return slice.Map(parameters, func(p parameter) string { return p.key })
}
