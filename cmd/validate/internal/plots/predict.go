package plots

import (
	"fmt"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/posterior"
)

// MaxSpecies is the most species on an axis.
const MaxSpecies = 30

// Chances draws each group's chances of the species shown, and of a new one. A few
// groups get a colour each.
func Chances(title string, p posterior.Prediction, shown []int) chart.Figure {
	if len(shown) < len(p.Species) {
		title += fmt.Sprintf(" (the likeliest %d of %d species)", len(shown), len(p.Species))
	}
	names := append(rows.Map(shown, func(k int) string { return p.Species[k] }), "(new)")
	panel := chart.Panel{
		X: chart.Axis{Label: "chance of the next observation", Include: []float64{0}},
		Y: chart.Axis{Categories: names},
	}
	for i, group := range p.Groups {
		if len(p.Groups) <= maxCoordinates {
			panel.Series = append(panel.Series, chart.Series{Kind: chart.Points, Name: group})
		} else if i == 0 {
			panel.Series = []chart.Series{{Kind: chart.Points, Name: fmt.Sprintf("each of %d groups", len(p.Groups))}}
		}
		series := &panel.Series[len(panel.Series)-1]
		for place, k := range shown {
			series.X, series.Y = append(series.X, p.Chances[i][k]), append(series.Y, float64(place))
		}
		series.X, series.Y = append(series.X, p.New[i]), append(series.Y, float64(len(shown)))
	}
	return chart.Figure{Title: title, Panels: []chart.Panel{panel}}
}

// PosteriorAtoms is Atoms for a posterior, whose species stand at 1, 2, ...
func PosteriorAtoms(title string, groups []string, locations, jumps []float64) chart.Figure {
	figure := Atoms(title, len(groups), 0, 1, locations, jumps)
	for i := range figure.Panels {
		figure.Panels[i].Title, figure.Panels[i].X.Label = groups[i], "species (unseen below 1)"
	}
	return figure
}

// CountLaw draws the chances of first, first + 1, ... new species.
func CountLaw(title string, first int, chances []float64) chart.Figure {
	const mostStems = 100
	series := chart.Series{Kind: chart.Stems, Y: chances}
	if len(chances) > mostStems {
		series.Kind = chart.Line
	}
	for k := range chances {
		series.X = append(series.X, float64(first+k))
	}
	return chart.Figure{Title: title, Panels: []chart.Panel{{
		X:      chart.Axis{Label: "new species in all"},
		Y:      chart.Axis{Label: "chance", Include: []float64{0}},
		Series: []chart.Series{series},
	}}}
}
