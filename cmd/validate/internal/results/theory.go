package results

import "math"

func init() {
	Register("index", func() Body { return new(Index) })
	Register("distance", func() Body { return new(Distance) })
	Register("calibrate", func() Body { return new(Calibration) })
}

// Widths of the columns of a value with all its digits, and of an error.
const (
	valueWidth = tableDigits + 4
	errorWidth = 6
)

// Index is the result of the index command; see analytic.IndexResult.
type Index struct {
	Model          string `json:"model"`
	Index          Number `json:"index"`
	DistanceSq     Number `json:"distance_sq"`
	IndependenceSq Number `json:"independence_sq"`
	Error          Number `json:"error"`
}

// squares returns both squared distances. The index is one less their ratio, so
// its error, on their scale, covers each.
func (x *Index) squares() (distance, independence string) {
	absErr := x.Error * x.IndependenceSq
	return Within(x.DistanceSq, absErr), Within(x.IndependenceSq, absErr)
}

// Row implements Body.
func (x *Index) Row() []Cell {
	distance, independence := x.squares()
	return []Cell{
		{"index", Within(x.Index, x.Error), valueWidth},
		{"error", ErrorText(shownError(x.Index, x.Error)), errorWidth},
		{"W*² to comonotone", distance, valueWidth},
		{"W*² if independent", independence, valueWidth},
	}
}

// Detail implements Detailed.
func (x *Index) Detail() string {
	distance, independence := x.squares()
	return aligned([][]string{
		{"model", x.Model},
		{"index", withError(x.Index, x.Error)},
		{"W*² to comonotone", distance},
		{"W*² if independent", independence},
	})
}

// Distance is the result of the distance command; see analytic.DistanceResult.
type Distance struct {
	Model      string `json:"model"`
	Other      string `json:"other"`
	Order      Number `json:"order"`
	Extended   Number `json:"extended"`
	Error      Number `json:"error"`
	Lower      Number `json:"lower"`
	Bound      Number `json:"bound"` // absent if no upper bound holds
	Cost       Number `json:"cost"`
	CostError  Number `json:"cost_error"`
	MeanGap    Number `json:"mean_gap"`
	Hypothesis string `json:"hypothesis"`
	Method     string `json:"method"`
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
	return aligned([][]string{
		{"model", d.Model},
		{"other", d.Other},
		{"order p", Exact(d.Order)},
		{"extended distance W*", withError(d.Extended, d.Error)},
		{"cost W*^p", withError(d.Cost, d.CostError)},
		{"lower bound on W", lower},
		{"upper bound on W", upper},
		{"hypothesis", d.Hypothesis},
		{"method", d.Method},
	})
}

// Calibration is the result of the calibrate command.
type Calibration struct {
	// Model is the family's member at which Parameter has the Value.
	Model     string `json:"model"`
	Parameter string `json:"parameter"`
	Value     Number `json:"value"`
	Error     Number `json:"error"`
	// Index is the target. If it is the index of another model, that is Other,
	// and IndexError is its error.
	Index      Number `json:"index"`
	IndexError Number `json:"index_error"`
	Other      string `json:"other,omitempty"`
}

// Row implements Body.
func (c *Calibration) Row() []Cell {
	cells := []Cell{
		{c.Parameter, Within(c.Value, c.Error), valueWidth},
		{"error", ErrorText(shownError(c.Value, c.Error)), errorWidth},
	}
	if c.Other != "" {
		cells = append(cells, Cell{"index", Within(c.Index, c.IndexError), valueWidth})
	}
	return cells
}

// Detail implements Detailed.
func (c *Calibration) Detail() string {
	target := Exact(c.Index)
	if c.Other != "" {
		target = Within(c.Index, c.IndexError) + ", that of " + c.Other
	}
	return aligned([][]string{
		{"index", target},
		{c.Parameter, withError(c.Value, c.Error)},
		{"model", c.Model},
	})
}
