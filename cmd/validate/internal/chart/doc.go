// Package chart draws figures for a paper from a plain description, as SVG, PNG
// or PDF, with gonum/plot.
//
// A [Figure] is a grid of panels, and a [Panel] is two axes and some [Series]:
//
//	fig := chart.Figure{Panels: []chart.Panel{{
//		X: chart.Axis{Label: "jumps", Log: true},
//		Y: chart.Axis{Label: "W₂²", Log: true},
//		Series: []chart.Series{
//			{Kind: chart.Line, Name: "exact", X: n, Y: exact},
//			{Kind: chart.YErrors, Name: "simulated", X: n, Y: mean, Low: lo, High: hi},
//		},
//	}}}
//	format, err := chart.FormatOf(path) // before the long work
//	...
//	err = fig.Write(w, format)
//
// Sizes, ranges, ticks and colours are chosen here. Axes cover all the data, and
// legends stand below the panels. A point that an axis cannot hold (NaN, an
// infinity, or on a log axis a value that is not positive) breaks its line and
// is counted in a note under the panel; an error bar or band that leaves the
// axis runs to its edge. Large series are thinned to what can be seen.
//
// Text has no markup. Write Greek letters, subscripts and superscripts in
// Unicode: σ, W₂², Wₚᵖ, 10⁻³. The same figure always gives the same bytes. An
// SVG has no prolog, script, id or link, so it can be pasted into an HTML page.
package chart
