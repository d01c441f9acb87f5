package chart

import (
	"bytes"
	"image/color"
	"io"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

// pdfSurface draws with the library under gonum/plot's PDF canvas. That canvas
// garbles text outside Windows-1252 and stamps the time on the file.
type pdfSurface struct{ doc *fpdf.Fpdf }

func newPDF(size point) surface {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.x, Ht: size.y}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	// A copy, as fpdf appends to slices of the font when it takes a subset.
	doc.AddUTF8FontFromBytes("sans", "", bytes.Clone(liberationsansregular.TTF))
	doc.AddPage()
	doc.SetFont("sans", "", labelSize)
	doc.SetLineJoinStyle("round")
	return pdfSurface{doc}
}

func (s pdfSurface) paint(lines [][]point, opacity uint8, operator string) {
	if len(lines) == 0 {
		return
	}
	s.doc.SetAlpha(float64(opacity)/255, "Normal")
	for _, line := range lines {
		s.doc.MoveTo(line[0].x, line[0].y)
		for _, p := range line[1:] {
			s.doc.LineTo(p.x, p.y)
		}
	}
	s.doc.DrawPath(operator)
}

func (s pdfSurface) stroke(p pen, lines ...[]point) {
	s.doc.SetDrawColor(int(p.color.R), int(p.color.G), int(p.color.B))
	s.doc.SetLineWidth(p.width)
	s.doc.SetDashPattern(p.dashes, 0)
	s.paint(lines, p.color.A, "D")
}

func (s pdfSurface) fill(c color.NRGBA, polygons ...[]point) {
	s.doc.SetFillColor(int(c.R), int(c.G), int(c.B))
	s.paint(polygons, c.A, "F")
}

func (s pdfSurface) write(text string, at point, size float64, upwards bool) {
	s.doc.SetAlpha(1, "Normal")
	s.doc.SetFontSize(size)
	if upwards {
		s.doc.TransformBegin()
		defer s.doc.TransformEnd()
		s.doc.TransformRotate(90, at.x, at.y)
	}
	s.doc.Text(at.x, at.y, text)
}

func (s pdfSurface) finish(w io.Writer) error { return s.doc.Output(w) }
