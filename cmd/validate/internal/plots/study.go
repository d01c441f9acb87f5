package plots

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

// present returns the rows that have the field.
func present[Row any](rows []Row, field func(Row) *float64) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return field(r) == nil })
}

// values returns one field of each row, with NaN where it is absent.
func values[Row any](rows []Row, field func(Row) *float64) []float64 {
	return column(rows, func(r Row) float64 { return orNaN(field(r)) })
}

func orNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}

// curve draws y against x, over the rows that have y.
func curve[Row any](kind chart.Kind, name string, color chart.Color, rows []Row, x, y func(Row) *float64) chart.Series {
	rows = present(rows, y)
	return chart.Series{Kind: kind, Name: name, Color: color, X: values(rows, x), Y: values(rows, y)}
}

// drawn leaves out the series that have no data, so that they take no place in a legend.
func drawn(series []chart.Series) []chart.Series {
	return slices.DeleteFunc(series, func(s chart.Series) bool { return len(s.X)+len(s.Y) == 0 })
}

// Truncation draws the error against the number of jumps, with a panel for each method.
func Truncation(model string, points []compare.TruncationPoint) chart.Figure {
	type point = compare.TruncationPoint
	figure := chart.Figure{Title: "Truncation error of " + model}
	tolerance := values(present(points, func(p point) *float64 { return p.Tolerance }), func(p point) *float64 { return p.Tolerance })
	points = slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.Tolerance != nil })
	jumps := func(p point) *float64 { return p.Jumps }
	// Beside the error goes the empirical distance or, for normalised measures, the chance to be noticed.
	beside, besideName := func(p point) *float64 { return p.Empirical }, "empirical W₂"
	normalised := len(points) > 0 && points[0].Observations > 0
	if normalised {
		beside, besideName = func(p point) *float64 { return p.Notice }, fmt.Sprintf("noticed by %d", points[0].Observations)
	}
	// Both panels cover all the errors, so that the methods can be compared by eye.
	y := chart.Axis{Log: true, Include: slices.Concat(values(points, func(p point) *float64 { return p.Exact }), values(points, beside))}
	for _, method := range groupBy(points, func(p point) string { return p.Method }) {
		panel := chart.Panel{Title: "The N largest jumps", X: chart.Axis{Label: "N", Log: true}, Y: y}
		panel.Y.Label = "RMS error / " + method.members[0].Unit
		if normalised {
			panel.Y.Label = "share left out; chance"
		}
		if method.name == compare.AboveThreshold {
			panel.Title, panel.X.Label = "The jumps above a threshold", "mean number of jumps"
		}
		for _, remainder := range groupBy(method.members, func(p point) string { return p.Remainder }) {
			name, color, paler, rows := "mean added", chart.Blue, chart.Sky, remainder.members
			if remainder.name == compare.Dropped {
				name, color, paler = "dropped", chart.Vermilion, chart.Orange
			}
			panel.Series = append(panel.Series, curve(chart.Dashed, name+": "+besideName, paler, rows, jumps, beside))
			if normalised && remainder.name == compare.Dropped {
				continue // the share is the same under both remainders
			} else if normalised {
				name, color = "share", chart.Green
			}
			simulated := func(p point) *float64 { return p.Simulated }
			bars := curve(chart.YErrors, name+": simulated, with margin", color, rows, jumps, simulated)
			bars.Low = values(present(rows, simulated), func(p point) *float64 { return p.Low })
			bars.High = values(present(rows, simulated), func(p point) *float64 { return p.High })
			panel.Series = append(panel.Series, curve(chart.Line, name+": formula", color, rows, jumps, func(p point) *float64 { return p.Exact }), bars)
		}
		panel.Series = drawn(append(panel.Series, chart.Series{Kind: chart.HRule, Name: "tolerance", Y: slices.Compact(slices.Clone(tolerance))}))
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}

// The look of each series of the convergence study. Those with one title share their panels.
var convergenceLooks = map[string]struct {
	name, title, x, y, target string
	color                     chart.Color
}{
	compare.IndependentDraws: {"independent", "Empirical distance", "draws", "W₂", "true W₂", chart.Blue},
	compare.CoupledDraws:     {"coupled", "Empirical distance", "draws", "W₂", "true W₂", chart.Vermilion},
	compare.PooledJumps:      {"pooled jumps", "Index from pooled jumps", "mass × draws", "index", "index", chart.Green},
	compare.FiniteLimit:      {"r largest jumps", "Proposition 1", "r", "√r · W₂", "W*₂", chart.Purple},
}

// Convergence draws each estimate against its size and, below it, its error.
func Convergence(model string, points []compare.ConvergencePoint) chart.Figure {
	type point = compare.ConvergencePoint
	size := func(p point) *float64 { return p.Size }
	var estimates, errors []chart.Panel
	for _, g := range groupBy(present(points, size), func(p point) string { return convergenceLooks[p.Series].title }) {
		first := g.members[0]
		look := convergenceLooks[first.Series]
		x := chart.Axis{Label: look.x, Log: true}
		estimate := chart.Panel{Title: g.name, X: x, Y: chart.Axis{Label: look.y}}
		miss := chart.Panel{X: x, Y: chart.Axis{Label: "RMS error of " + look.y, Log: true}}
		for _, series := range groupBy(g.members, func(p point) string { return p.Series }) {
			look, rows := convergenceLooks[series.name], series.members
			name := look.name
			if rows[0].P10 != nil {
				name += ": mean, middle 80%"
				estimate.Series = append(estimate.Series, chart.Series{Kind: chart.Band, Name: name, Color: look.color, X: values(rows, size),
					Low: values(rows, func(p point) *float64 { return p.P10 }), High: values(rows, func(p point) *float64 { return p.P90 })})
			}
			estimate.Series = append(estimate.Series, curve(chart.LinePoints, name, look.color, rows, size, func(p point) *float64 { return p.Mean }))
			if name = look.name; rows[0].Rate != nil {
				name += strings.Replace(fmt.Sprintf(": slope %.2f", *rows[0].Rate), "-", "−", 1)
			}
			miss.Series = append(miss.Series, curve(chart.LinePoints, name, look.color, rows, size, func(p point) *float64 { return p.RMSE }))
		}
		if first.Bound != nil && *first.Bound > 0 {
			estimate.Series = append(estimate.Series, chart.Series{Kind: chart.HRule, Name: "lower and upper bound", Color: chart.Grey, Y: []float64{orNaN(first.Lower), *first.Bound}})
		}
		if first.Target != nil {
			estimate.Series = append(estimate.Series, chart.Series{Kind: chart.HRule, Name: look.target, Color: chart.Black, Y: []float64{*first.Target}})
		}
		estimates, errors = append(estimates, estimate), append(errors, miss)
	}
	figure := chart.Figure{Title: "Convergence for " + model, Panels: append(estimates, errors...), Columns: max(2, len(estimates))}
	if len(estimates) == 0 {
		figure.Panels = []chart.Panel{{Title: "Nothing was simulated"}}
	}
	return figure
}

// Tightness draws the true distance between its bounds, and then each as a
// share of the upper one, since they differ by a few percent.
func Tightness(model string, points []compare.TightnessPoint) chart.Figure {
	type point = compare.TightnessPoint
	if !strings.Contains(model, ";") { // the masses of a sum's terms stay, as their proportions
		model = regexp.MustCompile(`,mass=[\d.e+-]+(,|$)`).ReplaceAllString(model, "$1")
	}
	figure := chart.Figure{Title: "W₂ from " + model + " to the comonotone vector"}
	mass := func(p point) *float64 { return &p.Mass }
	for _, y := range []chart.Axis{{Label: "W₂", Log: true}, {Label: "share of the upper bound"}} {
		scaled := func(p point, value float64) *float64 {
			if !y.Log {
				value /= p.Bound
			}
			return &value
		}
		figure.Panels = append(figure.Panels, chart.Panel{X: chart.Axis{Label: "mass", Log: true}, Y: y, Series: drawn([]chart.Series{
			curve(chart.Dashed, "upper bound", chart.Vermilion, points, mass, func(p point) *float64 { return scaled(p, p.Bound) }),
			curve(chart.LinePoints, "true W₂", chart.Blue, points, mass, func(p point) *float64 { return scaled(p, orNaN(p.Distance)) }),
			curve(chart.Dashed, "lower bound (Gelbrich)", chart.Green, points, mass, func(p point) *float64 { return scaled(p, p.Lower) }),
		})})
	}
	return figure
}

// Paper draws one of the paper's figures. A reference curve takes the colour of
// the curve before it if its name starts with that one's.
func Paper(f compare.PaperFigure) chart.Figure {
	figure := chart.Figure{Title: f.Title}
	for _, p := range f.Panels {
		panel := chart.Panel{Title: p.Title, X: chart.Axis{Label: p.X}, Y: chart.Axis{Label: p.Y, Include: []float64{0}}}
		color := chart.Auto
		for i, c := range p.Curves {
			if !c.Reference {
				color++ // each panel starts the colours afresh
			}
			series := chart.Series{Kind: chart.Line, Name: c.Name, Color: color, X: c.X, Y: c.Y}
			switch {
			case len(p.Curves) == 1:
				series.Name = ""
			case c.Reference && i > 0 && strings.HasPrefix(c.Name, p.Curves[i-1].Name):
				series.Kind, series.Name = chart.Dashed, ""
			case c.Reference:
				series.Kind, series.Color = chart.Dashed, chart.Grey
			case len(c.X) <= 10:
				series.Kind = chart.LinePoints
			}
			panel.Series = append(panel.Series, series)
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}
