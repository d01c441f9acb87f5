package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// mostDraws bounds the number of a draw, as each takes memory even if it has no atoms.
const mostDraws = 100_000_000

// atoms holds draws of atoms, each from its largest down, unless they are sticks.
type atoms struct {
	dim int
	// rows holds for each atom its size, its location and its coordinates.
	rows []float64
	// Draw k has the atoms from starts[k] up to starts[k+1].
	starts []int
	// remainders holds a row for each draw, or is nil.
	remainders []float64

	located, sticks            bool
	rounding, locationRounding tally.Rounding
}

// The columns of a row of atoms.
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

// readAtoms sorts a sample's atoms into draws.
func (c Claim) readAtoms(sample empirical.Sample, size func(jump []float64) float64) (*atoms, error) {
	a := &atoms{dim: c.Law.Dim(), sticks: c.hasSticks()}
	read := c.readLong
	if c.Wide {
		read = c.readWide
	}
	if err := read(a, sample, size); err != nil {
		return nil, err
	}
	a.rounding, a.locationRounding = c.roundingOf(a.first(jumpAt, a.width())), tally.RoundingOf(a.first(locationAt, jumpAt))
	a.sort()
	return a, nil
}

// readLong adds rows of a draw's number, a location and a jump to some atoms. The location may be left out.
func (c Claim) readLong(a *atoms, sample empirical.Sample, size func(jump []float64) float64) error {
	d := a.dim
	a.located = sample.Dim == d+2
	if sample.Dim != d+1 && !a.located {
		return fmt.Errorf("the number of columns is %d, but an atom of the model %s has %d: its draw, "+
			"its location (which may be left out), and dimension %d", sample.Dim, c.Law, d+2, d)
	}
	given, err := samplefile.AtomTable{Table: &samplefile.Table{Dim: sample.Dim, Values: sample.Points}, Located: a.located}.Draws()
	if err != nil {
		return err
	}
	first, last, step, err := drawNumbers(given)
	if err != nil {
		return err
	}
	a.starts, a.rows = []int{0}, make([]float64, 0, sample.Len()/c.Thin*a.width())
	for number := first; number <= last; number += step * int64(c.Thin) {
		for given[0].Number < number {
			given = given[1:]
		}
		draw := samplefile.AtomDraw{Number: number}
		if given[0].Number == number {
			draw = given[0]
		}
		if err := c.checkRemainder(draw); err != nil {
			return err
		}
		jumps, err := c.firstSticks(draw.Jumps)
		if err != nil {
			return err
		}
		a.add(jumps, draw.Locations, draw.Remainder, size)
	}
	return nil
}

// add appends a draw, which may have no locations.
func (a *atoms) add(jumps, locations, remainder []float64, size func(jump []float64) float64) {
	for k := range len(jumps) / a.dim {
		jump, location := jumps[k*a.dim:][:a.dim], 0.0
		if k < len(locations) {
			location = locations[k]
		}
		a.rows = append(append(a.rows, size(jump), location), jump...)
	}
	a.starts, a.remainders = append(a.starts, len(a.rows)/a.width()), append(a.remainders, remainder...)
}

// first returns some columns of the first rows, which is enough to show their rounding.
func (a *atoms) first(from, to int) (values []float64) {
	const enough = 100_000
	for row := range slices.Chunk(a.rows, a.width()) {
		values = append(values, row[from:to]...)
		if len(values) > enough {
			break
		}
	}
	return values
}

// drawNumbers returns the numbers of the first and last draws, and the step between
// two. Draws count 1, 2, 3, … or from 0, and a missing number is a draw with no atoms,
// unless chance cannot explain the gaps: a burn-in or thinning has then made them.
func drawNumbers(draws []samplefile.AtomDraw) (first, last, step int64, err error) {
	first, last = draws[0].Number, draws[len(draws)-1].Number
	if first < 0 || last > mostDraws {
		return 0, 0, 0, fmt.Errorf("the draws are numbered from %d to %d, but the number of a draw must be from 0 to %d",
			first, last, mostDraws)
	}
	// So many draws with atoms stand in equal steps, or after a long gap, with chance below 1e-12.
	const enoughDraws = 64
	if len(draws) >= enoughDraws && last-first == (draws[1].Number-first)*int64(len(draws)-1) {
		step = draws[1].Number - first
		even := !slices.ContainsFunc(draws, func(d samplefile.AtomDraw) bool { return (d.Number-first)%step != 0 })
		if even && (step > 1 || first > enoughDraws) {
			return first, last, step, nil
		}
	}
	return min(first, 1), last, 1, nil
}

func (c Claim) checkRemainder(draw samplefile.AtomDraw) error {
	const mark = int(sim.RemainderLocation)
	switch {
	case draw.Remainder != nil && !c.RemainderRow:
		return fmt.Errorf("draw %d has a row with the location %d, which marks a remainder: give --remainder mean, "+
			"or map the locations to the model's set", draw.Number, mark)
	case draw.Remainder == nil && c.RemainderRow:
		return fmt.Errorf("with --remainder mean each draw has one row with the location %d, but draw %d has 0", mark, draw.Number)
	}
	return nil
}

// like lays out reference draws as these are, and with their rounding.
func (a *atoms) like(draws []sim.Atoms, size func(jump []float64) float64) *atoms {
	b := &atoms{
		dim: a.dim, starts: []int{0}, located: a.located, sticks: a.sticks,
		rounding: a.rounding, locationRounding: a.locationRounding,
	}
	count := 0
	for _, draw := range draws {
		count += len(draw.Locations)
	}
	b.rows = make([]float64, 0, count*b.width())
	for _, draw := range draws {
		b.add(draw.Jumps, draw.Locations, draw.Remainder, size)
	}
	b.sort()
	return b
}

// sort puts each draw's atoms in order of falling size. Sticks keep theirs.
func (a *atoms) sort() {
	if a.sticks {
		return
	}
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

// summary returns a row for each draw, by which a copy of it would be known.
func (a *atoms) summary() empirical.Sample {
	summary := empirical.Sample{Dim: 3, Points: make([]float64, 0, 3*a.draws())}
	for k := range a.draws() {
		summary.Points = append(summary.Points, a.size(k, 0), a.size(k, 1), a.size(k, a.count(k)-1))
	}
	return summary
}

// totals sets each coordinate's total in a draw, with the remainder.
func (a *atoms) totals(draw int, totals []float64) {
	clear(totals)
	if a.remainders != nil {
		copy(totals, a.remainders[draw*a.dim:])
	}
	for row := range slices.Chunk(a.draw(draw), a.width()) {
		for i, x := range row[jumpAt:] {
			totals[i] += x
		}
	}
}
