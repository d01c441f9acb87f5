package chart

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
)

// Sizes of type, in points, and the distance between baselines for each point.
const (
	headingSize = 11
	titleSize   = 9.5
	labelSize   = 9
	smallSize   = 8
	leading     = 1.3
)

var typeface = sync.OnceValue(func() *sfnt.Font {
	f, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return f
})

func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(size)}, Face: typeface()}
}

// The font has only some raised and lowered characters, so all of them are set
// as ordinary ones, smaller and off the baseline.
var (
	raised, raisedAs   = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵖᵈʳ"), []rune("0123456789+−()npdr")
	lowered, loweredAs = []rune("₀₁₂₃₄₅₆₇₈₉₊₋ₙₚᵢⱼₖᵣ"), []rune("0123456789+−npijkr")
)

// glyph returns the character to set for r, and its height above the baseline
// as a share of the size of type.
func glyph(r rune) (rune, float64) {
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
	if i, err := typeface().GlyphIndex(nil, r); err != nil || i == 0 || !unicode.IsGraphic(r) {
		return '□', 0
	}
	return r, 0
}

// run is a stretch of text of one size and height.
type run struct {
	text          string
	size          float64
	advance, rise float64 // from the start of the line
}

// typeset splits a line into runs and returns its width.
func typeset(text string, size float64) (runs []run, width float64) {
	var pending []rune
	var level, lastLevel, lastStart float64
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
		end := start + f.Width(all).Points()
		if visible != "" {
			runs = append(runs, run{visible, f.Font.Size.Points(), end - f.Width(visible).Points(), level * size})
		}
		width, lastStart, lastLevel, pending = max(width, end), start, level, pending[:0]
	}
	for _, r := range text {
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

func textWidth(text string, size float64) float64 {
	_, width := typeset(text, size)
	return width
}

// Alignments: the share of a line's width that lies before its anchor.
const (
	flushLeft  = 0
	centred    = 0.5
	flushRight = 1
)

// setLine writes one line whose anchor is at half the height of its capitals.
func setLine(s surface, text string, anchor point, size, align float64, upwards bool) {
	runs, width := typeset(text, size)
	for _, r := range runs {
		along, down := r.advance-align*width, 0.35*size-r.rise
		at := point{anchor.x + along, anchor.y + down}
		if upwards {
			at = point{anchor.x + down, anchor.y - along}
		}
		s.write(r.text, at, r.size, upwards)
	}
}

// paragraph is centred text, broken into lines.
type paragraph struct {
	lines []string
	size  float64
}

// wrap breaks text at spaces, or else after the commas of a model string.
func wrap(text string, size, width float64) paragraph {
	p := paragraph{size: size}
	for rest := []rune(shorten(text, 400)); len(rest) > 0; {
		n := 1
		for n < len(rest) && textWidth(string(rest[:n+1]), size) <= width {
			n++
		}
		line := string(rest[:n])
		if n < len(rest) && rest[n] != ' ' {
			if i := strings.LastIndexByte(line, ' '); i > len(line)/3 {
				line = line[:i+1]
			} else if i := strings.LastIndexAny(line, " ,:/"); i > 0 {
				line = line[:i+1]
			}
		}
		p.lines = append(p.lines, strings.TrimSpace(line))
		rest = rest[len([]rune(line)):]
	}
	return p
}

func (p paragraph) depth() float64 { return leading * p.size * float64(len(p.lines)) }

// draw sets the lines from the middle of the paragraph's first edge.
func (p paragraph) draw(s surface, edge point, upwards bool) {
	for i, line := range p.lines {
		at, offset := edge, leading*p.size*(float64(i)+0.5)
		if upwards {
			at.x += offset
		} else {
			at.y += offset
		}
		setLine(s, line, at, p.size, centred, upwards)
	}
}

// shorten cuts text to at most n characters, out of its middle: model strings
// and paths differ at their ends.
func shorten(text string, n int) string {
	r := []rune(strings.Join(strings.Fields(text), " "))
	if len(r) <= n {
		return string(r)
	}
	return string(r[:n/2]) + "…" + string(r[len(r)-(n-1)/2:])
}
