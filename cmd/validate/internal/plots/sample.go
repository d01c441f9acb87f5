package plots

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

// maxCoordinates is the most coordinates that get a panel or a colour each.
const maxCoordinates = 6

// Quantiles sets each coordinate's quantiles against the model's: on linear
// axes, which show the upper tail, and on logarithmic ones, which show the
// small values that a series cut early gets wrong.
func Quantiles(title string, q compare.Quantiles) chart.Figure {
	figure := chart.Figure{Title: title}
	for _, log := range []bool{false, true} {
		panel := chart.Panel{
			Title: "Large values", X: chart.Axis{Label: "quantile of the model", Log: log}, Y: chart.Axis{Label: "quantile of the sample", Log: log},
			Series: []chart.Series{{Kind: chart.Diagonal, Name: "equal", Color: chart.Black}},
		}
		if log {
			panel.Title = "Small values (log scales)"
		}
		if len(q.Sample) > maxCoordinates {
			name := fmt.Sprintf("all %d coordinates", len(q.Sample))
			panel.Series = append(panel.Series, chart.Series{Kind: chart.Points, Name: name, X: slices.Repeat(q.Model, len(q.Sample)), Y: slices.Concat(q.Sample...)})
		} else {
			for i, sample := range q.Sample {
				panel.Series = append(panel.Series, chart.Series{Kind: chart.Points, Name: coordinateName(i), X: q.Model, Y: sample})
			}
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}

func coordinateName(i int) string { return fmt.Sprintf("coordinate %d", i+1) }

// Atoms draws one draw's jumps at their locations, with a panel for each of the
// first few coordinates. jumps has a row of dim values for each location.
func Atoms(title string, dim int, locations, jumps []float64) chart.Figure {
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
			Title: coordinateName(i), X: chart.Axis{Label: "location", Include: []float64{0, 1}}, Series: []chart.Series{stems},
		})
	}
	for i := range figure.Panels { // one scale, so that shared jumps look alike
		figure.Panels[i].Y = chart.Axis{Label: "jump", Include: []float64{0, top}}
	}
	return figure
}
