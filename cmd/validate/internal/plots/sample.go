package plots

import (
	"fmt"
	"slices"
	"sort"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

// maxCoordinates is the most coordinates that get a panel or a colour each.
const maxCoordinates = 6

// Quantiles sets each column's quantiles against the model's: on linear
// axes, which show the upper tail, and on logarithmic ones, which show the
// small values that a series cut early gets wrong. A third panel shows the dependence.
func Quantiles(title string, q compare.Quantiles) chart.Figure {
	figure := chart.Figure{Title: title}
	for _, log := range []bool{false, true} {
		panel := chart.Panel{
			Title:  "Large values",
			X:      chart.Axis{Label: "quantile of the model", Log: log},
			Y:      chart.Axis{Label: "quantile of the sample", Log: log},
			Series: []chart.Series{{Kind: chart.Diagonal, Name: "equal", Color: chart.Black}},
		}
		if log {
			panel.Title = "Small values (log scales)"
		}
		if len(q.Sample) > maxCoordinates {
			name := fmt.Sprintf("all %d columns", len(q.Sample))
			x, y := slices.Concat(q.Marginals...), slices.Concat(q.Sample...)
			panel.Series = append(panel.Series, chart.Series{Kind: chart.Points, Name: name, X: x, Y: y})
		} else {
			for i, sample := range q.Sample {
				panel.Series = append(panel.Series, chart.Series{Kind: chart.Points, Name: q.Names[i], X: q.Marginals[i], Y: sample})
			}
		}
		figure.Panels = append(figure.Panels, panel)
	}
	if len(q.Pairs) > 0 {
		figure.Panels = append(figure.Panels, dependence(q))
	}
	return figure
}

// dependence draws each pair's sample as points, and the model as a line of the same colour.
func dependence(q compare.Quantiles) chart.Panel {
	panel := chart.Panel{
		Title: "Dependence (lines: the model)", X: chart.Axis{Label: "probability of the quantiles", Include: []float64{0, 1}},
		Y: chart.Axis{Label: "correlation of exceeding them", Include: []float64{0, 1}},
	}
	// Further out, these correlations are mostly noise.
	from, to := sort.SearchFloat64s(q.Probabilities, 0.02), sort.SearchFloat64s(q.Probabilities, 0.98)
	for _, pair := range q.Pairs {
		panel.Series = append(panel.Series,
			chart.Series{Kind: chart.Points, Name: pair.Name, X: q.Probabilities[from:to], Y: pair.Sample[from:to]},
			chart.Series{Kind: chart.Line, X: q.Probabilities[from:to], Y: pair.Model[from:to]})
	}
	return panel
}

func coordinateName(i int) string { return fmt.Sprintf("coordinate %d", i+1) }

// Atoms draws one draw's jumps at their locations, with a panel for each of the
// first few coordinates. jumps has a row of dim values for each location.
func Atoms(title string, dim int, from, to float64, locations, jumps []float64) chart.Figure {
	figure := chart.Figure{Title: title}
	if dim > maxCoordinates {
		figure.Title += fmt.Sprintf(" (the first %d of %d coordinates)", maxCoordinates, dim)
	}
	top := 0.0
	for i := range min(dim, maxCoordinates) {
		stems := chart.Series{Kind: chart.Stems}
		for a, location := range locations {
			if jump := jumps[a*dim+i]; jump > 0 {
				stems.X, stems.Y, top = append(stems.X, location), append(stems.Y, jump), max(top, jump)
			}
		}
		figure.Panels = append(figure.Panels, chart.Panel{
			Title: coordinateName(i), X: chart.Axis{Label: "location", Include: []float64{from, to}}, Series: []chart.Series{stems},
		})
	}
	for i := range figure.Panels { // one scale, so that shared jumps look alike
		figure.Panels[i].Y = chart.Axis{Label: "jump", Include: []float64{0, top}}
	}
	return figure
}
