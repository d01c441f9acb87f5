package chart

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas draws with the library under gonum/plot's PDF canvas. That canvas
// garbles text outside Windows-1252 and stamps the time on the file.
//
// The page's top left corner is the origin of fpdf, whose y runs downwards. Taking
// y as height − y puts it at the bottom left, which is the origin of PDF's transforms.
type pdfCanvas struct {
	vg.Canvas // nil: nothing here scales, or draws an image
	doc       *fpdf.Fpdf
	height    float64
}

func (p page) writePDF(w io.Writer) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: p.size.X.Points(), Ht: p.size.Y.Points()}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	// A copy, as fpdf appends to slices of the font when it takes a subset.
	doc.AddUTF8FontFromBytes("sans", "", bytes.Clone(liberationsansregular.TTF))
	doc.AddPage()
	doc.SetFont("sans", "", labelSize)
	doc.SetLineJoinStyle("round")
	p.draw(pdfCanvas{doc: doc, height: p.size.Y.Points()})
	return doc.Output(w)
}

func (c pdfCanvas) Push()                    { c.doc.TransformBegin() }
func (c pdfCanvas) Pop()                     { c.doc.TransformEnd() }
func (c pdfCanvas) Rotate(angle float64)     { c.doc.TransformRotate(angle*180/math.Pi, 0, c.height) }
func (c pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(w.Points()) }
func (c pdfCanvas) Stroke(path vg.Path)      { c.paint(path, "D") }
func (c pdfCanvas) Fill(path vg.Path)        { c.paint(path, "F") }

func (c pdfCanvas) SetLineDash(pattern []vg.Length, _ vg.Length) {
	var dashes []float64
	for _, d := range pattern {
		dashes = append(dashes, d.Points())
	}
	c.doc.SetDashPattern(dashes, 0)
}

func (c pdfCanvas) SetColor(given color.Color) {
	n := color.NRGBAModel.Convert(given).(color.NRGBA)
	c.doc.SetDrawColor(int(n.R), int(n.G), int(n.B))
	c.doc.SetFillColor(int(n.R), int(n.G), int(n.B))
	c.doc.SetAlpha(float64(n.A)/255, "Normal")
}

func (c pdfCanvas) paint(path vg.Path, operator string) {
	for _, step := range path {
		x, y := step.Pos.X.Points(), c.height-step.Pos.Y.Points()
		switch step.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			radius := step.Radius.Points()
			c.doc.ArcTo(x, y, radius, radius, 0, step.Start*180/math.Pi, (step.Start+step.Angle)*180/math.Pi)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
	}
	c.doc.DrawPath(operator)
}

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.doc.SetFontSize(face.Font.Size.Points())
	c.doc.Text(at.X.Points(), c.height-at.Y.Points(), text)
}
