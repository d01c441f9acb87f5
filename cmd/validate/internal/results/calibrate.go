package results

import (
	"cmp"
	"fmt"
	"math"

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
	// At the Mass, one group expects so many Species in so many Observations. If that is the only
	// target, the Parameter is the mass or a Pitman–Yor strength, and the Index is NaN.
	Species      float64 `json:"species,omitempty"`
	Observations int     `json:"observations,omitempty"`
	Mass         float64 `json:"mass,omitempty"`
	MassError    float64 `json:"mass_error,omitempty"`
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
	if c.Species > 0 && !math.IsNaN(c.Index) {
		cells = append(cells, Cell{"mass", Within(cmp.Or(c.Mass, math.NaN()), c.MassError), valueWidth})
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
	var lines [][]string
	if !math.IsNaN(c.Index) {
		lines = [][]string{{"index", target}, {c.Parameter, withError(c.Value, c.Error)}}
	}
	if c.Species > 0 {
		name := "mass"
		if math.IsNaN(c.Index) {
			name = c.Parameter
		}
		lines = append(lines,
			[]string{"species", fmt.Sprintf("%s in %d observations", Exact(c.Species), c.Observations)},
			[]string{name, withError(c.Mass, c.MassError)})
	}
	lines = append(lines, []string{"model", c.Model})
	if c.Note != "" {
		lines = append(lines, []string{"note", c.Note})
	}
	return aligned(lines)
}
