// Package lookup replaces a costly smooth function of a positive number by
// polynomials that are indexed straight from the bits of the argument.
//
// Each power of two is split into equal cells, as many as it needs, on first
// use. Every cell is checked against the function when it is built; one that
// fails, such as at a kink, defers to the function itself.
package lookup

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/poly"
)

const (
	terms   = 8 // a cell fills one cache line
	maxBits = 12
)

var grid = poly.NewGrid(terms)

// A Table evaluates a function in a few nanoseconds. It is safe for concurrent
// use, and its values do not depend on the order of the calls.
type Table struct {
	exact   func(float64) float64
	allowed func(value float64) float64
	octaves [1 << 12]atomic.Pointer[octave] // by sign and exponent
}

type octave struct {
	bits  uint // the octave has 2^bits cells
	cells []cell
}

// A cell is a polynomial on [−1, 1), or NaN where the check failed.
type cell [terms]float64

// New tabulates f with a relative error below 1e-12, and near 1e-13 where |f|
// is within e^±100.
func New(f func(float64) float64) *Table {
	return &Table{exact: f, allowed: func(value float64) float64 {
		size := math.Abs(value) + 1e-300
		return size * (1e-13 + 5e-16*math.Abs(math.Log(size)))
	}}
}

// NewLog tabulates a logarithm f, with an error near 1e-13 + 2e-15·|f|.
func NewLog(f func(float64) float64) *Table { return Within(f, 2e-15, 1e-13) }

// Within tabulates f with an error near relTol·|f| + absTol.
func Within(f func(float64) float64, relTol, absTol float64) *Table {
	return &Table{exact: f, allowed: func(value float64) float64 { return relTol*math.Abs(value) + absTol }}
}

// At returns the function's value at x.
func (t *Table) At(x float64) float64 {
	raw := math.Float64bits(x)
	o := t.octaves[raw>>52].Load()
	if o == nil {
		o = t.build(raw >> 52)
	}
	const fraction, two = 1<<52 - 1, 1024 << 52
	raw &= fraction
	u := math.Float64frombits(raw<<(o.bits&63)&fraction|two) - 3
	if value := o.cells[raw>>((52-o.bits)&63)].at(u); !math.IsNaN(value) {
		return value
	}
	return t.exact(x)
}

func (c *cell) at(u float64) float64 {
	v := u * u
	return c[0] + u*c[1] + v*(c[2]+u*c[3]) + v*v*(c[4]+u*c[5]+v*(c[6]+u*c[7]))
}

func (t *Table) build(exponent uint64) *octave {
	o := &octave{cells: []cell{{math.NaN()}}}
	if start := math.Float64frombits(exponent << 52); start > 0 && start < 1e307 {
		o.bits = t.fineness(start)
		o.cells = make([]cell, 1<<o.bits)
		for i := range o.cells {
			o.cells[i] = t.fit(start, o.bits, i)
		}
	}
	t.octaves[exponent].Store(o)
	return o
}

// fineness finds how many cells the octave from start needs, by trying three
// of them. One that keeps failing holds a kink, which no split would mend.
func (t *Table) fineness(start float64) uint {
	for bits := uint(2); bits < maxBits; bits++ {
		failed := 0
		for _, i := range [3]int{0, 1 << bits / 3, 1<<bits - 1} {
			if math.IsNaN(t.fit(start, bits, i)[0]) {
				failed++
			}
		}
		if failed == 0 || failed == 1 && bits >= 9 {
			return bits
		}
	}
	return maxBits
}

func (t *Table) fit(start float64, bits uint, i int) cell {
	half := math.Ldexp(start, -int(bits)-1)
	middle := start + float64(2*i+1)*half
	var values, c cell
	for j, u := range grid.Nodes {
		values[j] = t.exact(middle + half*u)
	}
	grid.Interpolate(values[:], c[:])
	// The error of interpolation on these nodes peaks at the ends and the middle.
	for _, u := range [3]float64{-1, 0, 1} {
		want := t.exact(middle + half*u)
		if !(math.Abs(c.at(u)-want) <= t.allowed(want)) {
			return cell{math.NaN()}
		}
	}
	return c
}
