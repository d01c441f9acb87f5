package tally

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"
)

// A Histogram counts spans in cells, once by each end. Edge e lies just before
// cell e, and the last edge after the last cell.
type Histogram struct{ low, high []float64 }

// NewHistogram returns an empty histogram.
func NewHistogram(cells int) Histogram {
	return Histogram{make([]float64, cells), make([]float64, cells)}
}

// Add counts a value that lies in one of the cells from low to high.
func (h Histogram) Add(low, high int) {
	h.low[low]++
	h.high[high]++
}

// Place counts a span in the cells that increasing cuts make.
func (h Histogram) Place(cuts []float64, s Span) {
	low := 0
	if count := len(cuts); count > 0 {
		// A binary search that reads the sign bit: a branch would be mispredicted half the time.
		below := func(k int) int { return int(math.Float64bits(cuts[k]-s.Low) >> 63) }
		for ; count > 1; count -= count / 2 {
			low += count / 2 & -below(low+count/2-1)
		}
		low += below(low)
	}
	high := low
	for high < len(cuts) && cuts[high] < s.High {
		high++
	}
	h.Add(low, high)
}

// Below holds, for each edge, how many values lie below it.
type Below []Span

// Cumulate adds up histograms of the same cells.
func Cumulate(histograms ...Histogram) Below {
	below := make(Below, 1+len(histograms[0].low))
	for cell := range len(below) - 1 {
		below[cell+1] = below[cell]
		for _, h := range histograms {
			below[cell+1].Low += h.high[cell]
			below[cell+1].High += h.low[cell]
		}
	}
	return below
}

// Between returns how many values lie between two edges.
func (b Below) Between(from, to int) Span {
	return Span{max(0, b[to].Low-b[from].High), b[to].High - b[from].Low}
}

// Total returns the number of values.
func (b Below) Total() float64 { return b[len(b)-1].Low }

// Cuts returns cuts at about the quantiles of a pilot sample, closer together in
// the tails. A value that many share gets a cell of its own, clear of rounding.
func Cuts(pilot []Span) []float64 {
	chances := []float64{0.001, 0.004, 0.015, 0.04, 0.08, 0.16, 0.26, 0.38, 0.5, 0.62, 0.74, 0.84, 0.92, 0.96, 0.985, 0.996, 0.999}
	return cutsAt(pilot, chances)
}

func cutsAt(pilot []Span, chances []float64) []float64 {
	if len(pilot) == 0 {
		return nil
	}
	pilot = slices.Clone(pilot)
	slices.SortFunc(pilot, func(a, b Span) int { return cmp.Compare(a.Middle(), b.Middle()) })
	var cuts []float64
	for _, p := range chances {
		at := int(p * float64(len(pilot)))
		s := pilot[at]
		cuts = append(cuts, s.High+2*s.Radius())
		if at > 0 && pilot[at-1].High >= s.Low {
			cuts = append(cuts, s.Low-2*s.Radius())
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// A Count tests the number of values between two edges.
type Count struct {
	verdict.Statistic
	From, To int
}

// NewCount holds one span against another, with a margin for chance alone.
func NewCount(seen, expected Span, margin float64) Count {
	margin += seen.Radius() + expected.Radius()
	return Count{Statistic: verdict.Statistic{Estimate: seen.Middle(), Target: expected.Middle(), Margin: margin}}
}

// Relative returns the count as a multiple of that expected, which reads better.
func (c Count) Relative() Count {
	unit := max(c.Target, 1)
	c.Estimate, c.Target, c.Margin = c.Estimate/unit, c.Target/unit, c.Margin/unit
	return c
}

// Scan returns the count that is furthest out among the intervals between any two
// of the edges. It divides the level among both sides of them all.
func Scan(edges []int, level float64, count func(from, to int, sideLevel float64) Count) Count {
	var worst Count
	sideLevel := SideLevel(len(edges), level)
	for k, from := range edges {
		for _, to := range edges[k+1:] {
			if c := count(from, to, sideLevel); worst.To == 0 || c.Excess() > worst.Excess() {
				c.From, c.To = from, to
				worst = c
			}
		}
	}
	return worst
}

// SideLevel is the significance level that Scan gives to one side of one interval.
func SideLevel(edges int, level float64) float64 { return level / float64(edges*(edges-1)) }

// Edges lists all the edges.
func (b Below) Edges() []int {
	edges := make([]int, len(b))
	for e := range edges {
		edges[e] = e
	}
	return edges
}
