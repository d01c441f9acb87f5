package poly

import (
	"slices"

	"github.com/crvsim/crvsim/internal/blocks"
)

// Refine is adaptive piecewise interpolation. It fits a panel between each two of the
// increasing breaks, and then splits the panels that choose names, until it names none.
//
// fit is given the interpolant of the panel that was split, or nil. It runs on the given
// number of workers, as in blocks.Each; one worker goes from left to right. choose lists
// its splits from left to right, and must bound their number.
func Refine[F any](breaks []float64, workers int, fit func(in Interval, parent *F) F, choose func(Panels[F]) []Split) Panels[F] {
	panels := make(Panels[F], max(len(breaks)-1, 0))
	blocks.Each(len(panels), workers, func(_, i int) {
		in := Interval{breaks[i], breaks[i+1]}
		panels[i] = Panel[F]{in, fit(in, nil)}
	})
	var parts Panels[F] // two for each split
	for {
		splits := choose(panels)
		if len(splits) == 0 {
			return panels
		}
		parts = parts[:0]
		for _, s := range splits {
			whole := panels[s.Index].Interval
			parts = append(parts, Panel[F]{Interval: Interval{whole.From, s.At}}, Panel[F]{Interval: Interval{s.At, whole.To}})
		}
		blocks.Each(len(parts), workers, func(_, k int) {
			parts[k].Fit = fit(parts[k].Interval, &panels[splits[k/2].Index].Fit)
		})
		for k, s := range slices.Backward(splits) {
			panels = slices.Replace(panels, s.Index, s.Index+1, parts[2*k], parts[2*k+1])
		}
	}
}

// A Split divides the panel with an index at a point inside it.
type Split struct {
	Index int
	At    float64
}

// An Interval is the domain of one polynomial, whose variable u runs across it from −1 to 1.
type Interval struct{ From, To float64 }

// Width returns the length of the interval.
func (in Interval) Width() float64 { return in.To - in.From }

// Point returns the point at u.
func (in Interval) Point(u float64) float64 { return (in.From+in.To)/2 + (in.To-in.From)/2*u }

// A Panel is an interval with its interpolant.
type Panel[F any] struct {
	Interval
	Fit F
}

// Panels are adjacent, and in increasing order.
type Panels[F any] []Panel[F]

// Locate returns the first panel that holds x, and the value of u there. Beyond the
// ends it returns the nearest panel, and |u| exceeds 1.
func (panels Panels[F]) Locate(x float64) (p *Panel[F], u float64) {
	low, high := 0, len(panels)-1
	for low < high {
		middle := (low + high) >> 1
		if x <= panels[middle].To {
			high = middle
		} else {
			low = middle + 1
		}
	}
	p = &panels[low]
	return p, (2*x - p.From - p.To) / (p.To - p.From)
}
