package chart

import (
	"errors"
	"fmt"
)

// Figure is a grid of panels, filled row by row.
type Figure struct {
	Title   string
	Panels  []Panel
	Columns int // panels in a row; 0 chooses up to three
}

// Panel is one pair of axes. Series are drawn in order, above bands and rules
// but below a diagonal.
type Panel struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// Axis describes one direction of a panel.
type Axis struct {
	Label   string
	Log     bool
	Include []float64 // values to cover beside the data, such as 0

	// Categories, if any, replace the numbers: the coordinate i stands for
	// Categories[i], from the left or from the top. Long ones read best on Y,
	// where a panel omits them if its left neighbour has the same.
	Categories []string
}

// Series is one set of values and the way to draw it.
type Series struct {
	Kind Kind

	// Name is the entry in the legend. Series of one name share their entry and
	// their colour throughout the figure. A series without a name has no entry,
	// and takes the colour of the series before it.
	Name  string
	Color Color

	X, Y      []float64
	Low, High []float64 // ends, not half-widths, of error bars and bands
}

// Kind is a way to draw a series.
type Kind int

// The kinds of series, and the fields that each reads.
const (
	Line       Kind = iota // X, Y: a solid line
	Dashed                 // X, Y: a broken line, with its own pattern for each colour
	LinePoints             // X, Y: a solid line with markers
	Points                 // X, Y: markers, of their own shape for each colour
	XErrors                // X, Y, Low, High: markers with horizontal bars
	YErrors                // X, Y, Low, High: markers with vertical bars
	Band                   // X, Low, High: a shaded area
	Stems                  // X, Y: vertical lines from 0, or from the foot of a log axis
	HRule                  // Y: a reference line across the panel at each value
	VRule                  // X: a reference line up the panel at each value
	Diagonal               // the reference line y = x, on two linear or two log axes
)

// Color is one of the colours of Okabe and Ito, which colour-blind readers can
// tell apart. Their yellow is left out, as too pale on white.
type Color int

// Auto gives each name the next colour not otherwise used, and rules Grey.
const (
	Auto Color = iota
	Blue
	Vermilion
	Green
	Purple
	Orange
	Sky
	Black
	Grey
)

// Limits that keep a figure to a size that can be drawn and read.
const (
	MaxPanels     = 36
	MaxCategories = 500 // on one axis
	MaxSeries     = 200 // in one panel
)

func (k Kind) isRule() bool { return k >= HRule }

// extents returns the values of s that each axis must cover.
func (s Series) extents() (x, y [][]float64) {
	x, y = [][]float64{s.X}, [][]float64{s.Y}
	switch s.Kind {
	case XErrors:
		x = append(x, s.Low, s.High)
	case YErrors, Band:
		y = append(y, s.Low, s.High)
	case Stems:
		y = append(y, []float64{0})
	}
	return x, y
}

func (f Figure) check() error {
	if len(f.Panels) == 0 || len(f.Panels) > MaxPanels {
		return fmt.Errorf("a figure has 1 to %d panels, not %d", MaxPanels, len(f.Panels))
	}
	for i, p := range f.Panels {
		if err := p.check(); err != nil {
			return fmt.Errorf("panel %d: %w", i+1, err)
		}
	}
	return nil
}

func (p Panel) check() error {
	for _, a := range []Axis{p.X, p.Y} {
		if len(a.Categories) > MaxCategories {
			return fmt.Errorf("an axis shows at most %d cases, not %d", MaxCategories, len(a.Categories))
		}
		if a.Log && len(a.Categories) > 0 {
			return errors.New("an axis of categories cannot be logarithmic")
		}
	}
	if len(p.Series) > MaxSeries {
		return fmt.Errorf("a panel shows at most %d series, not %d", MaxSeries, len(p.Series))
	}
	for i, s := range p.Series {
		if err := s.check(); err != nil {
			return fmt.Errorf("series %d (%q): %w", i+1, s.Name, err)
		}
	}
	return nil
}

func (s Series) check() error {
	if s.Kind < Line || s.Kind > Diagonal || s.Color < Auto || s.Color > Grey {
		return fmt.Errorf("kind %d or colour %d is unknown", s.Kind, s.Color)
	}
	n := len(s.X)
	want := [4]int{n, n, 0, 0}
	switch s.Kind {
	case XErrors, YErrors:
		want = [4]int{n, n, n, n}
	case Band:
		want = [4]int{n, 0, n, n}
	case HRule:
		want = [4]int{0, len(s.Y), 0, 0}
	case VRule:
		want = [4]int{n, 0, 0, 0}
	case Diagonal:
		want = [4]int{}
	}
	if got := [4]int{n, len(s.Y), len(s.Low), len(s.High)}; got != want {
		return fmt.Errorf("the lengths of X, Y, Low and High are %v, but this kind needs %v", got, want)
	}
	return nil
}
