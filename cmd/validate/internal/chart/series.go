package chart

import (
	"math"
	"slices"
)

// area is the rectangle of a panel in which data are drawn.
type area struct {
	corner, size point // the corner is the top left one
	x, y         scale
}

func (a area) at(x, y float64) point { return a.atShares(a.x.share(x), a.y.share(y)) }

func (a area) atShares(u, v float64) point {
	return point{a.corner.x + u*a.size.x, a.corner.y + (1-v)*a.size.y}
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

// shows reports whether point i of s has a place in the area.
func (a area) shows(s Series, i int) bool {
	if s.Kind == Band {
		return a.x.holds(s.X[i]) && !math.IsNaN(s.Low[i]) && !math.IsNaN(s.High[i])
	}
	return a.x.holds(s.X[i]) && a.y.holds(s.Y[i])
}

// hidden counts the points of s that have no place in the area.
func (a area) hidden(s Series) int {
	if s.Kind.isRule() {
		return 0
	}
	n := 0
	for i := range s.X {
		if !a.shows(s, i) {
			n++
		}
	}
	return n
}

// stretches returns the unbroken runs of the points (s.X[i], y[i]).
func (a area) stretches(s Series, y []float64) [][]point {
	var all [][]point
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

func (a area) draw(on surface, s styled) {
	switch s.Kind {
	case Line, Dashed, LinePoints:
		a.drawLine(on, s)
	case Points:
		drawMarkers(on, s.style, slices.Concat(a.stretches(s.Series, s.Y)...))
	case XErrors, YErrors:
		a.drawErrors(on, s)
	case Band:
		a.drawBand(on, s)
	case Stems:
		a.drawStems(on, s)
	default:
		on.stroke(s.pen(), a.rules(s.Series)...)
	}
}

func (a area) drawLine(on surface, s styled) {
	var lines [][]point
	var marked []point
	for _, line := range a.stretches(s.Series, s.Y) {
		if s.Kind == LinePoints || len(line) == 1 { // a line of one point would not show
			marked = append(marked, line...)
		}
		if len(line) > 1 {
			lines = append(lines, thinLine(line))
		}
	}
	on.stroke(s.pen(), lines...)
	drawMarkers(on, s.style, marked)
}

const markerRadius = 2.3

func drawMarkers(on surface, look style, points []point) {
	radius := markerRadius
	if len(points) > 500 {
		radius = 1.1
	} else if len(points) > 50 {
		radius = 1.6
	}
	var outlines [][]point
	for _, p := range thinScatter(points) {
		outlines = append(outlines, look.marker(p, radius))
	}
	on.fill(palette[look.color], outlines...)
}

func (a area) drawErrors(on surface, s styled) {
	var bars [][]point
	var centres []point
	for i := range s.X {
		if !a.shows(s.Series, i) {
			continue
		}
		centre := a.at(s.X[i], s.Y[i])
		centres = append(centres, centre)
		for _, v := range []float64{s.Low[i], s.High[i]} {
			if math.IsNaN(v) {
				continue
			}
			end, reach, held := a.at(s.X[i], v), point{2, 0}, a.y.holds(v)
			if s.Kind == XErrors {
				end, reach, held = a.at(v, s.Y[i]), point{0, 2}, a.x.holds(v)
			}
			if bars = append(bars, []point{centre, end}); held { // no cap where the bar goes on
				bars = append(bars, across(end, reach))
			}
		}
	}
	on.stroke(s.pen(), bars...)
	drawMarkers(on, s.style, centres)
}

// across returns the segment that reaches equally far to both sides of p.
func across(p, reach point) []point {
	return []point{{p.x - reach.x, p.y - reach.y}, {p.x + reach.x, p.y + reach.y}}
}

func (a area) drawBand(on surface, s styled) {
	outlines := a.stretches(s.Series, s.Low)
	for i, top := range a.stretches(s.Series, s.High) {
		slices.Reverse(top)
		outlines[i] = append(thinLine(outlines[i]), thinLine(top)...)
		if len(top) == 1 { // a band at one point has no area
			on.stroke(pen{color: s.shade(), width: 4}, outlines[i])
		}
	}
	on.fill(s.shade(), outlines...)
}

func (a area) drawStems(on surface, s styled) {
	foot := a.atShares(0, a.y.share(0)).y
	tips := thinStems(slices.Concat(a.stretches(s.Series, s.Y)...), foot)
	var stems [][]point
	for _, tip := range tips {
		stems = append(stems, []point{{tip.x, foot}, tip})
	}
	on.stroke(s.pen(), stems...)
	drawMarkers(on, s.style, tips)
}

// rules returns the reference lines of s.
func (a area) rules(s Series) [][]point {
	var lines [][]point
	for _, y := range s.Y {
		if a.y.holds(y) {
			lines = append(lines, a.horizontal(y))
		}
	}
	for _, x := range s.X {
		if a.x.holds(x) {
			lines = append(lines, a.vertical(x))
		}
	}
	lo, hi := max(a.x.value(0), a.y.value(0)), min(a.x.value(1), a.y.value(1))
	if s.Kind != Diagonal || lo >= hi {
		return lines
	}
	if a.x.Log == a.y.Log {
		return [][]point{{a.at(lo, lo), a.at(hi, hi)}}
	}
	curve := make([]point, 101)
	for i := range curve {
		t := float64(i) / 100
		v := a.x.value((1-t)*a.x.share(lo) + t*a.x.share(hi))
		curve[i] = a.at(v, v)
	}
	return [][]point{curve}
}

func (a area) horizontal(y float64) []point {
	return []point{a.atShares(0, a.y.share(y)), a.atShares(1, a.y.share(y))}
}

func (a area) vertical(x float64) []point {
	return []point{a.atShares(a.x.share(x), 0), a.atShares(a.x.share(x), 1)}
}
