package analytic

import (
	"fmt"
	"math"
)

// An Estimate is a computed value with an estimate of its absolute error, which
// allows for quadrature, rounding and the accuracy of the Lévy measures.
type Estimate struct {
	Value, Error float64
}

func (e Estimate) plus(other Estimate) Estimate {
	return Estimate{e.Value + other.Value, e.Error + other.Error}
}

func (e Estimate) times(factor float64) Estimate {
	return Estimate{factor * e.Value, factor * e.Error}
}

// high returns the largest value that the error allows.
func (e Estimate) high() float64 { return e.Value + e.Error }

// leastGap returns the least distance from another estimate that the errors allow, or 0 if either is infinite.
func (e Estimate) leastGap(other Estimate) float64 {
	if gap := math.Abs(e.Value-other.Value) - e.Error - other.Error; gap > 0 {
		return gap
	}
	return 0
}

// root turns a cost into a distance. The root is concave, so its error is the
// larger below the value, unless zero cuts that side short.
func (e Estimate) root(order float64) Estimate {
	root := func(x float64) float64 { return math.Pow(max(x, 0), 1/order) }
	value := root(e.Value)
	return Estimate{value, max(value-root(e.Value-e.Error), root(e.high())-value) + rounding*value}
}

// useful returns an error unless the estimate is finite and has a correct
// leading digit, or an error below floor.
func (e Estimate) useful(name string, floor float64) error {
	if e.Error <= max(e.Value/10, floor) && !math.IsInf(e.Value, 0) {
		return nil
	}
	return fmt.Errorf("%s cannot be computed to a useful accuracy for this model: the estimate is %.3g ± %.2g", name, e.Value, e.Error)
}
