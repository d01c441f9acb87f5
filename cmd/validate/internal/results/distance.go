package results

import (
	"math"

	"github.com/crvsim/crvsim/analytic"
)

func init() { Register("distance", func() Body { return new(Distance) }) }

// Distance is the result of the distance command.
type Distance struct {
	Model string `json:"model"`
	Other string `json:"other"`
	analytic.DistanceResult
	// SupLower and SupUpper bracket the supremum of W* over sets, if a model depends on the location.
	SupLower *float64 `json:"sup_lower"`
	SupUpper *float64 `json:"sup_upper"`
}

func (d *Distance) bounds() (lower, upper string) {
	return boundText(d.Lower, 0, math.Floor), boundText(d.Bound, d.Error, math.Ceil)
}

// Row implements Body.
func (d *Distance) Row() []Cell {
	lower, upper := d.bounds()
	return []Cell{
		{"W*", Within(d.Extended, d.Error), valueWidth},
		{"error", ErrorText(shownError(d.Extended, d.Error)), errorWidth},
		{"lower bound", lower, 11},
		{"upper bound", upper, 11},
	}
}

// Detail implements Detailed.
func (d *Distance) Detail() string {
	lower, upper := d.bounds()
	rows := [][]string{
		{"model", d.Model},
		{"other", d.Other},
		{"order p", Exact(d.Order)},
		{"extended distance W*", withError(d.Extended, d.Error)},
		{"cost W*^p", withError(d.Cost, d.CostError)},
	}
	if d.QuadratureError < d.CostError && d.CostUpper > 0 {
		bracket := bracketText(d.CostLower, d.CostUpper) + ", allowing " + ErrorText(d.QuadratureError) + " for quadrature"
		rows = append(rows, []string{"bracket on the cost", bracket})
	}
	if d.SupLower != nil && d.SupUpper != nil {
		rows = append(rows, []string{"supremum of W* over sets", bracketText(*d.SupLower, *d.SupUpper)})
	}
	return aligned(append(rows, [][]string{
		{"lower bound on W", lower},
		{"upper bound on W", upper},
		{"hypothesis", d.Hypothesis},
		{"method", d.Method},
	}...))
}

func bracketText(lower, upper float64) string {
	return boundText(lower, 0, math.Floor) + " to " + boundText(upper, 0, math.Ceil)
}
