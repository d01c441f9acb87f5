package samplefile

import (
	"math"
	"slices"
	"strings"
)

// An atomColumn is what a column's values say of its part in a table of atoms.
type atomColumn struct {
	at          int
	name, label string
	whole       bool
	// marked says that some rows hold the mark of a remainder. The rest speaks of the others.
	marked    bool
	low, high float64
	// spread says that the values lie in (0, 1] and do not concentrate near 0, as jumps do.
	spread bool
	// gap is √n times the Kolmogorov distance from the uniform law on the values' own range.
	gap float64
}

// A uniform column's gap is above evenGap once in a thousand times. Two columns of
// one law all but never lie on either side of both bounds.
const evenGap, unevenGap = 2, 5

func (c atomColumn) isEven() bool             { return c.gap <= evenGap }
func (c atomColumn) isUneven() bool           { return c.gap >= unevenGap }
func (c atomColumn) isNamed(name string) bool { return strings.EqualFold(c.name, name) }

// isCounter reports whether the column counts from 0 or 1, as no jumps do.
func (c atomColumn) isCounter() bool {
	return c.whole && !c.isNamed("location") && c.low <= 1 && c.high >= 2
}

func (t *Table) atomColumn(k int) atomColumn {
	const enough, small = 2000, 0.01
	c := atomColumn{at: k, label: t.Columns[k], whole: true, low: math.Inf(1), high: math.Inf(-1), gap: math.Inf(1)}
	if t.Names != nil {
		c.name = t.Names[k]
	}
	var some []float64
	smallValues, stride, wait := 0, 1+t.Len()/enough, 0
	for i := k; i < len(t.Values); i += t.Dim {
		x := t.Values[i]
		if x == remainderMark {
			c.marked = true
			continue
		}
		c.whole, c.low, c.high = c.whole && isCount(x), min(c.low, x), max(c.high, x)
		if x < small {
			smallValues++
		}
		wait--
		if wait < 0 {
			some, wait = append(some, x), stride-1
		}
	}
	// Five times the fraction of uniform locations that are small.
	c.spread = c.low > 0 && c.high <= 1 && smallValues <= 2+t.Len()/20
	if c.low < c.high {
		slices.Sort(some)
		n, distance := float64(len(some)), 0.0
		for i, x := range some {
			distance = max(distance, math.Abs((x-c.low)/(c.high-c.low)-(float64(i)+0.5)/n))
		}
		c.gap = math.Sqrt(n) * distance
	}
	return c
}

// sumsToOne reports whether a column holds weights: in each draw its values add up
// to 1, less what a cut may drop, over more rows than locations would by chance.
func (t *Table) sumsToOne(draw, c atomColumn) bool {
	const slack, fewest = 0.02, 10
	sums := map[float64]float64{}
	for row := range slices.Chunk(t.Values, t.Dim) {
		sums[row[draw.at]] += row[c.at]
		if sums[row[draw.at]] > 1+slack {
			return false
		}
	}
	for _, sum := range sums {
		if sum < 1-slack {
			return false
		}
	}
	return t.Len() >= fewest
}
