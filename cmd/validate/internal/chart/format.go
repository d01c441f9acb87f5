package chart

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Format is a kind of image file.
type Format string

// The formats that a figure can be written in.
const (
	SVG Format = "svg"
	PNG Format = "png" // 300 dots an inch, or fewer for a very large figure
	PDF Format = "pdf"
)

// FormatOf returns the format that the ending of path asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != SVG && format != PNG && format != PDF {
		return "", fmt.Errorf("cannot tell the format of the plot %q: its name must end in .svg, .png or .pdf", path)
	}
	return format, nil
}

// Write draws the figure to w. It writes nothing if the figure is malformed.
func (f Figure) Write(w io.Writer, format Format) error {
	if err := f.check(); err != nil {
		return err
	}
	page := arrange(f)
	var s surface
	switch format {
	case SVG:
		s = newSVG(page.size)
	case PNG:
		s = newPNG(page.size)
	case PDF:
		s = newPDF(page.size)
	default:
		return fmt.Errorf("plot format is %q, but must be svg, png or pdf", format)
	}
	page.draw(s)
	return s.finish(w)
}
