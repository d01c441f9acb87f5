package chart

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Format is a kind of image file.
type Format string

// The formats that a figure can be written in.
const (
	SVG Format = "svg"
	PNG Format = "png" // 300 dots an inch, or fewer for a very large figure
	PDF Format = "pdf"
)

var writers = map[Format]func(page, io.Writer) error{SVG: page.writeSVG, PNG: page.writePNG, PDF: page.writePDF}

// FormatOf returns the format that the ending of path asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if writers[format] == nil {
		return "", fmt.Errorf("cannot tell the format of the plot %q: its name must end in .svg, .png or .pdf", path)
	}
	return format, nil
}

// Write draws the figure to w. It writes nothing if the figure is malformed.
func (f Figure) Write(w io.Writer, format Format) error {
	if writers[format] == nil {
		return fmt.Errorf("plot format is %q, but must be svg, png or pdf", format)
	}
	if err := f.check(); err != nil {
		return err
	}
	return writers[format](arrange(f), w)
}

// writePNG adds the chunk that states the resolution, which image/png leaves out.
func (p page) writePNG(w io.Writer) error {
	const maxPixels, headerBytes, metresAnInch = 25e6, 33, 0.0254
	dpi := max(1, int(min(300, 72*math.Sqrt(maxPixels/float64(p.size.X*p.size.Y)))))
	canvas := vgimg.NewWith(vgimg.UseWH(p.size.X, p.size.Y), vgimg.UseDPI(dpi))
	p.draw(canvas)
	var image bytes.Buffer
	if err := png.Encode(&image, canvas.Image()); err != nil {
		return err
	}
	word := func(n uint32) []byte { return binary.BigEndian.AppendUint32(nil, n) }
	perMetre := word(uint32(math.Round(float64(dpi) / metresAnInch)))
	chunk := slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{1})
	length, checksum := word(uint32(len(chunk)-len("pHYs"))), word(crc32.ChecksumIEEE(chunk))
	_, err := w.Write(slices.Concat(image.Next(headerBytes), length, chunk, checksum, image.Bytes()))
	return err
}

// svgCanvas notes the width of each text, since the viewer may lack our font.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

// writeSVG drops the XML prolog, which HTML does not allow, names fonts like ours,
// and holds each text to its width. The canvas escapes < and ", so the patterns
// below cannot match a user's text.
func (p page) writeSVG(w io.Writer) error {
	canvas := &svgCanvas{Canvas: vgsvg.New(p.size.X, p.size.Y)}
	p.draw(canvas)
	var raw strings.Builder
	if _, err := canvas.WriteTo(&raw); err != nil {
		return err
	}
	const family = `style="font-family:Liberation Sans`
	svg := strings.ReplaceAll(raw.String(), family, family+",Arial,Helvetica,sans-serif")
	pieces := strings.SplitAfter(svg[strings.Index(svg, "<svg"):], "<text ")
	for i, width := range canvas.widths {
		pieces[i] += fmt.Sprintf(`textLength="%.2f" lengthAdjust="spacingAndGlyphs" `, width)
	}
	_, err := io.WriteString(w, strings.Join(pieces, ""))
	return err
}
