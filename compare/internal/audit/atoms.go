package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/tally"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// mostDraws bounds the number of a draw, as each takes memory even if it has no atoms.
const mostDraws = 100_000_000

// atoms holds draws of atoms, each from its largest down.
type atoms struct {
	dim int
	// rows holds for each atom its size, its location and its coordinates.
	rows []float64
	// Draw k has the atoms from starts[k] up to starts[k+1].
	starts []int
	// remainders holds a row for each draw, or is nil.
	remainders []float64

	located                bool
	rounding, spotRounding tally.Rounding
}

// The places in a row of atoms.
const (
	sizeAt = iota
	locationAt
	jumpAt
)

func (a *atoms) draws() int { return len(a.starts) - 1 }
func (a *atoms) width() int { return jumpAt + a.dim }

// count returns the number of a draw's atoms.
func (a *atoms) count(draw int) int { return a.starts[draw+1] - a.starts[draw] }

// draw returns the rows of a draw's atoms.
func (a *atoms) draw(k int) []float64 { return a.rows[a.starts[k]*a.width() : a.starts[k+1]*a.width()] }

// readAtoms sorts rows of a draw's number, a location and a jump into draws. The location may be left out.
func (c Claim) readAtoms(sample empirical.Sample, size func(jump []float64) float64) (*atoms, error) {
	d := c.Model.Dim()
	a := &atoms{dim: d, located: sample.Dim == d+2}
	if sample.Dim != d+1 && !a.located {
		return nil, fmt.Errorf("the number of columns is %d, but an atom of the model %s has %d: its draw, its location (which may be left out), and dimension %d", sample.Dim, c.Model, d+2, d)
	}
	first, last, step, err := drawNumbers(sample)
	if err != nil {
		return nil, err
	}
	stride := step * c.Thin
	// each visits the rows of the draws that thinning keeps.
	each := func(visit func(draw int, row []float64, remainder bool)) {
		for row := range slices.Chunk(sample.Points, sample.Dim) {
			if number := int(row[0]) - first; stride == 1 {
				visit(number, row, a.located && row[1] == sim.RemainderLocation)
			} else if number%stride == 0 {
				visit(number/stride, row, a.located && row[1] == sim.RemainderLocation)
			}
		}
	}
	draws := (last-first)/stride + 1
	next, remainders := make([]int, draws+1), make([]int32, draws)
	each(func(draw int, _ []float64, remainder bool) {
		if remainder {
			remainders[draw]++
		} else {
			next[draw+1]++
		}
	})
	if err := c.checkRemainders(remainders); err != nil {
		return nil, err
	}
	for draw := range draws {
		next[draw+1] += next[draw]
	}
	a.starts, a.rows = slices.Clone(next), make([]float64, next[draws]*a.width())
	if c.RemainderRow {
		a.remainders = make([]float64, draws*d)
	}
	each(func(draw int, row []float64, remainder bool) {
		jump := row[len(row)-d:]
		if remainder {
			copy(a.remainders[draw*d:], jump)
			return
		}
		to := a.rows[next[draw]*a.width():]
		if next[draw]++; a.located {
			to[locationAt] = row[1]
		}
		to[sizeAt] = size(jump)
		copy(to[jumpAt:], jump)
	})
	a.rounding, a.spotRounding = c.roundingOf(a.first(jumpAt, a.width())), tally.RoundingOf(a.first(locationAt, jumpAt))
	a.sort()
	return a, nil
}

// first returns some places of the first rows, which is enough to show their rounding.
func (a *atoms) first(from, to int) (values []float64) {
	for row := range slices.Chunk(a.rows, a.width()) {
		if values = append(values, row[from:to]...); len(values) > 100_000 {
			break
		}
	}
	return values
}

// drawNumbers returns the numbers of the first and last draws, and the step between
// two. Draws count 1, 2, 3, … or from 0, and a missing number is a draw with no atoms,
// unless chance cannot explain the gaps: a burn-in or thinning has then made them.
func drawNumbers(sample empirical.Sample) (first, last, step int, err error) {
	var numbers []int
	for k := 0; k < len(sample.Points); k += sample.Dim {
		number := sample.Points[k]
		if k > 0 && number == sample.Points[k-sample.Dim] {
			continue
		}
		if number != math.Trunc(number) || number < 0 || number > mostDraws {
			return 0, 0, 0, fmt.Errorf("row %d starts with %g, but the first column must hold the number of the atom's draw, a whole number from 0 to %d", k/sample.Dim+1, number, mostDraws)
		}
		numbers = append(numbers, int(number))
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	first, last = numbers[0], numbers[len(numbers)-1]
	// So many draws with atoms stand in equal steps, or after a long gap, with chance below 1e-12.
	const telling = 64
	if len(numbers) >= telling && last-first == (numbers[1]-first)*(len(numbers)-1) {
		step = numbers[1] - first
		even := !slices.ContainsFunc(numbers, func(number int) bool { return (number-first)%step != 0 })
		if even && (step > 1 || first > telling) {
			return first, last, step, nil
		}
	}
	return min(first, 1), last, 1, nil
}

func (c Claim) checkRemainders(counts []int32) error {
	for draw, count := range counts {
		switch {
		case count > 0 && !c.RemainderRow:
			return fmt.Errorf("draw %d has a row with the location %d, which marks a remainder: give --remainder mean, or map the locations to (0, 1)", draw*c.Thin+1, int(sim.RemainderLocation))
		case count != 1 && c.RemainderRow:
			return fmt.Errorf("with --remainder mean each draw has one row with the location %d, but draw %d has %d", int(sim.RemainderLocation), draw*c.Thin+1, count)
		}
	}
	return nil
}

// like lays out reference draws as these are, and with their rounding.
func (a *atoms) like(draws []sim.Atoms, size func(jump []float64) float64) *atoms {
	b := &atoms{dim: a.dim, starts: []int{0}, located: a.located, rounding: a.rounding, spotRounding: a.spotRounding}
	for _, draw := range draws {
		b.starts = append(b.starts, b.starts[len(b.starts)-1]+len(draw.Locations))
	}
	b.rows = make([]float64, 0, b.starts[len(draws)]*b.width())
	for _, draw := range draws {
		for k, location := range draw.Locations {
			jump := draw.Jumps[k*a.dim:][:a.dim]
			b.rows = append(append(b.rows, size(jump), location), jump...)
		}
		b.remainders = append(b.remainders, draw.Remainder...)
	}
	b.sort()
	return b
}

// sort puts each draw's atoms in order of falling size.
func (a *atoms) sort() {
	type ranked struct {
		size float64
		at   int
	}
	var order []ranked
	var before []float64
	for k := range a.draws() {
		rows, sorted := a.draw(k), true
		order = order[:0]
		for at := 0; at < len(rows); at += a.width() {
			sorted = sorted && (at == 0 || rows[at] <= rows[at-a.width()])
			order = append(order, ranked{rows[at], at})
		}
		if sorted {
			continue
		}
		slices.SortFunc(order, func(x, y ranked) int { return cmp.Or(cmp.Compare(y.size, x.size), x.at-y.at) })
		before = append(before[:0], rows...)
		for rank, r := range order {
			copy(rows[rank*a.width():], before[r.at:][:a.width()])
		}
	}
}

// size returns the size of a draw's atom of some rank, from 0, or zero if there is none.
func (a *atoms) size(draw, rank int) float64 {
	if rank < 0 || rank >= a.count(draw) {
		return 0
	}
	return a.draw(draw)[rank*a.width()]
}

// sketch returns a row for each draw, by which a copy of it would be known.
func (a *atoms) sketch() empirical.Sample {
	sketch := empirical.Sample{Dim: 3, Points: make([]float64, 0, 3*a.draws())}
	for k := range a.draws() {
		sketch.Points = append(sketch.Points, a.size(k, 0), a.size(k, 1), a.size(k, a.count(k)-1))
	}
	return sketch
}
