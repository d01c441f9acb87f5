package chart

import "slices"

const (
	swatchWidth = 22
	entryGap    = 12
	legendPitch = 12
)

// entry is a name and the series drawn beside it.
type entry struct {
	name   string
	series []styled
}

func (e entry) width() float64 { return swatchWidth + 4 + textWidth(e.name, smallSize) }

// entriesOf lists the named series, in order.
func entriesOf(series []styled) []entry {
	var entries []entry
	for _, s := range series {
		if s.Name == "" {
			continue
		}
		i := slices.IndexFunc(entries, func(e entry) bool { return e.series[0].Name == s.Name })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{name: shorten(s.Name, 90)})
		}
		if !slices.ContainsFunc(entries[i].series, func(t styled) bool { return t.Kind == s.Kind && t.style == s.style }) {
			entries[i].series = append(entries[i].series, s)
		}
	}
	return entries
}

// legend is a table of entries, filled row by row.
type legend struct {
	entries []entry
	columns []float64 // widths, each with its gap
}

// newLegend uses the fewest rows that fit the width, or else one column.
func newLegend(entries []entry, width float64) legend {
	l := legend{entries: entries}
	widths := make([]float64, len(entries))
	for i, e := range entries {
		widths[i] = e.width() + entryGap
	}
	for rows := 1; rows <= len(entries); rows++ {
		l.columns = make([]float64, (len(entries)+rows-1)/rows)
		for i, w := range widths {
			l.columns[i%len(l.columns)] = max(l.columns[i%len(l.columns)], w)
		}
		if l.width() <= width {
			break
		}
	}
	return l
}

func (l legend) width() float64 { return max(0, sum(l.columns)-entryGap) }

func (l legend) depth() float64 {
	if len(l.entries) == 0 {
		return 0
	}
	return 4 + legendPitch*float64((len(l.entries)+len(l.columns)-1)/len(l.columns))
}

// draw sets the legend below the middle of its top edge.
func (l legend) draw(on surface, top point) {
	for i, e := range l.entries {
		row, column := i/len(l.columns), i%len(l.columns)
		left, y := top.x-l.width()/2+sum(l.columns[:column]), top.y+4+legendPitch*(float64(row)+0.5)
		for _, s := range e.series {
			drawSwatch(on, s, point{left + swatchWidth/2, y})
		}
		setLine(on, e.name, point{left + swatchWidth + 4, y}, smallSize, flushLeft, false)
	}
}

// drawSwatch draws a small likeness of s round p.
func drawSwatch(on surface, s styled, p point) {
	const half = swatchWidth / 2
	switch s.Kind {
	case Band:
		on.fill(s.shade(), rectangle(point{p.x - half, p.y - 4}, point{p.x + half, p.y + 4}))
	case XErrors:
		on.stroke(s.pen(), across(p, point{7, 0}), across(point{p.x - 7, p.y}, point{0, 2}), across(point{p.x + 7, p.y}, point{0, 2}))
	case YErrors:
		on.stroke(s.pen(), across(p, point{0, 4.5}), across(point{p.x, p.y - 4.5}, point{2, 0}), across(point{p.x, p.y + 4.5}, point{2, 0}))
	case Stems:
		on.stroke(s.pen(), across(p, point{0, 4}))
		p.y -= 2
	case Points:
	default:
		on.stroke(s.pen(), across(p, point{half, 0}))
	}
	if slices.Contains([]Kind{LinePoints, Points, XErrors, YErrors, Stems}, s.Kind) {
		drawMarkers(on, s.style, []point{p})
	}
}

func sum(xs []float64) float64 {
	total := 0.0
	for _, x := range xs {
		total += x
	}
	return total
}
