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
	firstOctave, locationOctaves = -5, 48
	firstArrivalKey              = (1023 + firstOctave) << arrivalBits
	mostSplits                   = 2
)

var locationGrid = poly.NewGrid(locationTerms)

// A locationCell is a polynomial in two variables from −1 to 1, unless it has quarters.
type locationCell struct {
	quarters *[4]atomic.Pointer[locationCell]
	coef     [locationTerms][locationTerms]float64 // by the power of the arrival, and then of the uniform
}

// deferringCell stands where a table has no polynomial.
var deferringCell = locationCell{coef: [locationTerms][locationTerms]float64{{math.NaN()}}}

// With more parts than FewParts the set-up of their tables would not be repaid, so those always defer.
const FewParts = 4

// LocationTables returns those of the parts.
func (s *Representation) LocationTables() []*LocationTable {
	tables := make([]*LocationTable, len(s.Parts))
	for i := range tables {
		t := &LocationTable{part: &s.Parts[i]}
		t.from, t.to = s.model.Set()
		if len(s.Parts) <= FewParts {
			t.cells = make([]atomic.Pointer[locationCell], locationOctaves<<arrivalBits*uniformCells)
		}
		tables[i] = t
	}
	return tables
}

// Map replaces each uniform number by the location of the jump that arrives at a time, and so has the
// given size. It finds a chunk's cells before it evaluates any, so that the processor overlaps the jumps.
func (t *LocationTable) Map(uniforms, arrivals, logSizes []float64) {
	const chunk = 64
	var cells [chunk]*locationCell
	var xs, ys [chunk]float64
	for first := 0; first < len(uniforms); first += chunk {
		own := uniforms[first:min(first+chunk, len(uniforms))]
		for k, uniform := range own {
			cells[k], xs[k], ys[k] = t.find(arrivals[first+k], uniform)
		}
		evaluate(cells[:len(own)], xs[:], ys[:])
		for k, location := range xs[:len(own)] {
			if !(t.from < location && location < t.to) {
				location = t.part.Locate(logSizes[first+k], own[k])
			}
			own[k] = location
		}
	}
}

// find returns the cell of a point, and the point's place in it.
func (t *LocationTable) find(arrival, uniform float64) (c *locationCell, x, y float64) {
	const two = 1024 << 52
	bits, column := math.Float64bits(arrival), int(uniform*uniformCells)
	index := (bits>>arrivalShift-firstArrivalKey)*uniformCells + uint64(column)
	if index >= uint64(len(t.cells)) {
		return &deferringCell, 0, 0
	}
	x, y = math.Float64frombits(bits<<(64-arrivalShift)>>12|two)-3, 2*(uniform*uniformCells-float64(column))-1
	for slot, splits := &t.cells[index], 0; ; splits++ {
		if c = slot.Load(); c == nil {
			c = t.build(arrival, uniform, splits)
			slot.Store(c)
		}
		if c.quarters == nil {
			return c, x, y
		}
		right, upper := 1-math.Float64bits(x)>>63, 1-math.Float64bits(y)>>63
		slot, x, y = &c.quarters[2*right+upper], 2*x+1-float64(2*int(right)), 2*y+1-float64(2*int(upper))
	}
}

// evaluate replaces each x by the value of its cell.
func evaluate(cells []*locationCell, xs, ys []float64) {
	xs, ys = xs[:len(cells)], ys[:len(cells)]
	for i, c := range cells {
		k, x, y := &c.coef, xs[i], ys[i]
		xx, yy := x*x, y*y
		low := quintic(&k[0], y, yy) + x*quintic(&k[1], y, yy)
		middle := quintic(&k[2], y, yy) + x*quintic(&k[3], y, yy)
		high := quintic(&k[4], y, yy) + x*quintic(&k[5], y, yy)
		xs[i] = low + xx*(middle+xx*high)
	}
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
	switch {
	case t.fit(c, arrivals, poly.Interval{From: column / columns, To: (column + 1) / columns}):
		return c
	case splits < mostSplits:
		return &locationCell{quarters: new([4]atomic.Pointer[locationCell])}
	}
	return &deferringCell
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
			value := []float64{x}
			evaluate([]*locationCell{c}, value, []float64{y})
			if !(math.Abs(value[0]-t.part.Locate(logSize(x), uniforms.Point(y))) <= locationAccuracy*(t.to-t.from)) {
				return false
			}
		}
	}
	return true
}
