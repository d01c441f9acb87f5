package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	palette = [...]color.NRGBA{
		Blue:      {0, 114, 178, 255},
		Vermilion: {213, 94, 0, 255},
		Green:     {0, 158, 115, 255},
		Purple:    {204, 121, 167, 255},
		Orange:    {230, 159, 0, 255},
		Sky:       {86, 180, 233, 255},
		Black:     {0, 0, 0, 255},
		Grey:      {110, 110, 110, 255},
	}

	framePen = draw.LineStyle{Color: palette[Black], Width: 0.6}
	gridPen  = draw.LineStyle{Color: color.NRGBA{232, 232, 232, 255}, Width: 0.4}

	dashPatterns = [][]vg.Length{{5, 2.5}, {1.3, 1.8}, {6, 2, 1.3, 2}, {9, 3}, {2.8, 2.8}, {6, 2, 1.3, 2, 1.3, 2}}
)

// style is the look of a series.
type style struct {
	color   Color
	variant int // picks the marker and the dashes
}

// styled is a series with its look.
type styled struct {
	Series
	style
}

// assignStyles gives a look to the series of each panel.
func assignStyles(panels []Panel) [][]styled {
	free := []Color{Blue, Vermilion, Green, Purple, Orange, Sky, Black}
	for _, p := range panels {
		for _, s := range p.Series {
			if i := slices.Index(free, s.Color); i >= 0 && len(free) > 1 {
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	// When colours run out they return with other markers and dashes.
	nth := func(n int) style {
		c := free[n%len(free)]
		return style{c, int(c-Blue) + 2*(n/len(free))}
	}
	byName := map[string]style{}
	var colours, rules int
	out := make([][]styled, len(panels))
	for i, p := range panels {
		previous := nth(0)
		for _, s := range p.Series {
			look, known := byName[s.Name]
			switch {
			case s.Color != Auto:
				look = style{s.Color, int(s.Color - Blue)}
			case known:
			case s.Kind.isRule():
				if look = (style{Grey, 0}); s.Name != "" {
					look.variant = rules
					rules++
				}
			case s.Name == "":
				look = previous
			default:
				look = nth(colours)
				colours++
			}
			if s.Name != "" && !known {
				byName[s.Name] = look
			}
			if !s.Kind.isRule() {
				previous = look
			}
			out[i] = append(out[i], styled{s, look})
		}
	}
	return out
}

func (s styled) pen() draw.LineStyle {
	p := draw.LineStyle{Color: palette[s.color], Width: 1.3}
	if s.Kind == Dashed || s.Kind.isRule() {
		p.Dashes = dashPatterns[s.variant%len(dashPatterns)]
	}
	if s.Kind != Line && s.Kind != Dashed && s.Kind != LinePoints {
		p.Width = 0.9
	}
	return p
}

func (s style) shade() color.NRGBA {
	c := palette[s.color]
	c.A = 56
	return c
}

// marker returns the outline of the style's marker. The shapes are regular
// polygons and stars, scaled to look equally heavy.
func (s style) marker(at vg.Point, radius float64) []vg.Point {
	shapes := [...]struct {
		corners           int
		turn, size, notch float64 // notch scales every second corner
	}{
		{16, 0, 1, 1},      // disc
		{4, 0.125, 1.2, 1}, // square
		{3, 0, 1.4, 1},     // triangle
		{4, 0, 1.3, 1},     // diamond
		{3, 0.5, 1.4, 1},   // triangle, point down
		{10, 0, 1.5, 0.45}, // star
		{8, 0.125, 1.6, 0.35},
	}
	shape := shapes[s.variant%len(shapes)]
	if radius < 2 && shape.corners == 16 {
		shape.corners = 6 // round enough at this size
	}
	outline := make([]vg.Point, shape.corners)
	for i := range outline {
		r := radius * shape.size
		if i%2 == 1 {
			r *= shape.notch
		}
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		outline[i] = at.Add(vg.Point{X: vg.Length(r * sin), Y: vg.Length(r * cos)})
	}
	return outline
}
