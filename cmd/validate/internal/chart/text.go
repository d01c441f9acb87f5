package chart

import (
	"image/color"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Sizes of type, in points.
const (
	headingSize = 11
	titleSize   = 9.5
	labelSize   = 9
	smallSize   = 8
)

func face(size vg.Length) font.Face {
	return font.DefaultCache.Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, size)
}

func textStyle(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	handler := typesetter{text.Plain{Fonts: font.DefaultCache}}
	return text.Style{Color: color.Black, Font: face(size).Font, XAlign: x, YAlign: y, Handler: handler}
}

// heightOf returns the height of a title, with the gap below it.
func heightOf(title string, size vg.Length) vg.Length {
	if title == "" {
		return 0
	}
	return textStyle(size, 0, 0).Height(title) + 5
}

// A typesetter is gonum's plain text, with subscripts and superscripts.
type typesetter struct{ text.Plain }

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	e := t.Extents(f)
	return textWidth(line, f.Size), e.Ascent, e.Descent
}

func (t typesetter) Draw(c vg.Canvas, all string, style text.Style, at vg.Point) {
	c.SetColor(style.Color)
	if style.Rotation != 0 { // by a quarter turn
		c.Push()
		defer c.Pop()
		c.Rotate(style.Rotation)
		at = vg.Point{X: at.Y, Y: -at.X}
	}
	at.Y += style.Height(all) * vg.Length(style.YAlign)
	lines := t.Lines(all)
	for i, line := range lines {
		runs, width := typeset(line, style.Font.Size)
		start := at.Add(vg.Point{X: width * vg.Length(style.XAlign), Y: vg.Length(len(lines)-1-i) * style.FontExtents().Height})
		for _, r := range runs {
			c.FillString(r.face, start.Add(r.offset), r.text)
		}
	}
}

// The font has only some raised and lowered characters, so all of them are set
// as ordinary ones, smaller and off the baseline.
var (
	raised, raisedAs   = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵖᵈʳ"), []rune("0123456789+−()npdr")
	lowered, loweredAs = []rune("₀₁₂₃₄₅₆₇₈₉₊₋ₙₚᵢⱼₖᵣ"), []rune("0123456789+−npijkr")
)

// glyph returns the character to set for r, and its height above the baseline
// as a fraction of the size of type.
func glyph(r rune) (rune, vg.Length) {
	if i := slices.Index(raised, r); i >= 0 {
		return raisedAs[i], 0.4
	}
	if i := slices.Index(lowered, r); i >= 0 {
		return loweredAs[i], -0.22
	}
	if unicode.IsSpace(r) {
		return ' ', 0
	}
	if r == '∗' || r == '⋆' {
		return '*', 0
	}
	if i, err := face(1).Face.GlyphIndex(nil, r); err != nil || i == 0 || !unicode.IsGraphic(r) {
		return '□', 0
	}
	return r, 0
}

// run is a stretch of text of one size and height.
type run struct {
	text   string
	face   font.Face
	offset vg.Point // from the start of the line
}

// typeset splits a line into runs and returns its width.
func typeset(line string, size vg.Length) (runs []run, width vg.Length) {
	var pending []rune
	var level, lastLevel, lastStart vg.Length
	flush := func() {
		f := face(size)
		if level != 0 {
			f = face(0.72 * size)
		}
		// SVG ignores spaces at the start of a run.
		all := string(pending)
		visible := strings.TrimLeft(all, " ")
		start := width
		if level > 0 && lastLevel < 0 { // the exponent stands over the subscript
			start = lastStart
		}
		end := start + f.Width(all)
		if visible != "" {
			runs = append(runs, run{visible, f, vg.Point{X: end - f.Width(visible), Y: level * size}})
		}
		width, lastStart, lastLevel, pending = max(width, end), start, level, pending[:0]
	}
	for _, r := range line {
		g, height := glyph(r)
		if height != level {
			flush()
			level = height
		}
		pending = append(pending, g)
	}
	flush()
	return runs, width
}

func textWidth(line string, size vg.Length) vg.Length {
	_, width := typeset(line, size)
	return width
}

// wrap breaks words into lines at spaces, or else after the commas of a model string.
func wrap(words string, size, width vg.Length) string {
	var lines []string
	for rest := []rune(shorten(words, 400)); len(rest) > 0; {
		n := 1
		for n < len(rest) && textWidth(string(rest[:n+1]), size) <= width {
			n++
		}
		line := string(rest[:n])
		if n < len(rest) && rest[n] != ' ' {
			if i := strings.LastIndexByte(line, ' '); i > len(line)/3 {
				line = line[:i+1]
			} else if i := strings.LastIndexAny(line, " ,;:/"); i > 0 {
				line = line[:i+1]
			}
		}
		lines = append(lines, strings.TrimSpace(line))
		rest = rest[len([]rune(line)):]
	}
	return strings.Join(lines, "\n")
}

// shorten cuts words to at most n characters, out of their middle: model strings
// and paths differ at their ends.
func shorten(words string, n int) string {
	r := []rune(strings.Join(strings.Fields(words), " "))
	if len(r) <= n {
		return string(r)
	}
	return string(r[:n/2]) + "…" + string(r[len(r)-(n-1)/2:])
}
