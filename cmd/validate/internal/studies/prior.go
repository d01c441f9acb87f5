package studies

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/compare"
)

// Prior is a point of the prior study: a family's member at one quantile of its parameter.
type Prior struct {
	Model string `json:"model"`
	// The law that was given: one of the two.
	Prior      string `json:"prior,omitempty"`
	IndexPrior string `json:"index_prior,omitempty"`
	compare.PriorPoint
	compare.PriorSummary
}

// priorRounding is the least error in the table: four decimals are what a prior is worth.
const priorRounding = 1e-4

type priorColumn = column[*Prior]

var (
	priorProbability = priorColumn{
		heading: "probability", label: "distribution function",
		value: func(p *Prior) *float64 { return &p.Probability },
		text:  func(p *Prior) string { return results.Exact(p.Probability) },
	}
	priorValue = priorColumn{digits: 4, value: func(p *Prior) *float64 { return p.Value }}
	priorIndex = priorColumn{
		heading: "index",
		value:   func(p *Prior) *float64 { return &p.Index },
		text:    func(p *Prior) string { return results.Within(p.Index, max(p.Error, priorRounding)) },
	}
	priorCorrelation = priorColumn{
		heading: "correlation",
		value:   func(p *Prior) *float64 { return &p.Correlation },
		text:    func(p *Prior) string { return results.Within(p.Correlation, max(p.Error, priorRounding)) },
	}
	priorFitted = priorColumn{
		value: func(p *Prior) *float64 { return p.Fitted },
		text: func(p *Prior) string {
			if p.IndexPrior != "" {
				return digits(p.Fitted, priorValue.digits)
			}
			return results.Within(results.Optional(p.Fitted), priorRounding)
		},
	}
)

// Row implements results.Body.
func (p *Prior) Row() []results.Cell {
	fitted := priorIndex.heading
	if p.IndexPrior != "" {
		fitted = p.Parameter
	}
	return cells(p, priorProbability, priorValue.named(p.Parameter), priorIndex, priorCorrelation,
		priorFitted.named("closest law's "+fitted))
}

// Summary implements results.Summarized.
func (p *Prior) Summary([]results.Record) string {
	absErr := max(p.MeanError, priorRounding)
	text := fmt.Sprintf("The mean index is %s, and the mean correlation %s. The error of each is about %s or less.\n",
		results.Within(p.MeanIndex, absErr), results.Within(p.MeanCorrelation, absErr),
		results.ErrorText(max(p.MeanError, priorRounding/2)))
	subject := "the index"
	if p.IndexPrior != "" {
		subject = p.Parameter
	}
	if p.Distance == nil {
		return text + "No standard law is close to that of " + subject + ", which is all but a single point."
	}
	text += fmt.Sprintf("The closest standard law of %s is %s: the distribution functions differ by up to %s.\n",
		subject, p.Closest, digits(p.Distance, 2))
	if p.Outside > max(*p.Distance, 1e-3) {
		text += fmt.Sprintf("That leaves out a chance of %s, where the index is all but 0 or 1, or %s is past its range.\n",
			results.Digits(p.Outside, 2), p.Parameter)
	}
	return text
}

// Figure draws the distribution function of the parameter, those of the index and
// the correlation, and the curves that join them.
func (p *Prior) Figure(job []results.Record) chart.Figure {
	points := bodies[*Prior](job)
	value, below := priorValue.of(points), priorProbability.of(points)
	index, correlation := priorIndex.of(points), priorCorrelation.of(points)
	indexBelow := below
	if index[0] > index[len(index)-1] {
		indexBelow = rows.Map(below, func(chance float64) float64 { return 1 - chance })
	}
	known := rows.Where(value, func(x float64) bool { return x > 0 })
	parameter := chart.Axis{Label: p.Parameter, Log: chart.SuitLogAxis(known) && slices.Max(known) > 1}
	dependence := chart.Axis{Label: priorIndex.name() + ", " + priorCorrelation.name(), Include: []float64{0, 1}}
	chance := chart.Axis{Label: priorProbability.name(), Include: []float64{0, 1}}
	line := func(name string, color chart.Color, x, y []float64) chart.Series {
		return chart.Series{Kind: chart.Line, Name: name, Color: color, X: x, Y: y}
	}
	figure := chart.Figure{Title: p.Model + " with " + p.Parameter + " ~ " + p.Prior, Panels: []chart.Panel{
		{Title: "The prior", X: parameter, Y: chance, Series: []chart.Series{line(p.Parameter, chart.Black, value, below)}},
		{Title: "The map", X: parameter, Y: dependence, Series: []chart.Series{
			line(priorIndex.name(), chart.Blue, value, index), line(priorCorrelation.name(), chart.Green, value, correlation),
		}},
		{Title: "The dependence", X: dependence, Y: chance, Series: []chart.Series{
			line(priorIndex.name(), chart.Blue, index, indexBelow), line(priorCorrelation.name(), chart.Green, correlation, indexBelow),
		}},
	}}
	// The closest standard law goes beside the law that was not given.
	panel, chances := &figure.Panels[2], indexBelow
	if p.IndexPrior != "" {
		figure.Title, panel, chances = p.Model+" with index ~ "+p.IndexPrior, &figure.Panels[0], below
	}
	if p.Closest != "" {
		panel.Series = append(panel.Series, chart.Series{
			Kind: chart.Dashed, Name: "closest: " + p.Closest, Color: chart.Vermilion, X: priorFitted.of(points), Y: chances,
		})
	}
	return figure
}
