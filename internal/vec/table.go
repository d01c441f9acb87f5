package vec

import (
	"math"
	"math/bits"
	"slices"
)

// Terms is the number of coefficients in a Cell.
const Terms = 6

// A Cell is a polynomial in x − Start, lowest power first. It fills a cache line.
type Cell struct {
	Coef  [Terms]float64
	Start float64
	_     float64
}

// NoCell stands where a Table has no polynomial.
var NoCell = Cell{Coef: [Terms]float64{math.NaN()}}

// A Table is a piecewise polynomial whose cells are indexed by the leading bits
// of the argument, so that all octaves have as many. It is safe for concurrent use.
type Table struct {
	layout
	cells   []Cell // one side and NoCell, then the other side and NoCell
	outside func(x float64) float64
}

// layout is what the kernels need to find a cell. They know the order of its fields.
type layout struct {
	shift       uint64  // the bits of an argument after its key
	first, span uint64  // the least key, and the number of cells on a side
	mirror      float64 // an argument x above half of this is at mirror − x on the other side
}

// NewTable covers the arguments from low to high with perOctave cells to an
// octave, a power of two up to 2²⁰. fit gives the cell between two arguments, or
// NoCell, and outside gives the values that no cell does.
//
// A mirrored table is for a function on (0, 1) that is steep at both ends. It has
// a second side, whose cells are fitted with upper set, and are in 1 − x.
func NewTable(low, high float64, perOctave int, mirrored bool, fit func(from, to float64, upper bool) Cell, outside func(x float64) float64) *Table {
	shift := uint64(52 - bits.TrailingZeros(uint(perOctave)))
	first, end := math.Float64bits(low)>>shift, (math.Float64bits(high)-1)>>shift+1
	t := &Table{layout: layout{shift, first, end - first, math.Inf(1)}, outside: outside}
	sides := []bool{false}
	if mirrored {
		t.mirror, sides = 1, []bool{false, true}
	}
	t.cells = make([]Cell, 0, len(sides)*int(t.span+1))
	for _, upper := range sides {
		for key := first; key < end; key++ {
			t.cells = append(t.cells, fit(math.Float64frombits(key<<shift), math.Float64frombits((key+1)<<shift), upper))
		}
		t.cells = append(t.cells, NoCell)
	}
	return t
}

// At evaluates the polynomial. The conversions forbid fusing.
func (c *Cell) At(x float64) float64 {
	u, k := x-c.Start, &c.Coef
	v := u * u
	return k[0] + float64(u*k[1]) + float64(v*(k[2]+float64(u*k[3])+float64(v*(k[4]+float64(u*k[5])))))
}

// At returns the table's value at a finite x > 0, below 1 if it is mirrored.
func (t *Table) At(x float64) float64 {
	var value [1]float64
	if mapPlain(t, value[:], []float64{x}) {
		return t.outside(x)
	}
	return value[0]
}

// Map sets each values[i] to At(xs[i]). The two must not overlap.
func (t *Table) Map(values, xs []float64) {
	values = values[:len(xs)]
	whole := len(xs) &^ (Lanes - 1)
	missed := mapPlain(t, values[whole:], xs[whole:])
	if whole > 0 && mapRounds(t, values[:whole], xs[:whole]) || missed {
		for i, value := range values {
			if math.IsNaN(value) {
				values[i] = t.outside(xs[i])
			}
		}
	}
}

// mapPlain leaves NaN where there is no cell, and reports whether it did.
func mapPlain(t *Table, values, xs []float64) (missed bool) {
	shift, first, span, cells := t.shift&63, t.first, t.span, t.cells
	values = values[:len(xs)]
	for i, x := range xs {
		// In integers, so that the choice of side takes no branch.
		near, far := math.Float64bits(x), math.Float64bits(t.mirror-x)
		side := uint64(int64(far-near)>>63) & (span + 1)
		near += uint64(int64(far-near)>>63) & (far - near)
		value := cells[side+min(near>>shift-first, span)].At(math.Float64frombits(near))
		values[i] = value
		if math.IsNaN(value) {
			missed = true
		}
	}
	return missed
}

// Sums sets each sums[i] to the sum of At(horizons[i]·U) over counts[i] uniform
// numbers U, for a table that is not mirrored. Eight sums are made at a time, one
// by each lane of r, and every lane then steps as often as the busiest.
func (t *Table) Sums(r *Random, sums, horizons []float64, counts []int64) {
	for i := 0; i < len(counts); i += Lanes {
		if len(counts)-i >= Lanes {
			t.sumRound(r, (*[Lanes]float64)(sums[i:]), (*[Lanes]float64)(horizons[i:]), (*[Lanes]int64)(counts[i:]))
			continue
		}
		var lastSums, lastHorizons [Lanes]float64
		var lastCounts [Lanes]int64
		copy(lastHorizons[:], horizons[i:])
		copy(lastCounts[:], counts[i:])
		t.sumRound(r, &lastSums, &lastHorizons, &lastCounts)
		copy(sums[i:len(counts)], lastSums[:])
	}
}

func (t *Table) sumRound(r *Random, sums, horizons *[Lanes]float64, counts *[Lanes]int64) {
	steps := slices.Max(counts[:])
	if steps == 0 {
		*sums = [Lanes]float64{}
		return
	}
	before := *r
	sumLanes(t, r, sums, horizons, counts, steps)
	if slices.ContainsFunc(sums[:], math.IsNaN) {
		t.sumAgain(&before, sums, horizons, counts, steps)
	}
}

// sumAgain goes over the numbers of a round that met an argument with no cell.
func (t *Table) sumAgain(r *Random, sums, horizons *[Lanes]float64, counts *[Lanes]int64, steps int64) {
	const chunk = 32
	var xs, values [chunk * Lanes]float64
	*sums = [Lanes]float64{}
	for done := int64(0); done < steps; done += chunk {
		n := Lanes * min(chunk, steps-done)
		r.Uniforms(xs[:n])
		for i := range n {
			xs[i] *= horizons[i%Lanes]
		}
		mapRounds(t, values[:n], xs[:n])
		for lane, count := range counts {
			for i := int64(lane); i < Lanes*min(chunk, count-done); i += Lanes {
				if math.IsNaN(values[i]) {
					values[i] = t.outside(xs[i])
				}
				sums[lane] += values[i]
			}
		}
	}
}

func sumLanesPlain(t *Table, r *Random, sums, horizons *[Lanes]float64, counts *[Lanes]int64, steps int64) {
	for lane := range Lanes {
		sums[lane] = sumLane(t, r, lane, horizons[lane], counts[lane])
		a, b, c, d := r.load(lane)
		for range steps - counts[lane] {
			a, b, c, d = step(a, b, c, d)
		}
		r.store(lane, a, b, c, d)
	}
}

// sumLane is a function of its own so that its loop has the registers to itself.
func sumLane(t *Table, r *Random, lane int, horizon float64, count int64) (sum float64) {
	shift, first, cells := t.shift&63, t.first, t.cells[:t.span]
	a, b, c, d := r.load(lane)
	for horizon *= ulp; count > 0; count-- {
		x := float64(horizon * odd(output(a, d)))
		a, b, c, d = step(a, b, c, d)
		if i := math.Float64bits(x)>>shift - first; i < uint64(len(cells)) {
			sum += cells[i].At(x)
		} else {
			sum = NoCell.Coef[0]
		}
	}
	r.store(lane, a, b, c, d)
	return sum
}
