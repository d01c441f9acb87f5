package studies

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/sim"
)

// Truncation is a point of the truncation study: the error of one cut of the series.
type Truncation struct {
	Model string `json:"model"`
	compare.TruncationPoint
	// Flags make simulate cut its series in this way.
	Flags string  `json:"flags"`
	Level float64 `json:"level"`
}

// NewTruncation returns the record of a point. The level is that of the whole study.
func NewTruncation(model string, p compare.TruncationPoint, level float64) *Truncation {
	t := &Truncation{Model: model, TruncationPoint: p, Level: level}
	switch {
	case p.Threshold != nil:
		t.Flags = "--threshold " + results.Exact(*p.Threshold)
	case p.Jumps == nil:
		return t
	case p.Method == compare.Finite:
		t.Flags = "--sets " + brief(p.Jumps, 3)
		return t
	case p.Method == compare.Sticks:
		t.Flags = "--sticks " + brief(p.Jumps, 3)
	default:
		t.Flags = "--jumps " + brief(p.Jumps, 3)
	}
	// The remainder is always named: its default differs between totals and atoms.
	t.Flags += " --remainder " + p.Remainder
	return t
}

type truncationColumn = column[*Truncation]

var (
	cutMethod = truncationColumn{heading: "method", text: func(t *Truncation) string {
		if t.Tolerance != nil {
			return t.Method + "*"
		}
		return t.Method
	}}
	cutRemainder = truncationColumn{heading: "remainder", text: func(t *Truncation) string { return t.Remainder }}
	cutJumps     = gridColumn("jumps", 4, func(t *Truncation) *float64 { return t.Jumps })
	cutThreshold = gridColumn("threshold", 4, func(t *Truncation) *float64 { return t.Threshold })
	cutExact     = truncationColumn{
		heading: "exact", label: "formula", digits: 4, value: func(t *Truncation) *float64 { return t.Exact },
	}
	cutSimulated = truncationColumn{
		heading: "simulated", label: "simulated, with margin", digits: 4, value: func(t *Truncation) *float64 { return t.Simulated },
	}
	cutLow       = truncationColumn{heading: "low", digits: 4, value: func(t *Truncation) *float64 { return t.Low }}
	cutHigh      = truncationColumn{heading: "high", digits: 4, value: func(t *Truncation) *float64 { return t.High }}
	cutEmpirical = truncationColumn{
		heading: "empirical W", label: "empirical W₂", digits: 2, value: func(t *Truncation) *float64 { return t.Empirical },
	}
	cutVariation = truncationColumn{heading: "TV bound", digits: 3, value: func(t *Truncation) *float64 { return t.Notice }}
	cutTolerance = truncationColumn{heading: "tolerance", value: func(t *Truncation) *float64 { return t.Tolerance }}
	cutVerdict   = truncationColumn{heading: "verdict", text: func(t *Truncation) string {
		if t.Draws == 0 {
			return "-"
		}
		return string(t.Verdict)
	}}
)

func (t *Truncation) normalised() bool { return t.Observations > 0 }

// errorColumns returns the formula's error and what stands beside it: the empirical
// distance or, for normalised measures, the bound on the total variation.
func (t *Truncation) errorColumns() (exact, beside truncationColumn) {
	if !t.normalised() {
		return cutExact, cutEmpirical
	}
	exact, beside = cutExact, cutVariation
	exact.heading, beside.label = "share", fmt.Sprintf("TV bound for %d", t.Observations)
	return exact, beside
}

// Row implements results.Body.
func (t *Truncation) Row() []results.Cell {
	exact, beside := t.errorColumns()
	return cells(t, cutMethod, cutRemainder, cutJumps, cutThreshold, exact, cutSimulated, cutLow, cutHigh, beside, cutVerdict)
}

// Figure draws the error against the number of jumps, with a panel for each method and, for
// normalised measures, one that compares them.
func (t *Truncation) Figure(job []results.Record) chart.Figure {
	all := bodies[*Truncation](job)
	grid := rows.Where(all, func(p *Truncation) bool { return p.Tolerance == nil })
	tolerance := chart.Series{Kind: chart.HRule, Name: cutTolerance.name()}
	tolerance.Y = slices.Compact(cutTolerance.of(cutTolerance.present(all)))
	// Both panels cover all the errors, so that the methods can be compared by eye.
	exact, beside := t.errorColumns()
	y := chart.Axis{Label: "RMS error / " + t.Unit, Log: true, Include: slices.Concat(exact.of(grid), beside.of(grid))}
	if t.normalised() {
		y.Label = "share left out; total variation"
	}
	figure := chart.Figure{Title: "Truncation error of " + t.Model}
	for _, method := range rows.GroupBy(grid, cutMethod.text) {
		if method.Name == compare.Finite {
			continue // it leaves out no share
		}
		panel := chart.Panel{Title: methodTitles[method.Name], X: chart.Axis{Label: "N", Log: true}, Y: y}
		if method.Name == compare.AboveThreshold {
			panel.X.Label = "mean number of jumps"
		}
		for _, remainder := range rows.GroupBy(method.Members, cutRemainder.text) {
			panel.Series = append(panel.Series, t.series(remainder.Members)...)
		}
		panel.Series = nonEmpty(append(panel.Series, tolerance)...)
		figure.Panels = append(figure.Panels, panel)
	}
	if slices.ContainsFunc(all, func(p *Truncation) bool { return p.Method == compare.Finite }) {
		figure.Panels = append(figure.Panels, t.comparison(all, tolerance))
	}
	return figure
}

var (
	methodTitles = map[string]string{
		compare.LargestJumps: "The N largest jumps", compare.AboveThreshold: "The jumps above a threshold", compare.Sticks: "N sticks",
	}
	methodColors = map[string]chart.Color{
		compare.LargestJumps: chart.Blue, compare.AboveThreshold: chart.Green, compare.Sticks: chart.Vermilion, compare.Finite: chart.Purple,
	}
)

// comparison draws the bound on the total variation of every method, through the level that meets the tolerance.
func (t *Truncation) comparison(all []*Truncation, tolerance chart.Series) chart.Panel {
	_, bound := t.errorColumns()
	panel := chart.Panel{Title: "Every approximation", X: chart.Axis{Label: "atoms", Log: true}, Y: chart.Axis{Label: bound.name(), Log: true}}
	panel.Series = nonEmpty(append(t.bounds(all), tolerance)...)
	return panel
}

func (t *Truncation) bounds(all []*Truncation) (series []chart.Series) {
	all = rows.Where(all, func(p *Truncation) bool { return p.Jumps != nil && *p.Jumps <= sim.MaxWorkPerDraw })
	name := func(p *Truncation) string {
		return map[string]string{compare.MeanAdded: p.Method + ", mean", compare.Dropped: p.Method + ", drop", compare.NoRemainder: p.Method}[p.Remainder]
	}
	for _, way := range rows.GroupBy(all, name) {
		points, kind := way.Members, chart.Line
		slices.SortStableFunc(points, func(a, b *Truncation) int { return cmp.Compare(*a.Jumps, *b.Jumps) })
		if points[0].Remainder == compare.MeanAdded {
			kind = chart.Dashed
		}
		series = append(series, cutVariation.named(way.Name).against(cutJumps, points, kind, methodColors[points[0].Method]))
	}
	return series
}

// series draws the points of one method and one remainder.
func (t *Truncation) series(points []*Truncation) []chart.Series {
	dropped := points[0].Remainder == compare.Dropped
	name, color, paler := "mean added", chart.Blue, chart.Sky
	if dropped {
		name, color, paler = "dropped", chart.Vermilion, chart.Orange
	}
	curve := func(c truncationColumn, kind chart.Kind, color chart.Color) chart.Series {
		return c.named(name+": "+c.name()).against(cutJumps, points, kind, color)
	}
	exact, beside := t.errorColumns()
	series := []chart.Series{curve(beside, chart.Dashed, paler)}
	if t.normalised() {
		if dropped {
			return series // the share is the same under both remainders
		}
		name, color = exact.heading, chart.Green
	}
	bars, simulated := curve(cutSimulated, chart.YErrors, color), cutSimulated.present(points)
	bars.Low, bars.High = cutLow.of(simulated), cutHigh.of(simulated)
	return append(series, curve(exact, chart.Line, color), bars)
}
