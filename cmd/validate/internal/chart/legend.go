package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A legend is a table of the series' names, each beside a likeness of its series,
// filled row by row.
type legend struct {
	entries []entry
	columns []vg.Length // widths, each with its gap
}

// Lengths in a legend, in points.
const (
	swatchWidth = 22
	entryGap    = 12
	legendPitch = 12
	legendGap   = 4 // above the first row
)

// entry is a name and the series drawn beside it.
type entry struct {
	name   string
	series []styled
}

func (e entry) width() vg.Length { return swatchWidth + textWidth(" "+e.name, smallSize) }

// entriesOf lists the named series, in order.
func entriesOf(series []styled) []entry {
	var entries []entry
	for _, s := range series {
		if s.Name == "" {
			continue
		}
		i := slices.IndexFunc(entries, func(e entry) bool { return e.series[0].Name == s.Name })
		if i < 0 {
			i, entries = len(entries), append(entries, entry{name: shorten(s.Name, maxNameLength)})
		}
		if !slices.ContainsFunc(entries[i].series, func(t styled) bool { return t.Kind == s.Kind && t.style == s.style }) {
			entries[i].series = append(entries[i].series, s)
		}
	}
	return entries
}

// newLegend uses the fewest rows that fit the width, or else one column.
func newLegend(entries []entry, width vg.Length) legend {
	l := legend{entries: entries}
	widths := make([]vg.Length, len(entries))
	for i, e := range entries {
		widths[i] = e.width() + entryGap
	}
	for rows := 1; rows <= len(entries); rows++ {
		l.columns = make([]vg.Length, (len(entries)+rows-1)/rows)
		for i, w := range widths {
			l.columns[i%len(l.columns)] = max(l.columns[i%len(l.columns)], w)
		}
		if l.width() <= width {
			break
		}
	}
	return l
}

func (l legend) width() vg.Length { return max(0, sum(l.columns)-entryGap) }

func (l legend) depth() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	return legendGap + legendPitch*vg.Length((len(l.entries)+len(l.columns)-1)/len(l.columns))
}

// draw sets the legend below the middle of its top edge, as a gonum legend for each column.
func (l legend) draw(c draw.Canvas, top vg.Point) {
	for column := range l.columns {
		list := plot.Legend{
			TextStyle: textStyle(smallSize, text.XLeft, text.YBottom), ThumbnailWidth: swatchWidth,
			Top: true, Left: true, YPosition: draw.PosBottom,
		}
		list.Padding = legendPitch - list.TextStyle.Rectangle("x").Max.Y
		for i := column; i < len(l.entries); i += len(l.columns) {
			list.Add(l.entries[i].name, l.entries[i])
		}
		c.Min.X, c.Max.Y = top.X-l.width()/2+sum(l.columns[:column]), top.Y-legendGap
		list.Draw(c)
	}
}

// Thumbnail implements plot.Thumbnailer, which gonum's error bars do not.
func (e entry) Thumbnail(c *draw.Canvas) {
	size := c.Size()
	unitSquare := frame{x: scale{hi: 1, length: size.X}, y: scale{hi: 1, length: size.Y}}
	axes := &plot.Plot{
		X: plot.Axis{Max: size.X.Points(), Scale: plot.LinearScale{}},
		Y: plot.Axis{Max: size.Y.Points(), Scale: plot.LinearScale{}},
	}
	for _, s := range e.series {
		s.Series = swatch(s.Kind)
		for _, l := range unitSquare.layers(s) {
			l.Plot(*c, axes)
		}
	}
}

// swatch returns a likeness of a kind of series, on the unit square.
func swatch(kind Kind) Series {
	middle := []float64{0.5}
	switch kind {
	case Band:
		return Series{Kind: kind, X: []float64{0, 0.9}, Low: []float64{0, 0}, High: []float64{1, 1}}
	case XErrors:
		return Series{Kind: kind, X: middle, Y: middle, Low: []float64{0.2}, High: []float64{0.8}}
	case Points:
		return Series{Kind: kind, X: middle, Y: middle}
	case YErrors:
		return Series{Kind: kind, X: middle, Y: middle, Low: []float64{0.05}, High: []float64{0.95}}
	case Stems:
		return Series{Kind: kind, X: middle, Y: []float64{0.8}}
	case Line, Dashed, LinePoints:
		return Series{Kind: kind, X: []float64{0.1, 0.8}, Y: []float64{0.5, 0.5}}
	}
	return Series{Kind: HRule, Y: middle}
}

func sum(xs []vg.Length) vg.Length {
	var total vg.Length
	for _, x := range xs {
		total += x
	}
	return total
}
