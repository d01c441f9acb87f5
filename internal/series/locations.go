package series

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/poly"
)

// A LocationTable is a part's Locate as a piecewise polynomial in the arrival time and the uniform
// number. Each cell is built and checked on first use. One that fails is split in four and, in the
// end, defers to Locate. It is safe for concurrent use, and its values do not depend on the order of the calls.
type LocationTable struct {
	part     *Part
	from, to float64
	cells    []atomic.Pointer[locationCell] // by the leading bits of the arrival, and then of the uniform
}

const (
	locationTerms = 6
	// locationAccuracy is the error allowed, as a share of the set's length.
	locationAccuracy = 1e-9
	// An octave of arrivals starts with 2^arrivalBits cells, and the uniform numbers with uniformCells.
	arrivalBits, uniformCells = 2, 8
	arrivalShift              = 52 - arrivalBits
	// The table covers so many octaves from 2^firstOctave. Earlier arrivals are too rare to repay a cell.
	firstOctave, locationOctaves = -7, 48
	firstArrivalKey              = (1023 + firstOctave) << arrivalBits
	mostSplits                   = 3
)

var locationGrid = poly.NewGrid(locationTerms)

// A locationCell is a polynomial in two variables from −1 to 1, or else has quarters, or else defers.
type locationCell struct {
	coef     [locationTerms][locationTerms]float64 // by the power of the arrival, and then of the uniform
	fits     bool
	quarters *[4]atomic.Pointer[locationCell]
}

// LocationTables returns those of the parts. With many parts their set-up would not be repaid, so they defer.
func (s *Representation) LocationTables() []*LocationTable {
	const fewParts = 4
	tables := make([]*LocationTable, len(s.Parts))
	for i := range tables {
		t := &LocationTable{part: &s.Parts[i]}
		t.from, t.to = s.model.Set()
		if len(s.Parts) <= fewParts {
			t.cells = make([]atomic.Pointer[locationCell], locationOctaves<<arrivalBits*uniformCells)
		}
		tables[i] = t
	}
	return tables
}

// At is Locate for the jump that arrives at a time, and so has the given size.
func (t *LocationTable) At(arrival, logSize, uniform float64) float64 {
	const two = 1024 << 52
	bits, column := math.Float64bits(arrival), int(uniform*uniformCells)
	index := (bits>>arrivalShift-firstArrivalKey)*uniformCells + uint64(column)
	if index >= uint64(len(t.cells)) {
		return t.part.Locate(logSize, uniform)
	}
	x, y := math.Float64frombits(bits<<(64-arrivalShift)>>12|two)-3, 2*(uniform*uniformCells-float64(column))-1
	for slot, splits := &t.cells[index], 0; ; splits++ {
		c := slot.Load()
		if c == nil {
			c = t.build(arrival, uniform, splits)
			slot.Store(c)
		}
		if c.fits {
			if location := c.at(x, y); t.from < location && location < t.to {
				return location
			}
		}
		if c.quarters == nil {
			return t.part.Locate(logSize, uniform)
		}
		right, upper := 1-math.Float64bits(x)>>63, 1-math.Float64bits(y)>>63
		slot, x, y = &c.quarters[2*right+upper], 2*x+1-float64(2*int(right)), 2*y+1-float64(2*int(upper))
	}
}

func (c *locationCell) at(x, y float64) float64 {
	k, yy, xx := &c.coef, y*y, x*x
	low := quintic(&k[0], y, yy) + x*quintic(&k[1], y, yy)
	middle := quintic(&k[2], y, yy) + x*quintic(&k[3], y, yy)
	high := quintic(&k[4], y, yy) + x*quintic(&k[5], y, yy)
	return low + xx*(middle+xx*high)
}

func quintic(k *[locationTerms]float64, u, square float64) float64 {
	return k[0] + u*k[1] + square*(k[2]+u*k[3]+square*(k[4]+u*k[5]))
}

// build returns the cell around a point, after so many splits.
func (t *LocationTable) build(arrival, uniform float64, splits int) *locationCell {
	shift, columns := arrivalShift-splits, float64(int(uniformCells)<<splits)
	key, column := math.Float64bits(arrival)>>shift, math.Floor(uniform*columns)
	arrivals := poly.Interval{From: math.Float64frombits(key << shift), To: math.Float64frombits((key + 1) << shift)}
	c := &locationCell{}
	c.fits = t.fit(c, arrivals, poly.Interval{From: column / columns, To: (column + 1) / columns})
	if !c.fits && splits < mostSplits {
		c.quarters = new([4]atomic.Pointer[locationCell])
	}
	return c
}

// fit sets a cell's polynomial, and reports whether it passes the check.
func (t *LocationTable) fit(c *locationCell, arrivals, uniforms poly.Interval) bool {
	// The error of interpolation on these nodes peaks at the ends and the middle.
	const edge = 1 - 0x1p-40
	checks := [3]float64{-edge, 0, edge}
	logSize := func(x float64) float64 { return t.part.LogSizeTable().At(arrivals.Point(x)) }

	// A spike in the sizes' density may have locations of its own, and lie between the nodes.
	// But it makes a step in the log sizes, so those must be a polynomial too.
	var logSizes, values, coef [locationTerms]float64
	for i, x := range locationGrid.Nodes {
		logSizes[i] = logSize(x)
	}
	locationGrid.Interpolate(logSizes[:], coef[:])
	for _, x := range checks {
		const smooth = 1e-7
		if !(math.Abs(quintic(&coef, x, x*x)-logSize(x)) <= smooth*(logSize(-1)-logSize(1))) {
			return false
		}
	}

	var byNode [locationTerms][locationTerms]float64
	for i := range byNode {
		for j, y := range locationGrid.Nodes {
			values[j] = t.part.Locate(logSizes[i], uniforms.Point(y))
		}
		locationGrid.Interpolate(values[:], byNode[i][:])
	}
	for j := range locationTerms {
		for i := range values {
			values[i] = byNode[i][j]
		}
		locationGrid.Interpolate(values[:], coef[:])
		for i := range coef {
			c.coef[i][j] = coef[i]
		}
	}
	for _, x := range checks {
		for _, y := range checks {
			if !(math.Abs(c.at(x, y)-t.part.Locate(logSize(x), uniforms.Point(y))) <= locationAccuracy*(t.to-t.from)) {
				return false
			}
		}
	}
	return true
}
