package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	pageMargin    = 6
	panelGap      = 12
	categoryPitch = 12
)

// A page is a figure that has been measured: its title, panels and legend have their places.
type page struct {
	size   vg.Point
	title  string
	cells  []*cell
	legend legend // for all the panels, if they would have the same
}

// gridOf returns the number of panels in a row, and the size of their areas.
// One panel fits a journal's text width, and so do two side by side.
func gridOf(f Figure) (columns int, size vg.Point) {
	switch n := len(f.Panels); {
	case f.Columns > 0:
		columns = min(f.Columns, n)
	case n == 4:
		columns = 2
	default:
		columns = min(3, n)
	}
	usual := [...]vg.Point{{X: 300, Y: 200}, {X: 200, Y: 160}, {X: 150, Y: 135}}[min(columns, 3)-1]
	for _, p := range f.Panels {
		height := usual.Y
		if rows := categoryPitch * vg.Length(len(p.Y.Categories)); rows > 0 {
			height = max(rows, min(2*rows, usual.Y), 48)
		}
		size = vg.Point{X: max(size.X, usual.X, categoryPitch*vg.Length(len(p.X.Categories))), Y: max(size.Y, height)}
	}
	return columns, size
}

func arrange(f Figure) (p page) {
	columns, size := gridOf(f)
	series := assignStyles(f.Panels)
	// One legend serves all panels if one panel has all its entries.
	all := entriesOf(slices.Concat(series...))
	shared := slices.ContainsFunc(series, func(s []styled) bool { return len(entriesOf(s)) == len(all) })
	for i, panel := range f.Panels {
		if i%columns > 0 && slices.Equal(panel.Y.Categories, f.Panels[i-1].Y.Categories) {
			panel.Y.Categories = make([]string, len(panel.Y.Categories))
		}
		p.cells = append(p.cells, newCell(panel, series[i], size, !shared))
	}

	// Areas line up in columns and rows, whatever their labels need. (plot.Align
	// fails where the labels are wider than the areas.)
	p.size.X = pageMargin
	for column := range columns {
		var left, right vg.Length
		for i := column; i < len(p.cells); i += columns {
			left, right = max(left, -p.cells[i].outer.Min.X), max(right, p.cells[i].outer.Max.X)
		}
		for i := column; i < len(p.cells); i += columns {
			p.cells[i].origin.X = p.size.X + left
		}
		p.size.X += left + right + panelGap
	}
	if shared {
		p.legend = newLegend(all, p.size.X-panelGap-pageMargin)
	}
	p.size = vg.Point{X: max(p.size.X-panelGap, pageMargin+p.legend.width()) + pageMargin, Y: pageMargin + p.legend.depth()}
	for _, row := range slices.Backward(slices.Collect(slices.Chunk(p.cells, columns))) {
		var below, above vg.Length
		for _, c := range row {
			below, above = max(below, -c.outer.Min.Y), max(above, c.outer.Max.Y)
		}
		for _, c := range row {
			c.origin.Y = p.size.Y + below
		}
		p.size.Y += below + above + panelGap
	}
	p.title = wrap(f.Title, headingSize, p.size.X-2*pageMargin)
	p.size.Y += heightOf(p.title, headingSize) - panelGap + pageMargin
	p.size = vg.Point{X: vg.Length(math.Ceil(p.size.X.Points())), Y: vg.Length(math.Ceil(p.size.Y.Points()))}
	return p
}

func (p page) draw(on vg.Canvas) {
	c := draw.NewCanvas(on, p.size.X, p.size.Y)
	c.SetColor(color.White)
	c.Fill(c.Path())
	c.FillText(textStyle(headingSize, text.XCenter, text.YTop), vg.Point{X: p.size.X / 2, Y: p.size.Y - pageMargin}, p.title)
	for _, cell := range p.cells {
		cell.plot.Draw(draw.Canvas{Canvas: on, Rectangle: cell.axes.Add(cell.origin)})
	}
	underAreas := (p.cells[0].origin.X + p.size.X - pageMargin) / 2
	p.legend.draw(c, vg.Point{X: min(underAreas, p.size.X-pageMargin-p.legend.width()/2), Y: pageMargin + p.legend.depth()})
}
