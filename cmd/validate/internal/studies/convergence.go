package studies

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/compare"
)

// Convergence is a point of the convergence study: the replicates of one estimate at one size.
type Convergence struct {
	Model string `json:"model"`
	compare.ConvergencePoint
}

type convergenceColumn = column[*Convergence]

var (
	estimateSeries     = convergenceColumn{heading: "series", text: func(c *Convergence) string { return c.Series }}
	estimateSize       = gridColumn("size", 6, func(c *Convergence) *float64 { return c.Size })
	estimateReplicates = convergenceColumn{heading: "replicates", text: func(c *Convergence) string {
		return strconv.Itoa(c.Replicates)
	}}
	estimateMean   = convergenceColumn{heading: "mean", digits: 4, value: func(c *Convergence) *float64 { return c.Mean }}
	estimateSpread = convergenceColumn{heading: "spread", digits: 2, value: func(c *Convergence) *float64 { return c.Spread }}
	estimateP10    = convergenceColumn{value: func(c *Convergence) *float64 { return c.P10 }}
	estimateP90    = convergenceColumn{value: func(c *Convergence) *float64 { return c.P90 }}
	estimateTarget = convergenceColumn{heading: "target", digits: 4, value: func(c *Convergence) *float64 { return c.Target }}
	estimateRMSE   = convergenceColumn{heading: "RMS error", digits: 2, value: func(c *Convergence) *float64 { return c.RMSE }}
	estimateAbove  = convergenceColumn{heading: "above bound", text: func(c *Convergence) string {
		if c.AboveBound == nil {
			return "-"
		}
		return fmt.Sprintf("%.0f%%", 100**c.AboveBound)
	}}
)

// estimates describe the four series: in words under the table, and in the plot. Those
// with one title share their panels.
var estimates = map[string]struct {
	words                     string
	name, title, x, y, target string
	color                     chart.Color
}{
	compare.IndependentDraws: {
		"W to comonotone draws made apart; size is the number of draws",
		"independent", "Empirical distance", "draws", "W₂", "true W₂", chart.Blue,
	},
	compare.CoupledDraws: {
		"W to comonotone draws from the same jumps",
		"coupled", "Empirical distance", "draws", "W₂", "true W₂", chart.Vermilion,
	},
	compare.PooledJumps: {
		"the index from pooled jumps; size is mass × draws",
		"pooled jumps", "Index from pooled jumps", "mass × draws", "index", "index", chart.Green,
	},
	compare.FiniteLimit: {
		"√r·W between the r largest jumps, against W*; size is r",
		"r largest jumps", "Proposition 1", "r", "√r · W₂", "W*₂", chart.Purple,
	},
}

// Row implements results.Body.
func (c *Convergence) Row() []results.Cell {
	return cells(c, estimateSeries, estimateSize, estimateReplicates, estimateMean, estimateSpread,
		estimateTarget, estimateRMSE, estimateAbove)
}

// Summary implements results.Summarized.
func (c *Convergence) Summary(job []results.Record) string {
	var lines noteList
	for _, p := range bodies[*Convergence](job) {
		if p.Rate != nil {
			lines.add(p.Series, fmt.Sprintf("%s. The error falls like size^%.2f", estimates[p.Series].words, *p.Rate))
		} else if p.Size != nil {
			lines.add(p.Series, estimates[p.Series].words)
		}
		lines.add(p.Series, p.Note)
	}
	text := lines.String()
	if c.Bound != nil && *c.Bound > 0 {
		text += fmt.Sprintf("The bounds on the true W are %s and %s.\n", digits(c.Lower, 4), digits(c.Bound, 4))
	}
	return text + "Spread is the standard deviation of the replicates, not a confidence interval."
}

// Figure draws each estimate against its size and, below it, its error.
func (c *Convergence) Figure(job []results.Record) chart.Figure {
	var above, below []chart.Panel
	points := estimateSize.present(bodies[*Convergence](job))
	for _, g := range rows.GroupBy(points, func(p *Convergence) string { return estimates[p.Series].title }) {
		above, below = append(above, estimatePanel(g.Members)), append(below, errorPanel(g.Members))
	}
	figure := chart.Figure{Title: "Convergence for " + c.Model, Panels: slices.Concat(above, below), Columns: max(2, len(above))}
	if len(above) == 0 {
		figure.Panels = []chart.Panel{{Title: "Nothing was simulated"}}
	}
	return figure
}

// estimatePanel draws the series that have one target, with that target and its bounds.
func estimatePanel(points []*Convergence) chart.Panel {
	first, shared := points[0], estimates[points[0].Series]
	panel := chart.Panel{Title: shared.title, X: chart.Axis{Label: shared.x, Log: true}, Y: chart.Axis{Label: shared.y}}
	for _, series := range rows.GroupBy(points, estimateSeries.text) {
		name, color := estimates[series.Name].name, estimates[series.Name].color
		if series.Members[0].P10 != nil {
			name += ": mean, middle 80%"
			panel.Series = append(panel.Series, chart.Series{
				Kind: chart.Band, Name: name, Color: color,
				X: estimateSize.of(series.Members), Low: estimateP10.of(series.Members), High: estimateP90.of(series.Members),
			})
		}
		panel.Series = append(panel.Series, estimateMean.named(name).against(estimateSize, series.Members, chart.LinePoints, color))
	}
	rule := func(name string, color chart.Color, at ...float64) {
		panel.Series = append(panel.Series, chart.Series{Kind: chart.HRule, Name: name, Color: color, Y: at})
	}
	if first.Bound != nil && *first.Bound > 0 {
		rule("lower and upper bound", chart.Grey, results.Optional(first.Lower), *first.Bound)
	}
	if first.Target != nil {
		rule(shared.target, chart.Black, *first.Target)
	}
	return panel
}

// errorPanel draws the errors of the same series, on logarithmic axes.
func errorPanel(points []*Convergence) chart.Panel {
	shared := estimates[points[0].Series]
	y := chart.Axis{Label: estimateRMSE.name() + " of " + shared.y, Log: true}
	panel := chart.Panel{X: chart.Axis{Label: shared.x, Log: true}, Y: y}
	for _, series := range rows.GroupBy(points, estimateSeries.text) {
		name, color := estimates[series.Name].name, estimates[series.Name].color
		if rate := series.Members[0].Rate; rate != nil {
			name += strings.Replace(fmt.Sprintf(": slope %.2f", *rate), "-", "−", 1)
		}
		panel.Series = append(panel.Series, estimateRMSE.named(name).against(estimateSize, series.Members, chart.LinePoints, color))
	}
	return panel
}
