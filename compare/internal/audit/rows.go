package audit

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
)

// rows holds draws that take a row each: the measures of disjoint sets, or their weights.
type rows struct {
	Claim
	// sets holds the model on each set of the layout, which are those that have mass.
	// It is nil for a law with no Lévy measure.
	sets     []crv.Model
	layout   laplace.Layout
	sample   empirical.Sample
	rounding tally.Rounding
	// covers says, of weights, that the sets make up the whole space.
	covers bool
	// hasMass says so of each set as stored, and emptySets is the check that the others hold 0.
	hasMass   []bool
	emptySets verdict.Statistic
}

// readRows thins a sample, and returns it also as it was stored.
func (c Claim) readRows(sample empirical.Sample) (t *rows, stored empirical.Sample, err error) {
	t = &rows{Claim: c, layout: laplace.Layout{Dim: c.Law.Dim(), Sets: c.row().SetCount()}}
	if err := t.findSets(); err != nil {
		return nil, stored, err
	}
	if d := t.layout.Dim; c.Path > 0 && sample.Dim == t.layout.Width()+d && startsAtZero(sample, d) {
		sample = withoutFirst(sample, d)
	}
	if sample.Dim != t.layout.Width() {
		return nil, stored, t.wrongWidth(sample.Dim)
	}
	stored = Thinned(sample, c.Thin)
	t.sample, t.rounding = stored, c.roundingOf(stored.Points)
	if c.Path > 1 {
		t.sample.Points, t.rounding = t.steps(stored.Points), t.rounding.OfDifferences(slices.Max(stored.Points))
	}
	t.dropEmptySets()
	return t, stored, nil
}

// findSets notes which sets have mass. With no model to say otherwise, all may.
func (t *rows) findSets() error {
	count := t.layout.Sets
	model, ok := t.mixedModel()
	if !ok {
		t.hasMass, t.covers = slices.Repeat([]bool{true}, count), len(t.row().Shares()) == count
		return nil
	}
	sets, err := t.row().Models(model)
	if err != nil {
		return err
	}
	t.sets, t.hasMass = sets[:count], slice.Map(sets[:count], layout.HasMass)
	t.covers = !slices.ContainsFunc(sets[count:], layout.HasMass)
	return nil
}

// startsAtZero reports whether the first d values of every row are 0, as a path's are at its start.
func startsAtZero(sample empirical.Sample, d int) bool {
	for row := range slices.Chunk(sample.Points, sample.Dim) {
		if slices.ContainsFunc(row[:d], func(x float64) bool { return x != 0 }) {
			return false
		}
	}
	return true
}

// withoutFirst leaves out the first d columns.
func withoutFirst(sample empirical.Sample, d int) empirical.Sample {
	rest := empirical.Sample{Dim: sample.Dim - d, Points: make([]float64, 0, len(sample.Points))}
	for row := range slices.Chunk(sample.Points, sample.Dim) {
		rest.Points = append(rest.Points, row[d:]...)
	}
	return rest
}

// Thinned returns the first row and every step-th after it.
func Thinned(sample empirical.Sample, step int) empirical.Sample {
	if step == 1 {
		return sample
	}
	kept := empirical.Sample{Dim: sample.Dim}
	for row := 0; row < sample.Len(); row += step {
		kept.Points = append(kept.Points, sample.Points[row*sample.Dim:][:sample.Dim]...)
	}
	return kept
}

func (t *rows) wrongWidth(columns int) error {
	d := t.layout.Dim
	if t.layout.Sets > 1 {
		return fmt.Errorf("the number of columns is %d, but %d sets of the model %s, of dimension %d, make %d",
			columns, t.layout.Sets, t.Law, d, t.layout.Width())
	}
	return fmt.Errorf("the number of columns is %d, but the model %s has dimension %d%s%s", columns, t.Law, d,
		pick(columns > d, ": choose some with --columns, or say what the rows hold with --atoms, --sets or --path", ""), WideHint(columns, d))
}

// steps returns the measure of each set: of a path, its increments.
func (t *rows) steps(values []float64) []float64 {
	if t.Path <= 1 {
		return values
	}
	steps, d := slices.Clone(values), t.layout.Dim
	for row := range slices.Chunk(steps, t.Path*d) {
		for c := len(row) - 1; c >= d; c-- {
			row[c] -= row[c-d]
		}
	}
	return steps
}

// sumOver adds up the first value and each that is a stride further on.
func sumOver(values []float64, stride int) (sum float64) {
	for k := 0; k < len(values); k += stride {
		sum += values[k]
	}
	return sum
}
