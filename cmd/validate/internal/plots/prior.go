package plots

import (
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/compare"
)

// Prior draws the distribution function of the parameter, those of the index and
// the correlation, and the curves that join them. One of the two laws is empty.
func Prior(model, prior, indexPrior string, study compare.PriorResult) chart.Figure {
	type point = compare.PriorPoint
	rows, key := study.Points, study.Parameter
	value := values(rows, func(p point) *float64 { return p.Value })
	fitted := values(rows, func(p point) *float64 { return p.Fitted })
	index, correlation := column(rows, func(p point) float64 { return p.Index }), column(rows, func(p point) float64 { return p.Correlation })
	below := column(rows, func(p point) float64 { return p.Probability })
	indexBelow := below
	if index[0] > index[len(index)-1] {
		indexBelow = column(rows, func(p point) float64 { return 1 - p.Probability })
	}
	known := slices.DeleteFunc(slices.Clone(value), func(x float64) bool { return !(x > 0) })
	parameter := chart.Axis{Label: key, Log: spansDecades(known, 1.5) && slices.Max(known) > 1}
	unit := func(label string) chart.Axis { return chart.Axis{Label: label, Include: []float64{0, 1}} }
	both := func(x1, y1, x2, y2 []float64) []chart.Series {
		return []chart.Series{
			{Kind: chart.Line, Name: "index", Color: chart.Blue, X: x1, Y: y1},
			{Kind: chart.Line, Name: "correlation", Color: chart.Green, X: x2, Y: y2},
		}
	}
	figure := chart.Figure{Title: model + " with " + key + " ~ " + prior, Panels: []chart.Panel{
		{Title: "The prior", X: parameter, Y: unit("distribution function"), Series: []chart.Series{{Kind: chart.Line, Name: key, Color: chart.Black, X: value, Y: below}}},
		{Title: "The map", X: parameter, Y: unit("index, correlation"), Series: both(value, index, value, correlation)},
		{Title: "The dependence", X: unit("index, correlation"), Y: unit("distribution function"), Series: both(index, indexBelow, correlation, indexBelow)},
	}}
	panel, chances := &figure.Panels[2], indexBelow
	if indexPrior != "" {
		figure.Title, panel, chances = model+" with index ~ "+indexPrior, &figure.Panels[0], below
	}
	if study.Closest != "" {
		panel.Series = append(panel.Series, chart.Series{Kind: chart.Dashed, Name: "closest: " + study.Closest, Color: chart.Vermilion, X: fitted, Y: chances})
	}
	return figure
}
