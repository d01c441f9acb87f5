package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A style is the look of a series: its colour, its marker and its dashes.
type style struct {
	color   Color
	variant int // picks the marker and the dashes
}

// styled is a series with its look.
type styled struct {
	Series
	style
}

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
	markerShapes = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{},
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
	}
)

const (
	curveWidth, thinWidth = 1.3, 0.9 // in points
	bandOpacity           = 56       // of 255
)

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
				look = style{Grey, 0}
				if s.Name != "" {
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

// pen returns the style of the lines of a series: its curve, rules, stems or error bars.
func (s styled) pen() draw.LineStyle {
	p := s.thinPen()
	if s.Kind == Dashed || s.Kind.isRule() {
		p.Dashes = dashPatterns[s.variant%len(dashPatterns)]
	}
	if s.Kind == Line || s.Kind == Dashed || s.Kind == LinePoints {
		p.Width = curveWidth
	}
	return p
}

func (s style) thinPen() draw.LineStyle {
	return draw.LineStyle{Color: palette[s.color], Width: thinWidth}
}

// shade returns the colour of a band.
func (s style) shade() color.NRGBA {
	c := palette[s.color]
	c.A = bandOpacity
	return c
}

// marker returns the marker for so many points: the more, the smaller.
func (s style) marker(points int) draw.GlyphStyle {
	marker := draw.GlyphStyle{Color: palette[s.color], Shape: markerShapes[s.variant%len(markerShapes)]}
	switch {
	case points > 500:
		marker.Radius = 1.1
	case points > 50:
		marker.Radius = 1.6
	default:
		marker.Radius = 2.4
	}
	return marker
}
