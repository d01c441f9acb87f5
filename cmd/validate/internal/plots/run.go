package plots

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/compare"
)

// A Case is a validated model or sample.
type Case struct {
	Name   string
	Checks []compare.Check
}

// maxCases is the most cases that fit a page or two.
const maxCases = 120

// Run draws each check's estimate and margin against its target: a panel for
// each kind of check and a row for each case.
func Run(cases []Case) chart.Figure {
	figure := chart.Figure{Title: "Estimates and their margins against the targets"}
	if len(cases) == 1 && len(cases[0].Checks) > 0 {
		return chart.Figure{Title: cases[0].Name, Panels: rows.Map(cases[0].Checks, loneCheckPanel)}
	}
	if len(cases) > maxCases {
		cases = failuresFirst(cases)
		figure.Title += " (a selection of the cases, failures first)"
	}
	var checks []checkRow
	for i, c := range cases {
		for _, check := range c.Checks {
			checks = append(checks, checkRow{check, float64(i)})
		}
	}
	names := rows.Map(cases, func(c Case) string { return c.Name })
	for _, kind := range rows.GroupBy(checks, func(r checkRow) string { return r.Name }) {
		figure.Panels = append(figure.Panels, checkPanel(kind.Name, names, kind.Members))
	}
	if len(figure.Panels) == 0 {
		figure.Panels = []chart.Panel{checkPanel("no checks were made", names, nil)}
	}
	return figure
}

// failuresFirst picks maxCases of the cases.
func failuresFirst(cases []Case) []Case {
	var failed, rest []Case
	for _, c := range cases {
		if slices.ContainsFunc(c.Checks, func(c compare.Check) bool { return c.Verdict == compare.Fail }) {
			failed = append(failed, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(rows.Evenly(failed, maxCases), rows.Evenly(rest, maxCases)...)[:maxCases]
}

// A checkRow is a check, and the place of its case on the vertical axis.
type checkRow struct {
	compare.Check
	row float64
}

var (
	verdictColors = map[compare.Verdict]chart.Color{
		compare.Pass: chart.Blue, compare.Fail: chart.Vermilion, compare.Inconclusive: chart.Grey,
	}
	sideWords = map[compare.Side]string{compare.AtMost: " (at most the target)", compare.AtLeast: " (at least the target)"}
)

// loneCheckPanel shows one check on its own scale.
func loneCheckPanel(c compare.Check) chart.Panel {
	estimate := chart.Series{
		Kind: chart.XErrors, Name: string(c.Verdict), Color: verdictColors[c.Verdict],
		X: []float64{c.Estimate}, Y: []float64{0}, Low: []float64{c.Estimate - c.Margin}, High: []float64{c.Estimate + c.Margin},
	}
	return chart.Panel{
		Title: c.Name + sideWords[c.Side],
		X:     chart.Axis{Label: "estimate ± margin"}, Y: chart.Axis{Categories: []string{""}},
		Series: []chart.Series{{Kind: chart.VRule, Name: "target", Color: chart.Black, X: []float64{c.Target}}, estimate},
	}
}

// checkPanel sets one kind of check for all cases. Costs and distances come in
// any size, so they are shown in percent. Targets that never pass 1, such as the
// index, need no scaling, and a target of 0 allows none.
func checkPanel(name string, cases []string, checks []checkRow) chart.Panel {
	panel := chart.Panel{Title: name, X: chart.Axis{Label: "estimate − target"}, Y: chart.Axis{Categories: cases}}
	unit := func(checkRow) float64 { return 1 }
	scaled := slices.DeleteFunc(slices.Clone(checks), func(r checkRow) bool { return r.Target == 0 && r.Verdict == compare.Pass })
	anyLarge := slices.ContainsFunc(scaled, func(r checkRow) bool { return math.Abs(r.Target) > 1 })
	anyZero := slices.ContainsFunc(scaled, func(r checkRow) bool { return r.Target == 0 })
	if anyLarge && !anyZero {
		panel.X.Label += ", in % of the target"
		if len(scaled) < len(checks) {
			panel.X.Label += " (passes with a target of 0 are left out)"
		}
		checks, unit = scaled, func(r checkRow) float64 { return math.Abs(r.Target) / 100 }
	}
	if len(checks) > 0 {
		panel.Title += sideWords[checks[0].Side]
	}
	gap := func(margins float64) func(checkRow) float64 {
		return func(r checkRow) float64 { return (r.Estimate - r.Target + margins*r.Margin) / unit(r) }
	}
	panel.Series = []chart.Series{{Kind: chart.VRule, Name: "target", Color: chart.Black, X: []float64{0}}}
	for _, g := range rows.GroupBy(checks, func(r checkRow) string { return string(r.Verdict) }) {
		panel.Series = append(panel.Series, chart.Series{
			Kind: chart.XErrors, Name: g.Name, Color: verdictColors[compare.Verdict(g.Name)],
			X: rows.Map(g.Members, gap(0)), Low: rows.Map(g.Members, gap(-1)), High: rows.Map(g.Members, gap(1)),
			Y: rows.Map(g.Members, func(r checkRow) float64 { return r.row }),
		})
	}
	return panel
}
