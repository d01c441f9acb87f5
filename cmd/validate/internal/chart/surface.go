package chart

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// point is a place on the page, in points from its top left corner.
type point struct{ x, y float64 }

// pen is the look of a line.
type pen struct {
	color  color.NRGBA
	width  float64
	dashes []float64
}

// surface is a page in one of the formats.
type surface interface {
	stroke(p pen, lines ...[]point)
	fill(c color.NRGBA, polygons ...[]point)
	// write sets text from the left end of its baseline, or upwards from there.
	write(text string, at point, size float64, upwards bool)
	finish(w io.Writer) error
}

// vgSurface draws on a canvas of gonum/plot, whose y runs upwards.
type vgSurface struct {
	canvas vg.CanvasWriterTo
	height float64
}

func newPNG(size point) surface {
	const dpi, maxPixels = 300, 25e6
	fitting := 72 * math.Sqrt(maxPixels/(size.x*size.y))
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(size.x), vg.Length(size.y)), vgimg.UseDPI(max(1, int(min(dpi, fitting)))))
	return vgSurface{vgimg.PngCanvas{Canvas: c}, size.y}
}

// place rounds to a hundredth of a point, which keeps an SVG short.
func (s vgSurface) place(p point) vg.Point {
	return vg.Point{X: vg.Length(math.Round(100*p.x) / 100), Y: vg.Length(math.Round(100*(s.height-p.y)) / 100)}
}

func (s vgSurface) path(lines [][]point) vg.Path {
	var path vg.Path
	for _, line := range lines {
		path.Move(s.place(line[0]))
		for _, p := range line[1:] {
			path.Line(s.place(p))
		}
	}
	return path
}

func (s vgSurface) stroke(p pen, lines ...[]point) {
	if len(lines) == 0 {
		return
	}
	dashes := make([]vg.Length, len(p.dashes))
	for i, d := range p.dashes {
		dashes[i] = vg.Length(d)
	}
	s.canvas.SetColor(p.color)
	s.canvas.SetLineWidth(vg.Length(p.width))
	s.canvas.SetLineDash(dashes, 0)
	s.canvas.Stroke(s.path(lines))
}

func (s vgSurface) fill(c color.NRGBA, polygons ...[]point) {
	if len(polygons) > 0 {
		s.canvas.SetColor(c)
		s.canvas.Fill(s.path(polygons))
	}
}

func (s vgSurface) write(text string, at point, size float64, upwards bool) {
	s.canvas.SetColor(palette[Black])
	if !upwards {
		s.canvas.FillString(face(size), s.place(at), text)
		return
	}
	s.canvas.Push()
	s.canvas.Translate(s.place(at))
	s.canvas.Rotate(math.Pi / 2)
	s.canvas.FillString(face(size), vg.Point{}, text)
	s.canvas.Pop()
}

func (s vgSurface) finish(w io.Writer) error {
	_, err := s.canvas.WriteTo(w)
	return err
}

// svgSurface leaves text to the viewer, who may lack our font.
type svgSurface struct {
	vgSurface
	widths []float64 // of each text element
}

func newSVG(size point) surface {
	s := &svgSurface{vgSurface: vgSurface{vgsvg.New(vg.Length(size.x), vg.Length(size.y)), size.y}}
	s.fill(white, rectangle(point{}, size))
	return s
}

func (s *svgSurface) write(text string, at point, size float64, upwards bool) {
	f := face(size)
	s.widths = append(s.widths, f.Width(text).Points())
	s.vgSurface.write(text, at, size, upwards)
}

// finish drops the XML prolog, which HTML does not allow, names fonts like ours,
// and holds each text to its measured width. The canvas escapes < and ", so the
// patterns below cannot match a user's text.
func (s *svgSurface) finish(w io.Writer) error {
	var raw, out strings.Builder
	if err := s.vgSurface.finish(&raw); err != nil {
		return err
	}
	const family = `style="font-family:Liberation Sans`
	svg := strings.ReplaceAll(raw.String(), family, family+",Arial,Helvetica,sans-serif")
	pieces := strings.SplitAfter(svg[strings.Index(svg, "<svg"):], "<text ")
	out.WriteString(pieces[0])
	for i, width := range s.widths {
		fmt.Fprintf(&out, `textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, width, pieces[i+1])
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// rectangle returns the closed outline with corners a and b.
func rectangle(a, b point) []point { return []point{a, {b.x, a.y}, b, {a.x, b.y}, a} }
