package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// frame is the scales and the series of a panel.
type frame struct {
	x, y   scale
	series []styled
}

// area is a frame at its place on a canvas.
type area struct {
	draw.Canvas
	frame
}

func (a area) at(x, y float64) vg.Point { return vg.Point{X: a.X(a.x.share(x)), Y: a.Y(a.y.share(y))} }

// pathOf joins lines in one path, which keeps an SVG short.
func pathOf(lines [][]vg.Point) (path vg.Path) {
	for _, line := range lines {
		path.Move(line[0])
		for _, p := range line[1:] {
			path.Line(p)
		}
	}
	return path
}

func (a area) stroke(pen draw.LineStyle, lines ...[]vg.Point) {
	if len(lines) > 0 {
		a.SetLineStyle(pen)
		a.Stroke(pathOf(lines))
	}
}

func (a area) fill(c color.Color, polygons ...[]vg.Point) {
	if len(polygons) > 0 {
		a.SetColor(c)
		a.Fill(pathOf(polygons))
	}
}

// extents returns the values of s that each axis must cover.
func (s Series) extents() (x, y [][]float64) {
	x, y = [][]float64{s.X}, [][]float64{s.Y}
	switch s.Kind {
	case XErrors:
		x = append(x, s.Low, s.High)
	case YErrors, Band:
		y = append(y, s.Low, s.High)
	case Stems:
		y = append(y, []float64{0})
	}
	return x, y
}

// shows reports whether point i of s has a place on the axes.
func (f frame) shows(s styled, i int) bool {
	if s.Kind == Band {
		return f.x.holds(s.X[i]) && !math.IsNaN(s.Low[i]) && !math.IsNaN(s.High[i])
	}
	return f.x.holds(s.X[i]) && f.y.holds(s.Y[i])
}

// stretches returns the unbroken runs of the points (s.X[i], y[i]).
func (a area) stretches(s styled, y []float64) [][]vg.Point {
	var all [][]vg.Point
	open := false
	for i, x := range s.X {
		if !a.shows(s, i) {
			open = false
			continue
		}
		if !open {
			all, open = append(all, nil), true
		}
		all[len(all)-1] = append(all[len(all)-1], a.at(x, y[i]))
	}
	return all
}

func (a area) draw(s styled) {
	switch s.Kind {
	case Line, Dashed, LinePoints:
		for _, line := range a.stretches(s, s.Y) {
			a.stroke(s.pen(), thinLine(line))
			if s.Kind == LinePoints || len(line) == 1 { // a line of one point would not show
				a.mark(s.style, line)
			}
		}
	case Points, XErrors, YErrors, Stems:
		centres := slices.Concat(a.stretches(s, s.Y)...)
		a.stroke(s.pen(), a.bars(s, centres)...)
		a.mark(s.style, centres)
	case Band:
		a.drawBand(s)
	case Diagonal:
		// It is straight if both axes are logarithmic, or neither.
		if lo, hi := max(a.x.value(0), a.y.value(0)), min(a.x.value(1), a.y.value(1)); lo < hi {
			a.stroke(s.pen(), []vg.Point{a.at(lo, lo), a.at(hi, hi)})
		}
	default:
		a.stroke(s.pen(), a.rules(s.X, s.Y)...)
	}
}

func (a area) mark(look style, points []vg.Point) {
	radius := 2.3
	if len(points) > 500 {
		radius = 1.1
	} else if len(points) > 50 {
		radius = 1.6
	}
	var outlines [][]vg.Point
	for _, p := range thinScatter(points) {
		outlines = append(outlines, look.marker(p, radius))
	}
	a.fill(palette[look.color], outlines...)
}

// bars returns the stems or the error bars of s, whose markers are at the centres.
func (a area) bars(s styled, centres []vg.Point) (bars [][]vg.Point) {
	if s.Kind == Stems {
		for _, tip := range thinScatter(centres) {
			bars = append(bars, []vg.Point{{X: tip.X, Y: a.Y(a.y.share(0))}, tip})
		}
	}
	for i := range s.Low {
		for _, v := range []float64{s.Low[i], s.High[i]} {
			if math.IsNaN(v) || !a.shows(s, i) {
				continue
			}
			end, reach, held := a.at(s.X[i], v), vg.Point{X: 2}, a.y.holds(v)
			if s.Kind == XErrors {
				end, reach, held = a.at(v, s.Y[i]), vg.Point{Y: 2}, a.x.holds(v)
			}
			if bars = append(bars, []vg.Point{a.at(s.X[i], s.Y[i]), end}); held { // no cap where the bar goes on
				bars = append(bars, []vg.Point{end.Sub(reach), end.Add(reach)})
			}
		}
	}
	return bars
}

func (a area) drawBand(s styled) {
	outlines := a.stretches(s, s.Low)
	for i, top := range a.stretches(s, s.High) {
		slices.Reverse(top)
		outlines[i] = append(thinLine(outlines[i]), thinLine(top)...)
		if len(top) == 1 { // a band at one point has no area
			a.stroke(draw.LineStyle{Color: s.shade(), Width: 4}, outlines[i])
		}
	}
	a.fill(s.shade(), outlines...)
}

// rules returns a line up the area at each x, and one across it at each y.
func (a area) rules(xs, ys []float64) (lines [][]vg.Point) {
	for _, x := range xs {
		if at := a.X(a.x.share(x)); a.x.holds(x) {
			lines = append(lines, []vg.Point{{X: at, Y: a.Min.Y}, {X: at, Y: a.Max.Y}})
		}
	}
	for _, y := range ys {
		if at := a.Y(a.y.share(y)); a.y.holds(y) {
			lines = append(lines, []vg.Point{{X: a.Min.X, Y: at}, {X: a.Max.X, Y: at}})
		}
	}
	return lines
}
