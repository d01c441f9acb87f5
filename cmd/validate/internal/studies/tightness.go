package studies

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// Tightness is a point of the tightness study: the true distance and its bounds, at one mass.
type Tightness struct {
	Model string `json:"model"`
	compare.TightnessPoint
}

type tightnessColumn = column[*Tightness]

// The least relative errors in the table, which show six digits of a distance and five of a ratio.
const distanceRounding, ratioRounding = 5e-6, 5e-5

var (
	tightMass = tightnessColumn{
		heading: "mass",
		value:   func(t *Tightness) *float64 { return &t.Mass },
		text:    func(t *Tightness) string { return results.Exact(t.Mass) },
	}
	tightLower = tightnessColumn{
		heading: "lower bound", label: "lower bound (Gelbrich)",
		value: func(t *Tightness) *float64 { return &t.Lower },
		text:  func(t *Tightness) string { return withinRelative(&t.Lower, distanceRounding) },
	}
	tightDistance = tightnessColumn{
		heading: "true W", label: "true W₂",
		// NaN, and not nil, so that the plot counts the distances that it lacks.
		value: func(t *Tightness) *float64 { return new(results.Optional(t.Distance)) },
		text:  func(t *Tightness) string { return withinRelative(t.Distance, max(t.relativeError(), distanceRounding)) },
	}
	tightUpper = tightnessColumn{
		heading: "upper bound",
		value:   func(t *Tightness) *float64 { return &t.Bound },
		text:    func(t *Tightness) string { return withinRelative(&t.Bound, distanceRounding) },
	}
	tightRatio = tightnessColumn{
		heading: "true/upper",
		text:    func(t *Tightness) string { return withinRelative(t.Ratio, max(t.relativeError(), ratioRounding)) },
	}
	tightSquared = tightnessColumn{
		heading: "true W²",
		text: func(t *Tightness) string {
			return results.Within(results.Optional(t.DistanceSq), results.Optional(t.Error))
		},
	}
	tightError = tightnessColumn{
		heading: "error",
		text:    func(t *Tightness) string { return results.ErrorText(results.Optional(t.Error)) },
	}
)

// relativeError returns that of the distance, which is half that of its square.
func (t *Tightness) relativeError() float64 {
	return results.Optional(t.Error) / results.Optional(t.DistanceSq) / 2
}

func withinRelative(value *float64, relative float64) string {
	return results.Within(results.Optional(value), results.Optional(value)*relative)
}

// Row implements results.Body.
func (t *Tightness) Row() []results.Cell {
	return cells(t, tightMass, tightLower, tightDistance, tightUpper, tightRatio, tightSquared, tightError)
}

// Summary implements results.Summarized.
func (*Tightness) Summary(job []results.Record) string {
	var notes noteList
	var loosest *Tightness
	for _, p := range bodies[*Tightness](job) {
		notes.add(fmt.Sprintf("Mass %g", p.Mass), p.Note)
		if p.Ratio != nil && (loosest == nil || *p.Ratio < *loosest.Ratio) {
			loosest = p
		}
	}
	text := notes.String() + "W is the distance of order 2 to the comonotone vector. Nothing is simulated.\n"
	if loosest != nil {
		text += fmt.Sprintf("The upper bound exceeds it by up to %.2g%%.", 100*(1 / *loosest.Ratio - 1))
	}
	return text
}

// Figure draws the true distance between its bounds, and then each over the upper
// one, since they differ by a few percent.
func (t *Tightness) Figure(job []results.Record) chart.Figure {
	points, model := bodies[*Tightness](job), t.Model
	if !strings.Contains(model, ";") { // the masses of a sum's terms stay, as their proportions
		model = regexp.MustCompile(`,mass=[\d.e+-]+(,|$)`).ReplaceAllString(model, "$1")
	}
	panel := func(y chart.Axis, upper, distance, lower tightnessColumn) chart.Panel {
		return chart.Panel{X: chart.Axis{Label: tightMass.name(), Log: true}, Y: y, Series: nonEmpty(
			upper.against(tightMass, points, chart.Dashed, chart.Vermilion),
			distance.against(tightMass, points, chart.LinePoints, chart.Blue),
			lower.against(tightMass, points, chart.Dashed, chart.Green),
		)}
	}
	return chart.Figure{Title: "W₂ from " + model + " to the comonotone vector", Panels: []chart.Panel{
		panel(chart.Axis{Label: "W₂", Log: true}, tightUpper, tightDistance, tightLower),
		panel(chart.Axis{Label: "ratio to the upper bound"}, overUpper(tightUpper), overUpper(tightDistance), overUpper(tightLower)),
	}}
}

// overUpper divides a column by the upper bound.
func overUpper(c tightnessColumn) tightnessColumn {
	return tightnessColumn{label: c.name(), value: func(t *Tightness) *float64 { return new(results.Optional(c.value(t)) / t.Bound) }}
}
