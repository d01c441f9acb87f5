package lookup

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/poly"
)

const (
	terms    = 8 // a cell fills one cache line
	maxCells = 4096
)

var grid = poly.NewGrid(terms)

// A Table evaluates a function in a few nanoseconds. It is safe for concurrent
// use, and its values do not depend on the order of the calls.
type Table struct {
	exact   func(float64) float64
	allowed Allowance
	octaves [1 << 12]atomic.Pointer[octave] // by sign and exponent
}

// An octave has a power of two of cells.
type octave struct{ cells []cell }

// A cell is a polynomial on [−1, 1), or NaN where the check failed.
type cell [terms]float64

// An Allowance gives the absolute error that a value may have.
type Allowance func(value float64) float64

// New tabulates f with a relative error below 1e-12, and near 1e-13 where |f|
// is within e^±100. Where rounding x alone moves f by more, it may reach 1e-10.
func New(f func(float64) float64) *Table {
	return Allowing(f, func(value float64) float64 {
		size := math.Abs(value) + 1e-300
		return size * (1e-13 + 5e-16*math.Abs(math.Log(size)))
	})
}

// NewLog tabulates a logarithm f, with an error near 1e-13 + 2e-15·|f|.
func NewLog(f func(float64) float64) *Table { return Within(f, 2e-15, 1e-13) }

// Within tabulates f with an error near relTol·|f| + absTol.
func Within(f func(float64) float64, relTol, absTol float64) *Table {
	return Allowing(f, func(value float64) float64 { return relTol*math.Abs(value) + absTol })
}

// Allowing tabulates f with an error near what is allowed.
func Allowing(f func(float64) float64, allowed Allowance) *Table {
	return &Table{exact: f, allowed: allowed}
}

// At returns the function's value at x.
func (t *Table) At(x float64) float64 {
	if o := t.octaves[math.Float64bits(x)>>52].Load(); o != nil {
		c, u := o.locate(x)
		if value := c.at(u); !math.IsNaN(value) {
			return value
		}
	}
	return t.slow(x)
}

// Map sets each values[i] to At(xs[i]); the two may be one slice. With no call
// in its loop, the processor overlaps the look-ups, which doubles their speed.
func (t *Table) Map(values, xs []float64) {
	values = values[:len(xs)]
	for i := 0; i < len(xs); i++ {
		for ; i < len(xs); i++ {
			o := t.octaves[math.Float64bits(xs[i])>>52].Load()
			if o == nil {
				break
			}
			c, u := o.locate(xs[i])
			value := c.at(u)
			if math.IsNaN(value) {
				break
			}
			values[i] = value
		}
		if i < len(xs) {
			values[i] = t.slow(xs[i])
		}
	}
}

// slow serves an octave's first use, and the cells that failed their check.
func (t *Table) slow(x float64) float64 {
	exponent := math.Float64bits(x) >> 52
	o := t.octaves[exponent].Load()
	if o == nil {
		o = t.build(exponent)
	}
	c, u := o.locate(x)
	if value := c.at(u); !math.IsNaN(value) {
		return value
	}
	return t.exact(x)
}

// locate returns the cell of x, and the place of x in it. Of the fraction of x
// times the number of cells, they are the whole part and the rest.
func (o *octave) locate(x float64) (*cell, float64) {
	const two = 1024 << 52
	index, rest := bits.Mul64(math.Float64bits(x)<<12, uint64(len(o.cells)))
	return &o.cells[index], math.Float64frombits(rest>>12|two) - 3
}

func (c *cell) at(u float64) float64 {
	v := u * u
	return c[0] + v*(c[2]+v*(c[4]+v*c[6])) + u*(c[1]+v*(c[3]+v*(c[5]+v*c[7])))
}

func (t *Table) build(exponent uint64) *octave {
	o := &octave{cells: []cell{{math.NaN()}}}
	if start := math.Float64frombits(exponent << 52); start != 0 && math.Abs(start) < 1e307 {
		cells := t.fineness(start)
		o.cells = t.fitAll(start, cells)
		// No split mends a kink, but narrow cells keep the slow path rare.
		if cells < maxCells/2 && slices.ContainsFunc(o.cells, cell.failed) {
			o.cells = t.fitAll(start, 2*cells)
			if slices.ContainsFunc(o.cells, cell.failed) {
				o.cells = t.fitAll(start, maxCells/2)
			}
		}
	}
	t.octaves[exponent].Store(o)
	return o
}

// fineness finds how many cells the octave from start needs, by trying three
// of them. One that keeps failing holds a kink, which no split would mend.
func (t *Table) fineness(start float64) int {
	for cells := 4; cells < maxCells; cells *= 2 {
		failed := 0
		for _, i := range [3]int{0, cells / 3, cells - 1} {
			if t.fit(start, cells, i).failed() {
				failed++
			}
		}
		if failed == 0 || failed == 1 && cells >= maxCells/2 {
			return cells
		}
	}
	return maxCells
}

func (c cell) failed() bool { return math.IsNaN(c[0]) }

func (t *Table) fitAll(start float64, cells int) []cell {
	all := make([]cell, cells)
	for i := range all {
		all[i] = t.fit(start, cells, i)
	}
	return all
}

// interpolate sets a cell's coefficients. Where the values fade into underflow, the error
// that New allows could change their sign, so the polynomial is a constant there.
func interpolate(g *poly.Grid, values, coefficients []float64) {
	const underflowing, tiny = 1e-311, 1e-290 // the first is twenty times that error
	first, last := math.Abs(values[0]), math.Abs(values[len(values)-1])
	if min(first, last) < underflowing && max(first, last) < tiny {
		coefficients[0] = values[len(values)/2]
		return
	}
	g.Interpolate(values, coefficients)
}

func (t *Table) fit(start float64, cells, i int) cell {
	half := start / float64(2*cells)
	middle := start + float64(2*i+1)*half
	var values, c cell
	for j, u := range grid.Nodes {
		values[j] = t.exact(middle + half*u)
	}
	interpolate(grid, values[:], c[:])
	// Nothing can do better than the change that a few roundings of x make. That
	// allowance is capped, so that no value near zero takes the wrong sign.
	rounding := 1e-15 * math.Abs(c[1]*middle/half)
	// The error of interpolation on these nodes peaks at the ends and the middle.
	for _, u := range [3]float64{-1, 0, 1} {
		want := t.exact(middle + half*u)
		if !(math.Abs(c.at(u)-want) <= max(t.allowed(want), min(rounding, 1e-10*math.Abs(want)))) {
			return cell{math.NaN()}
		}
	}
	return c
}
