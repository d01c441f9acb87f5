package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A layer is some of gonum's plotters, drawn with one pen. They would paint each marker
// and bar apart, with its style. Joined in one path, an SVG of them is much shorter.
type layer struct {
	pen      draw.LineStyle
	plotters []plot.Plotter
}

// Plot implements plot.Plotter.
func (l layer) Plot(on draw.Canvas, axes *plot.Plot) {
	var paths pathCollector
	for _, p := range l.plotters {
		p.Plot(draw.Canvas{Canvas: &paths, Rectangle: on.Rectangle}, axes)
	}
	if len(paths.stroked) > 0 {
		on.SetLineStyle(l.pen)
		on.Stroke(paths.stroked)
	}
	if len(paths.filled) > 0 {
		on.SetColor(l.pen.Color)
		on.Fill(paths.filled)
	}
}

// A pathCollector is a canvas that keeps the paths drawn on it, and ignores their style.
type pathCollector struct {
	vg.Canvas       // nil: these plotters draw no text, and transform nothing
	stroked, filled vg.Path
	width           vg.Length
}

// Stroke leaves out a line of no width, such as the outline of a band.
func (c *pathCollector) Stroke(path vg.Path) {
	if c.width > 0 {
		c.stroked = append(c.stroked, path...)
	}
}

func (c *pathCollector) Fill(path vg.Path)                  { c.filled = append(c.filled, path...) }
func (c *pathCollector) SetLineWidth(width vg.Length)       { c.width = width }
func (c *pathCollector) SetColor(color.Color)               {}
func (c *pathCollector) SetLineDash([]vg.Length, vg.Length) {}
