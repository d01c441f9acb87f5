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
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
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
	p := arrange(f)
	a := p.cells[0].origin
	x, y := a.X+300*(0.04+0.25)/1.08, p.size.Y-a.Y-200*1.04/1.08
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

func TestPNGStatesItsResolution(t *testing.T) {
	// 300 dots an inch are 11811, or 0x2e23, a metre. The decoder checks the checksum.
	image := render(t, everyKind(), PNG)
	assert.Equal(t, "\x00\x00\x00\x09pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01", string(image[33:50]))
	_, err := png.Decode(bytes.NewReader(image))
	assert.NoError(t, err)
}

// drawnPoints returns the corners of all that is drawn, and the ends of all texts.
func drawnPoints(p page) (points []vg.Point) {
	var canvas recorder.Canvas
	p.draw(&canvas)
	turned := false
	for _, action := range canvas.Actions {
		var path vg.Path
		switch a := action.(type) {
		case *recorder.Rotate, *recorder.Pop:
			turned = !turned
		case *recorder.Stroke:
			path = a.Path
		case *recorder.Fill:
			path = a.Path
		case *recorder.FillString:
			path = vg.Path{{Pos: a.Point}, {Pos: a.Point.Add(vg.Point{X: textWidth(a.String, a.Size)})}}
		}
		for _, step := range path {
			if turned {
				step.Pos = vg.Point{X: -step.Pos.Y, Y: step.Pos.X}
			}
			points = append(points, step.Pos)
		}
	}
	return points
}

func TestAwkwardValuesStayOnThePage(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pool := []float64{0, -1, 1, 1 + 1e-15, 1 + 1e-11, 1 + 1e-8, 3, 5e-324, 1e-323, 1e-300, 1e-289, 1e306, -1e306, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	long := strings.Repeat("additive:d=3,z=0.5,", 8)
	axis := func() Axis {
		return []Axis{{}, {Log: true}, {Log: true, Label: long}, {Categories: []string{long, "b"}}}[rng.IntN(4)]
	}
	for range 200 {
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
		for _, at := range drawnPoints(p) {
			if !(0 <= at.X && at.X <= p.size.X && 0 <= at.Y && at.Y <= p.size.Y) {
				t.Fatalf("%v is outside a page of %v for %v", at, p.size, f)
			}
		}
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
			labels = append(labels, strings.Fields(tick.Label)...)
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
	cloud := make(plotter.XYs, len(x))
	for i := range x {
		x[i], y[i] = float64(i), rng.NormFloat64()
		cloud[i] = plotter.XY{X: x[i] / 200, Y: 100 + 10*y[i]}
	}
	for _, kind := range []Kind{Line, Points, Stems} {
		svg := render(t, Figure{Panels: []Panel{{Series: []Series{{Kind: kind, X: x, Y: y}}}}}, SVG)
		assert.Less(t, len(svg), 400_000, kind)
	}
	outlier := plotter.XY{X: cloud[40_001].X, Y: 1}
	cloud[40_001] = outlier
	assert.Contains(t, thinLine(cloud), outlier)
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

// paints returns the paths that draw a series on a panel of 100 points a side, which runs from 0 to 10.
func paints(s Series) (paths pathCollector) {
	side := scale{hi: 10, length: 100}
	axes := &plot.Plot{X: plot.Axis{Max: 100, Scale: plot.LinearScale{}}, Y: plot.Axis{Max: 100, Scale: plot.LinearScale{}}}
	frame{side, side}.layers(styled{s, style{color: Blue}})[0].Plot(draw.NewCanvas(&paths, 100, 100), axes)
	return paths
}

func TestABandHasNoOutline(t *testing.T) {
	band := paints(Series{Kind: Band, X: []float64{1, 2}, Low: []float64{1, 1}, High: []float64{2, 3}})
	assert.NotEmpty(t, band.filled)
	assert.Empty(t, band.stroked)
}

func TestAnErrorBarRunsBetweenItsEnds(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		heights   []vg.Length // of the bar's ends, and then of its caps'
	}{
		{2, 7, []vg.Length{20, 70, 20, 20, 70, 70}},
		{6, 7, []vg.Length{60, 70, 60, 60, 70, 70}}, // the estimate is outside
		{2, math.Inf(1), []vg.Length{20, 100, 20, 20}},
	} {
		var heights []vg.Length
		bar := Series{Kind: YErrors, X: []float64{5}, Y: []float64{5}, Low: []float64{c.low}, High: []float64{c.high}}
		for _, step := range paints(bar).stroked {
			heights = append(heights, vg.Length(math.Round(step.Pos.Y.Points())))
		}
		assert.Equal(t, c.heights, heights)
	}
}
