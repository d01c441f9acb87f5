package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// seriesOf fills the fields that a kind reads from the given values.
func seriesOf(kind Kind, name string, next func() []float64) Series {
	s := Series{Kind: kind, Name: name}
	if kind != HRule && kind != Diagonal {
		s.X = next()
	}
	if kind != Band && kind != VRule && kind != Diagonal {
		s.Y = next()
	}
	if kind == XErrors || kind == YErrors || kind == Band {
		s.Low, s.High = next(), next()
	}
	return s
}

func everyKind() Figure {
	p := Panel{Title: "σ φ θ", X: Axis{Label: "N", Log: true}, Y: Axis{Label: "W₂²"}}
	for kind := Line; kind <= Diagonal; kind++ {
		p.Series = append(p.Series, seriesOf(kind, string(rune('a'+kind)), func() []float64 { return []float64{1, 2, 5} }))
	}
	return Figure{Panels: []Panel{p}}
}

func render(t *testing.T, f Figure, format Format) []byte {
	var buf bytes.Buffer
	require.NoError(t, f.Write(&buf, format))
	return buf.Bytes()
}

func TestSameBytesEveryTime(t *testing.T) {
	for format, start := range map[Format]string{SVG: "<svg", PNG: "\x89PNG", PDF: "%PDF"} {
		first := render(t, everyKind(), format)
		assert.True(t, bytes.HasPrefix(first, []byte(start)), format)
		assert.True(t, bytes.Equal(first, render(t, everyKind(), format)), format)
	}
	assert.Contains(t, string(render(t, everyKind(), PDF)), "/CreationDate (D:1970")
}

func TestPointLandsAtItsPlace(t *testing.T) {
	f := Figure{Panels: []Panel{{
		X:      Axis{Log: true, Include: []float64{1, 1e4}},
		Y:      Axis{Include: []float64{0, 1}},
		Series: []Series{{Kind: Points, Color: Green, X: []float64{10}, Y: []float64{1}}},
	}}}
	img, err := png.Decode(bytes.NewReader(render(t, f, PNG)))
	require.NoError(t, err)
	a := arrange(f).frames[0].area
	x, y := a.corner.x+a.size.x*(0.04+0.25)/1.08, a.corner.y+a.size.y*0.04/1.08
	assert.Equal(t, palette[Green], color.NRGBAModel.Convert(img.At(int(x*300/72), int(y*300/72))))
}

func TestTextStaysText(t *testing.T) {
	const text = `</text><script>&"$x^2$\`
	f := Figure{Title: text, Panels: []Panel{{
		Title:  text,
		X:      Axis{Label: "\x00\xff\U0001F600"},
		Y:      Axis{Categories: []string{text}},
		Series: []Series{{Kind: Diagonal, Name: text}},
	}}}
	decoder := xml.NewDecoder(bytes.NewReader(render(t, f, SVG)))
	found := 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			assert.Contains(t, []string{"svg", "g", "path", "text"}, token.Name.Local)
		case xml.CharData:
			found += strings.Count(string(token), text)
		}
	}
	assert.Equal(t, 4, found)
	render(t, f, PDF)
}

func TestFontHasTheFieldsSymbols(t *testing.T) {
	for _, r := range "σφθαρεΓℓ×−≤≥≈∞√±→·…é" + string(raised) + string(lowered) + string(raisedAs) + string(loweredAs) {
		g, _ := glyph(r)
		assert.NotEqual(t, '□', g, "%c", r)
	}
}

// bounded is a surface that fails the test for anything drawn off the page.
type bounded struct {
	t    *testing.T
	size point
}

func (b bounded) stroke(p pen, lines ...[]point) { b.fill(p.color, lines...) }

func (b bounded) fill(_ color.NRGBA, polygons ...[]point) {
	for _, p := range slices.Concat(polygons...) {
		if !(0 <= p.x && p.x <= b.size.x && 0 <= p.y && p.y <= b.size.y) {
			b.t.Fatalf("%v is outside a page of %v", p, b.size)
		}
	}
}

func (b bounded) write(text string, at point, size float64, upwards bool) {
	end := point{at.x + textWidth(text, size), at.y}
	if upwards {
		end = point{at.x, at.y - textWidth(text, size)}
	}
	b.fill(white, []point{at, end})
}

func (bounded) finish(io.Writer) error { return nil }

func TestAwkwardValuesStayOnThePage(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pool := []float64{0, -1, 1, 1 + 1e-15, 1 + 1e-11, 1 + 1e-8, 3, 5e-324, 1e-323, 1e-300, 1e-289, 1e306, -1e306, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	long := strings.Repeat("additive:d=3,z=0.5,", 8)
	axis := func() Axis {
		return []Axis{{}, {Log: true}, {Log: true, Label: long}, {Categories: []string{long, "b"}}}[rng.IntN(4)]
	}
	for range 600 {
		var f Figure
		for range 1 + rng.IntN(3) {
			n := rng.IntN(4)
			s := seriesOf(Kind(rng.IntN(int(Diagonal)+1)), long[:rng.IntN(100)], func() (values []float64) {
				for range n {
					values = append(values, pool[rng.IntN(len(pool))])
				}
				return values
			})
			f.Panels = append(f.Panels, Panel{X: axis(), Y: axis(), Series: []Series{s, {Kind: Diagonal}}})
		}
		require.NoError(t, f.check())
		p := arrange(f)
		p.draw(bounded{t, p.size})
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		log    bool
		lo, hi float64
		want   string
	}{
		{false, 0, 1, "0.0 0.2 0.4 0.6 0.8 1.0"},
		{false, -3e-7, 2e-7, "−3×10⁻⁷ −2×10⁻⁷ −10⁻⁷ 0 10⁻⁷ 2×10⁻⁷"},
		{false, 5, 5, "4.6 4.8 5.0 5.2 5.4"},
		{true, 1, 1000, "1 10 100 1000"},
		{true, 2, 50, "2 5 10 20 50"},
		{true, 0.3, 0.45, "0.30 0.35 0.40 0.45"},
		{true, 1e-12, 1, "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰"},
	} {
		var labels []string
		for _, tick := range newScale(Axis{Log: c.log}, [][]float64{{c.lo, c.hi}}, 160, false).ticks {
			labels = append(labels, strings.Fields(tick.label)...)
		}
		assert.Equal(t, c.want, strings.Join(labels, " "))
	}
}

func TestHiddenPointsAreCounted(t *testing.T) {
	f := Figure{Panels: []Panel{{Y: Axis{Log: true}, Series: []Series{{X: []float64{1, 2, 3}, Y: []float64{1, 0, math.NaN()}}}}}}
	assert.Contains(t, string(render(t, f, SVG)), "2 points not shown")
}

func TestLargeSeriesAreThinned(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, 50_000), make([]float64, 50_000)
	cloud := make([]point, len(x))
	for i := range x {
		x[i], y[i] = float64(i), rng.NormFloat64()
		cloud[i] = point{x[i] / 200, 100 + 10*y[i]}
	}
	for _, kind := range []Kind{Line, Points, Stems} {
		svg := render(t, Figure{Panels: []Panel{{Series: []Series{{Kind: kind, X: x, Y: y}}}}}, SVG)
		assert.Less(t, len(svg), 400_000, kind)
	}
	outlier := point{cloud[40_001].x, 1}
	cloud[40_001] = outlier
	assert.Contains(t, thinLine(cloud), outlier)
	assert.Contains(t, thinStems(cloud, 100), outlier)
	assert.Contains(t, thinScatter(cloud), outlier)
}

func TestNamesKeepTheirStyle(t *testing.T) {
	styles := assignStyles([]Panel{
		{Series: []Series{{Name: "a"}, {Name: "b"}, {Kind: HRule}, {Kind: Band}}},
		{Series: []Series{{Name: "b"}, {Name: "c", Color: Blue}}},
	})
	var colours []Color
	for _, s := range slices.Concat(styles...) {
		colours = append(colours, s.color)
	}
	assert.Equal(t, []Color{Vermilion, Green, Grey, Green, Green, Blue}, colours)
}

func TestErrors(t *testing.T) {
	format, err := FormatOf("dir.x/Figure.PDF")
	require.NoError(t, err)
	assert.Equal(t, PDF, format)
	_, err = FormatOf("figure.jpg")
	assert.ErrorContains(t, err, ".svg, .png or .pdf")

	assert.ErrorContains(t, Figure{}.Write(io.Discard, SVG), "panels")
	assert.ErrorContains(t, everyKind().Write(io.Discard, "gif"), "gif")
	ragged := Figure{Panels: []Panel{{Series: []Series{{Name: "a", X: []float64{1}}}}}}
	assert.ErrorContains(t, ragged.Write(io.Discard, SVG), `panel 1: series 1 ("a")`)
}
