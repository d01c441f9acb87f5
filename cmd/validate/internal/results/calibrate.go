package results

import (
	"cmp"

	"github.com/crvsim/crvsim/analytic"
)

func init() { Register("calibrate", func() Body { return new(Calibration) }) }

// Calibration is the result of the calibrate command.
type Calibration struct {
	// Model is the string of the calibration's model, at which Parameter has the Value.
	Model     string `json:"model"`
	Parameter string `json:"parameter"`
	analytic.Calibration
	// Index is the target. If it is the index of another model, that is Other,
	// and IndexError is its error.
	Index      float64 `json:"index"`
	IndexError float64 `json:"index_error"`
	Other      string  `json:"other,omitempty"`
	// Problem says why a case of a sweep has no Value. Model is then the family.
	Problem string `json:"problem,omitempty"`
	// Note says that the marginals are not those of Other, or change with Parameter.
	Note string `json:"note,omitempty"`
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

// Notes implements Annotated.
func (c *Calibration) Notes() []string {
	if note := cmp.Or(c.Problem, c.Note); note != "" {
		return []string{note}
	}
	return nil
}

// Detail implements Detailed.
func (c *Calibration) Detail() string {
	target := Exact(c.Index)
	if c.Other != "" {
		target = Within(c.Index, c.IndexError) + ", that of " + c.Other
	}
	lines := [][]string{
		{"index", target},
		{c.Parameter, withError(c.Value, c.Error)},
		{"model", c.Model},
	}
	if c.Note != "" {
		lines = append(lines, []string{"note", c.Note})
	}
	return aligned(lines)
}
