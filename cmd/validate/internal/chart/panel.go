package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A cell is a panel that has been measured, as a gonum plot. The plot draws the axes, the
// grid and the series, and then has the cell add its border, title and legend.
type cell struct {
	frame
	series []styled
	plot   *plot.Plot
	title  string
	legend legend
	// axes holds the area with its axes, and outer the title and the legend too.
	// Both are measured from origin, the area's bottom left corner on the page.
	axes, outer vg.Rectangle
	origin      vg.Point
}

// newCell measures p for an area of the given size.
func newCell(p Panel, series []styled, size vg.Point, ownLegend bool) *cell {
	var xs, ys [][]float64
	for _, s := range p.Series {
		x, y := s.extents()
		xs, ys = append(xs, x...), append(ys, y...)
	}
	c := &cell{frame: frame{newScale(p.X, xs, size.X, true), newScale(p.Y, ys, size.Y, false)}, series: series, plot: plot.New()}
	c.plot.Add(layer{gridPen, []plot.Plotter{&plotter.Grid{Vertical: gridPen, Horizontal: gridPen}}})
	byHeight := func(a, b styled) int { return heights[a.Kind] - heights[b.Kind] }
	for _, s := range slices.SortedStableFunc(slices.Values(series), byHeight) {
		for _, l := range c.layers(s) {
			c.plot.Add(l)
		}
	}
	c.plot.Add(c)
	c.plot.BackgroundColor = nil
	across := textStyle(smallSize, text.XCenter, text.YTop)
	if !c.x.labelsFit() {
		across = textStyle(smallSize, text.XRight, -0.3) // which centres capitals
		across.Rotation = math.Pi / 2
	}
	setAxis(&c.plot.X, c.x, across)
	setAxis(&c.plot.Y, c.y, textStyle(smallSize, text.XRight, text.YCenter))
	if note := c.hiddenNote(); note != "" {
		c.plot.X.Label.Text += "\n" + wrap(note, labelSize, size.X)
	}
	// The room that labels need at the ends of an axis depends a little on its length.
	c.axes = vg.Rectangle{Min: vg.Point{X: -1000, Y: -1000}, Max: size}
	for range 3 {
		inside := c.plot.DataCanvas(draw.Canvas{Rectangle: c.axes})
		c.axes = vg.Rectangle{Min: c.axes.Min.Sub(inside.Min), Max: c.axes.Max.Add(size).Sub(inside.Max)}
	}
	c.title = wrap(p.Title, titleSize, size.X)
	if ownLegend {
		c.legend = newLegend(entriesOf(series), size.X)
	}
	c.outer.Min = vg.Point{X: min(c.axes.Min.X, (size.X-c.legend.width())/2), Y: c.axes.Min.Y - c.legend.depth()}
	c.outer.Max.X = max(c.axes.Max.X, (size.X+c.legend.width())/2)
	c.outer.Max.Y = max(c.axes.Max.Y, size.Y+heightOf(c.title, titleSize))
	return c
}

// setAxis gives the plot an axis of positions, in points, with the scale's ticks.
func setAxis(axis *plot.Axis, s scale, labels text.Style) {
	axis.Min, axis.Max = 0, s.length.Points()
	axis.Padding, axis.LineStyle = -framePen.Width/2, framePen
	axis.Label.Text, axis.Label.Padding = wrap(s.Label, labelSize, s.length), 3
	axis.Label.TextStyle = textStyle(labelSize, text.XCenter, text.YBottom)
	var ticks plot.ConstantTicks
	for _, t := range s.ticks {
		t.Value = s.position(t.Value)
		if labels.Rotation != 0 && !t.IsMinor() {
			t.Label += "  " // or it would touch its tick
		}
		ticks = append(ticks, t)
	}
	axis.Tick.Marker, axis.Tick.Label, axis.Tick.LineStyle, axis.Tick.Length = ticks, labels, framePen, 3
}

// hiddenNote counts the points that have no place on the axes.
func (c *cell) hiddenNote() string {
	hidden, noun, why := 0, "points", "not finite"
	for _, s := range c.series {
		for i := range s.X {
			if !s.Kind.isRule() && !c.shows(s, i) {
				hidden++
			}
		}
	}
	if c.x.Log || c.y.Log {
		why = "≤ 0 or not finite"
	}
	switch hidden {
	case 0:
		return ""
	case 1:
		noun = "point"
	}
	return fmt.Sprintf("%d %s not shown (%s)", hidden, noun, why)
}

// heights say what is drawn below or above the data. The points of a quantile plot
// would bury its diagonal.
var heights = map[Kind]int{Band: -2, HRule: -1, VRule: -1, Diagonal: 1}

// Plot implements plot.Plotter.
func (c *cell) Plot(on draw.Canvas, _ *plot.Plot) {
	on.StrokeLines(framePen, []vg.Point{{X: on.Min.X, Y: on.Max.Y}, on.Max, {X: on.Max.X, Y: on.Min.Y}})
	on.FillText(textStyle(titleSize, text.XCenter, text.YBottom), vg.Point{X: on.Center().X, Y: on.Max.Y + 6}, c.title)
	c.legend.draw(on, vg.Point{X: on.Center().X, Y: on.Min.Y + c.axes.Min.Y})
}
