package plots

import (
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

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
