package studies

import (
	"cmp"
	"math"
	"strconv"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
)

// A column is one quantity of a study's points, as both its table and its plot show it.
type column[P Point] struct {
	// heading names it in the table, and label in a plot, where that differs.
	heading, label string
	// value is nil for a column of words, and returns nil where a point has no number.
	value func(P) *float64
	// digits is the number of significant digits in the table, unless text writes the cell.
	digits int
	text   func(P) string
}

// cells returns a point's line of the table.
func cells[P Point](p P, columns ...column[P]) []results.Cell {
	return rows.Map(columns, func(c column[P]) results.Cell {
		if c.text != nil {
			return results.Cell{Name: c.heading, Text: c.text(p)}
		}
		return results.Cell{Name: c.heading, Text: digits(c.value(p), c.digits)}
	})
}

func (c column[P]) name() string { return cmp.Or(c.label, c.heading) }

// named returns the column under another name.
func (c column[P]) named(name string) column[P] {
	c.heading, c.label = name, ""
	return c
}

// of returns the column's values, with NaN where a point has none.
func (c column[P]) of(points []P) []float64 {
	return rows.Map(points, func(p P) float64 { return results.Optional(c.value(p)) })
}

// present returns the points that have a value in the column.
func (c column[P]) present(points []P) []P {
	return rows.Where(points, func(p P) bool { return c.value(p) != nil })
}

// against returns the column as a series over x, at the points that have it.
func (c column[P]) against(x column[P], points []P, kind chart.Kind, color chart.Color) chart.Series {
	points = c.present(points)
	return chart.Series{Kind: kind, Name: c.name(), Color: color, X: x.of(points), Y: c.of(points)}
}

// gridColumn returns a column of the values of a grid, which brief writes.
func gridColumn[P Point](heading string, digits int, value func(P) *float64) column[P] {
	return column[P]{heading: heading, value: value, text: func(p P) string { return brief(value(p), digits) }}
}

// nonEmpty leaves out the series that have no data, so that they take no place in a legend.
func nonEmpty(series ...chart.Series) []chart.Series {
	return rows.Where(series, func(s chart.Series) bool { return len(s.X)+len(s.Y) > 0 })
}

func digits(value *float64, n int) string { return results.Digits(results.Optional(value), n) }

// brief writes a value of a grid to at most so many digits, with no trailing zeros.
func brief(value *float64, n int) string {
	if value == nil {
		return "-"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(*value, 'g', n, 64), 64)
	if math.Abs(*value) >= math.Pow10(n) && math.Abs(*value) < 1e10 {
		rounded = math.Round(*value)
	}
	return results.Exact(rounded)
}
