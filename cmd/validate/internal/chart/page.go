package chart

import (
	"math"
	"slices"
)

const (
	pageMargin = 6
	panelGap   = 12
)

// page is a figure whose parts have their places.
type page struct {
	size      point
	title     paragraph
	frames    []*frame
	legend    legend // for all the panels, if they would have the same
	legendTop point
}

// gridOf returns the number of panels in a row, and the size of their areas.
// One panel fits a journal's text width, and so do two side by side.
func gridOf(f Figure) (columns int, size point) {
	n := len(f.Panels)
	switch {
	case f.Columns > 0:
		columns = min(f.Columns, n)
	case n == 4:
		columns = 2
	default:
		columns = min(3, n)
	}
	return columns, [...]point{{300, 200}, {200, 160}, {150, 135}}[min(columns, 3)-1]
}

func arrange(f Figure) page {
	var p page
	columns, size := gridOf(f)
	for i, series := range assignStyles(f.Panels) {
		fr := newFrame(f.Panels[i], series, size)
		if i%columns > 0 && len(fr.y.Categories) > 0 && slices.Equal(fr.y.Categories, p.frames[i-1].y.Categories) {
			fr.hideCategories()
		}
		p.frames = append(p.frames, fr)
	}
	shared := p.takeSharedEntries()

	// Areas line up in columns and rows, whatever their labels need.
	x := float64(pageMargin)
	for c := range columns {
		var left, rest float64
		for i := c; i < len(p.frames); i += columns {
			left, rest = max(left, p.frames[i].left()), max(rest, p.frames[i].size.x+p.frames[i].right())
		}
		for i := c; i < len(p.frames); i += columns {
			p.frames[i].corner.x = x + left
		}
		x += left + rest + panelGap
	}
	p.size.x = x - panelGap + pageMargin
	p.legend = newLegend(shared, p.size.x-2*pageMargin)
	p.size.x = math.Ceil(max(p.size.x, p.legend.width()+2*pageMargin))
	p.title = wrap(f.Title, headingSize, p.size.x-2*pageMargin)

	y := pageMargin + p.title.depth()
	if f.Title != "" {
		y += 4
	}
	for row := range slices.Chunk(p.frames, columns) {
		var above, rest float64
		for _, fr := range row {
			above, rest = max(above, fr.above()), max(rest, fr.size.y+fr.below())
		}
		for _, fr := range row {
			fr.corner.y = y + above
		}
		y += above + rest + panelGap
	}
	underAreas := (p.frames[0].corner.x + p.size.x - pageMargin) / 2
	p.legendTop = point{min(underAreas, p.size.x-pageMargin-p.legend.width()/2), y - panelGap}
	p.size.y = math.Ceil(p.legendTop.y + p.legend.depth() + pageMargin)
	return p
}

// takeSharedEntries removes and returns the panels' legends, if one panel's
// entries serve for all.
func (p page) takeSharedEntries() []entry {
	var all []styled
	most := 0
	for _, fr := range p.frames {
		all, most = append(all, fr.series...), max(most, len(fr.legend.entries))
	}
	entries := entriesOf(all)
	if len(entries) > most {
		return nil
	}
	for _, fr := range p.frames {
		fr.legend = legend{}
	}
	return entries
}

func (p page) draw(on surface) {
	p.title.draw(on, point{p.size.x / 2, pageMargin}, false)
	for _, fr := range p.frames {
		fr.draw(on)
	}
	p.legend.draw(on, p.legendTop)
}
