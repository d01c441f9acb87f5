package chart

import (
	"fmt"
	"slices"
)

const (
	tickLength    = 3
	labelGap      = 5.5 // from the frame to the tick labels
	categoryPitch = 12
)

// frame is a panel that has been measured.
type frame struct {
	area
	series                      []styled
	title, xLabel, yLabel, note paragraph
	legend                      legend
	upwardTicks                 bool // the x labels are too wide to stand side by side
}

// newFrame measures p for an area of about the given size.
func newFrame(p Panel, series []styled, size point) *frame {
	if n := float64(len(p.Y.Categories)); n > 0 {
		size.y = max(n*categoryPitch, min(2*n*categoryPitch, size.y), 48)
	}
	size.x = max(size.x, float64(len(p.X.Categories))*categoryPitch)
	var xs, ys [][]float64
	for _, s := range p.Series {
		x, y := s.extents()
		xs, ys = append(xs, x...), append(ys, y...)
	}
	f := &frame{
		area:   area{size: size, x: newScale(p.X, xs, size.x, true), y: newScale(p.Y, ys, size.y, false)},
		series: series,
		title:  wrap(p.Title, titleSize, size.x),
		xLabel: wrap(p.X.Label, labelSize, size.x),
		yLabel: wrap(p.Y.Label, labelSize, size.y),
		legend: newLegend(entriesOf(series), size.x),
	}
	f.upwardTicks = !f.x.labelsFit(size.x)
	hidden := 0
	for _, s := range p.Series {
		hidden += f.hidden(s)
	}
	if hidden > 0 {
		noun, why := "points", "not finite"
		if hidden == 1 {
			noun = "point"
		}
		if p.X.Log || p.Y.Log {
			why = "≤ 0 or not finite"
		}
		f.note = wrap(fmt.Sprintf("%d %s not shown (%s)", hidden, noun, why), smallSize, size.x)
	}
	return f
}

// The room that a frame needs on each side of its area.

func (f *frame) above() float64 { return f.title.depth() + 4 }

func (f *frame) below() float64 {
	return f.xTicksDepth() + f.xLabel.depth() + f.note.depth() + f.legend.depth()
}

func (f *frame) left() float64 { return max(f.yTicksDepth()+f.yLabel.depth(), f.overhang(0)) }

func (f *frame) right() float64 { return f.overhang(1) }

// overhang returns how far the legend or a tick label passes the left (0) or
// right (1) end of the area.
func (f *frame) overhang(end float64) float64 {
	most := max(0, (f.legend.width()-f.size.x)/2)
	if f.upwardTicks {
		return most
	}
	for _, t := range f.x.ticks {
		inside := (f.x.share(t.value) - end) * (1 - 2*end) * f.size.x
		most = max(most, textWidth(t.label, smallSize)/2-inside)
	}
	return most
}

func (f *frame) xTicksDepth() float64 {
	if f.upwardTicks {
		return labelGap + f.x.widestLabel() + 3
	}
	return labelGap + smallSize + 3
}

func (f *frame) yTicksDepth() float64 { return labelGap + f.y.widestLabel() + 3 }

func (f *frame) draw(on surface) {
	f.drawAxes(on)
	layer := func(s styled) int {
		switch {
		case s.Kind == Band:
			return 0
		case s.Kind == Diagonal: // the points of a quantile plot would bury it
			return 3
		case s.Kind.isRule():
			return 1
		}
		return 2
	}
	for _, s := range slices.SortedStableFunc(slices.Values(f.series), func(a, b styled) int { return layer(a) - layer(b) }) {
		f.area.draw(on, s)
	}
	on.stroke(framePen, rectangle(f.atShares(0, 0), f.atShares(1, 1)))

	middle := f.atShares(0.5, 0.5)
	f.title.draw(on, point{middle.x, f.corner.y - f.above()}, false)
	f.yLabel.draw(on, point{f.corner.x - f.yTicksDepth() - f.yLabel.depth(), middle.y}, true)
	y := f.corner.y + f.size.y + f.xTicksDepth()
	f.xLabel.draw(on, point{middle.x, y}, false)
	y += f.xLabel.depth()
	f.note.draw(on, point{middle.x, y}, false)
	f.legend.draw(on, point{middle.x, y + f.note.depth()})
}

func (f *frame) drawAxes(on surface) {
	var grid, marks [][]point
	// mark adds a tick whose grid line starts on the axis; out points away.
	mark := func(t tick, line []point, out point) point {
		length := tickLength * 0.55
		if t.label != "" {
			length, grid = tickLength, append(grid, line)
		}
		p := line[0]
		marks = append(marks, []point{p, {p.x + length*out.x, p.y + length*out.y}})
		return point{p.x + labelGap*out.x, p.y + labelGap*out.y}
	}
	for _, t := range f.x.ticks {
		p := mark(t, f.vertical(t.value), point{0, 1})
		if f.upwardTicks {
			setLine(on, t.label, p, smallSize, flushRight, true)
		} else {
			setLine(on, t.label, point{p.x, p.y + smallSize/2}, smallSize, centred, false)
		}
	}
	for _, t := range f.y.ticks {
		setLine(on, t.label, mark(t, f.horizontal(t.value), point{-1, 0}), smallSize, flushRight, false)
	}
	on.stroke(gridPen, grid...)
	on.stroke(framePen, marks...)
}

// hideCategories leaves the names on the y axis to a neighbour.
func (f *frame) hideCategories() {
	for i := range f.y.ticks {
		f.y.ticks[i].label = " " // still a major tick, with its grid line
	}
}
