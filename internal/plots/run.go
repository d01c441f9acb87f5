package plots

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/chart"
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
	if len(cases) > maxCases {
		cases = gravest(cases)
		figure.Title += " (a selection of the cases, failures first)"
	}
	var rows []checkRow
	for i, c := range cases {
		for _, check := range c.Checks {
			rows = append(rows, checkRow{check, float64(i)})
		}
	}
	names := column(cases, func(c Case) string { return c.Name })
	for _, kind := range groupBy(rows, func(r checkRow) string { return r.Name }) {
		figure.Panels = append(figure.Panels, checkPanel(kind.name, names, kind.members))
	}
	if len(figure.Panels) == 0 {
		figure.Panels = []chart.Panel{checkPanel("no checks were made", names, nil)}
	}
	return figure
}

func gravest(cases []Case) []Case {
	var failed, rest []Case
	for _, c := range cases {
		if slices.ContainsFunc(c.Checks, func(c compare.Check) bool { return c.Verdict == compare.Fail }) {
			failed = append(failed, c)
		} else {
			rest = append(rest, c)
		}
	}
	return append(evenly(failed, maxCases), evenly(rest, maxCases)...)[:maxCases]
}

type checkRow struct {
	compare.Check
	row float64
}

var (
	verdictColors = map[compare.Verdict]chart.Color{compare.Pass: chart.Blue, compare.Fail: chart.Vermilion, compare.Inconclusive: chart.Grey}
	sideWords     = map[compare.Side]string{compare.AtMost: " (at most the target)", compare.AtLeast: " (at least the target)"}
)

// checkPanel puts cases of any scale on one axis, in percent of each target
// unless a target is too near zero for that.
func checkPanel(name string, cases []string, rows []checkRow) chart.Panel {
	panel := chart.Panel{Title: name, X: chart.Axis{Label: "estimate − target, in % of the target"}, Y: chart.Axis{Categories: cases}}
	unit := func(r checkRow) float64 { return math.Abs(r.Target) / 100 }
	if slices.ContainsFunc(rows, func(r checkRow) bool { return !(10*math.Abs(r.Target) > r.Margin+math.Abs(r.Estimate)) }) {
		panel.X.Label, unit = "estimate − target", func(checkRow) float64 { return 1 }
	}
	if len(rows) > 0 {
		panel.Title += sideWords[rows[0].Side]
	}
	gap := func(margins float64) func(checkRow) float64 {
		return func(r checkRow) float64 { return (r.Estimate - r.Target + margins*r.Margin) / unit(r) }
	}
	panel.Series = []chart.Series{{Kind: chart.VRule, Name: "target", Color: chart.Black, X: []float64{0}}}
	for _, g := range groupBy(rows, func(r checkRow) string { return string(r.Verdict) }) {
		panel.Series = append(panel.Series, chart.Series{
			Kind: chart.XErrors, Name: g.name, Color: verdictColors[compare.Verdict(g.name)],
			X: column(g.members, gap(0)), Low: column(g.members, gap(-1)), High: column(g.members, gap(1)),
			Y: column(g.members, func(r checkRow) float64 { return r.row }),
		})
	}
	return panel
}
