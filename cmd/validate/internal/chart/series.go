package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// A frame is the two scales of a panel. It turns each series into gonum's plotters,
// whose coordinates are printer's points from the bottom left corner of the panel.
type frame struct{ x, y scale }

const (
	capWidth      = 4 // of an error bar
	loneBandWidth = 4 // of a band at one point, which has no area
)

// layers returns what draws a series, from the bottom up.
func (f frame) layers(s styled) []layer {
	switch s.Kind {
	case Line, Dashed, LinePoints:
		runs := f.runs(s, s.Y)
		var marked plotter.XYs
		for _, run := range runs {
			if s.Kind == LinePoints || len(run) == 1 { // a line of one point would not show
				marked = append(marked, run...)
			}
		}
		return []layer{lines(s.pen(), runs...), markers(s.style, marked)}
	case Points:
		return []layer{markers(s.style, f.points(s))}
	case XErrors, YErrors:
		return []layer{f.errorBars(s), markers(s.style, f.points(s))}
	case Stems:
		tips := f.points(s)
		var stems []plotter.XYs
		for _, tip := range thinScatter(tips) {
			stems = append(stems, plotter.XYs{{X: tip.X, Y: f.y.position(0)}, tip})
		}
		return []layer{lines(s.pen(), stems...), markers(s.style, tips)}
	case Band:
		return []layer{f.band(s)}
	case Diagonal:
		// It is straight if both axes are logarithmic, or neither.
		xLow, xHigh := f.x.ends()
		yLow, yHigh := f.y.ends()
		low, high := max(xLow, yLow), min(xHigh, yHigh)
		if !(low < high) {
			return nil
		}
		return []layer{lines(s.pen(), plotter.XYs{f.at(low, low), f.at(high, high)})}
	}
	return []layer{lines(s.pen(), f.rules(s.X, s.Y)...)}
}

func (f frame) at(x, y float64) plotter.XY { return plotter.XY{X: f.x.position(x), Y: f.y.position(y)} }

// shows reports whether point i of s has a place on the axes.
func (f frame) shows(s styled, i int) bool {
	if s.Kind == Band {
		return f.x.holds(s.X[i]) && !math.IsNaN(s.Low[i]) && !math.IsNaN(s.High[i])
	}
	return f.x.holds(s.X[i]) && f.y.holds(s.Y[i])
}

// runs returns the unbroken runs of the points (s.X[i], y[i]) that are shown.
func (f frame) runs(s styled, y []float64) []plotter.XYs {
	var all []plotter.XYs
	for i, x := range s.X {
		if !f.shows(s, i) {
			continue
		}
		if i == 0 || !f.shows(s, i-1) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], f.at(x, y[i]))
	}
	return all
}

func (f frame) points(s styled) plotter.XYs { return slices.Concat(f.runs(s, s.Y)...) }

func lines(pen draw.LineStyle, runs ...plotter.XYs) layer {
	l := layer{pen: pen}
	for _, run := range runs {
		l.plotters = append(l.plotters, &plotter.Line{XYs: thinLine(run), LineStyle: pen})
	}
	return l
}

func markers(look style, points plotter.XYs) layer {
	scatter := &plotter.Scatter{XYs: thinScatter(points), GlyphStyle: look.marker(len(points))}
	return layer{look.thinPen(), []plot.Plotter{scatter}}
}

// errorBars anchors each bar at its lower end, since gonum takes errors to be positive
// and an estimate can lie outside its interval.
func (f frame) errorBars(s styled) layer {
	var starts plotter.XYs
	var lengths plotter.Errors
	for i := range s.X {
		if !f.shows(s, i) {
			continue
		}
		start := f.at(s.X[i], s.Y[i])
		along, from := f.y, &start.Y
		if s.Kind == XErrors {
			along, from = f.x, &start.X
		}
		low, high := barEnd(along, s.Low[i], *from), barEnd(along, s.High[i], *from)
		*from = min(low, high)
		starts = append(starts, start)
		lengths = append(lengths, plotter.Errors{{High: math.Abs(high - low)}}...)
	}
	pen := s.pen()
	if s.Kind == XErrors {
		bars := &plotter.XErrorBars{XYs: starts, XErrors: plotter.XErrors(lengths), LineStyle: pen, CapWidth: capWidth}
		return layer{pen, []plot.Plotter{bars}}
	}
	bars := &plotter.YErrorBars{XYs: starts, YErrors: plotter.YErrors(lengths), LineStyle: pen, CapWidth: capWidth}
	return layer{pen, []plot.Plotter{bars}}
}

// barEnd returns the position of one end of an error bar. An unknown end is at the
// marker. One that the axis cannot hold is outside the panel, so it gets no cap.
func barEnd(along scale, value, marker float64) float64 {
	switch {
	case math.IsNaN(value):
		return marker
	case along.holds(value):
		return along.position(value)
	}
	return along.position(value) + math.Copysign(capWidth, along.position(value)-marker)
}

func (f frame) band(s styled) layer {
	l := layer{pen: draw.LineStyle{Color: s.shade(), Width: loneBandWidth}}
	bottoms := f.runs(s, s.Low)
	for i, top := range f.runs(s, s.High) {
		slices.Reverse(top)
		outline := append(thinLine(bottoms[i]), thinLine(top)...)
		if len(top) == 1 {
			l.plotters = append(l.plotters, &plotter.Line{XYs: outline, LineStyle: l.pen})
		} else {
			l.plotters = append(l.plotters, &plotter.Polygon{XYs: []plotter.XYs{outline}, Color: s.shade()})
		}
	}
	return l
}

// rules returns a line up the panel at each x, and one across it at each y.
func (f frame) rules(xs, ys []float64) (rules []plotter.XYs) {
	for _, x := range xs {
		if f.x.holds(x) {
			rules = append(rules, plotter.XYs{{X: f.x.position(x)}, {X: f.x.position(x), Y: f.y.length.Points()}})
		}
	}
	for _, y := range ys {
		if f.y.holds(y) {
			rules = append(rules, plotter.XYs{{Y: f.y.position(y)}, {X: f.x.length.Points(), Y: f.y.position(y)}})
		}
	}
	return rules
}
