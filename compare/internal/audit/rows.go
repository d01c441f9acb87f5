package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// rows holds draws that take a row each: the measures of disjoint sets, or their weights.
type rows struct {
	Claim
	// sets holds the model on each set of the layout, which are those that have mass.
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
	sets, err := layout.Row{Sets: c.Sets, Path: c.Path, Normalize: c.Normalize}.Models(c.Model)
	if err != nil {
		return nil, stored, err
	}
	t = &rows{Claim: c, layout: laplace.Layout{Dim: c.Model.Dim(), Sets: max(1, len(c.Sets), c.Path)}}
	if d := t.layout.Dim; c.Path > 0 && sample.Dim == t.layout.Width()+d && startsAtZero(sample, d) {
		sample = withoutFirst(sample, d)
	}
	if sample.Dim != t.layout.Width() {
		return nil, stored, t.wrongWidth(sample.Dim)
	}
	stored = Thinned(sample, c.Thin)
	t.sets, t.sample, t.rounding = sets[:t.layout.Sets], stored, c.roundingOf(stored.Points)
	t.covers = !slices.ContainsFunc(sets[t.layout.Sets:], hasMass)
	if c.Path > 1 {
		t.sample.Points, t.rounding = t.steps(stored.Points), t.rounding.OfDifferences(slices.Max(stored.Points))
	}
	t.dropEmptySets()
	return t, stored, nil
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
		return fmt.Errorf("the number of columns is %d, but %d sets of the model %s, of dimension %d, make %d", columns, t.layout.Sets, t.Model, d, t.layout.Width())
	}
	return fmt.Errorf("the number of columns is %d, but the model %s has dimension %d%s", columns, t.Model, d,
		pick(columns > d, ": choose some with --columns, or say what the rows hold with --atoms, --sets or --path", ""))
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

func (c Claim) auditRows(ctx context.Context, sample empirical.Sample) (*report, error) {
	t, stored, err := c.readRows(sample)
	if err != nil {
		return nil, err
	}
	r, err := c.begin(ctx, stored, c.roundingOf(stored.Points), "row", t.storedReference)
	if err != nil || r.failed() {
		return r, err
	}
	if t.emptySets.Failed() || len(t.sets) == 0 {
		r.add("range", t.emptySets)
		r.proof = "the model has no mass on these sets, and every value is 0"
		return r, nil
	}
	const rangeAlpha = 0.02
	r.add("range", t.checkRange(rangeAlpha*c.Level))
	if r.failed() && c.Normalize {
		return r, nil // these are no weights
	}
	if c.Normalize && t.covers && len(t.sets) == 1 {
		r.proof = "one set has all the mass, and its weights are 1"
		return r, nil
	}
	level := (lawAlpha - rangeAlpha) * c.Level
	if t.hasModelsLaw() {
		err = t.byLaplace(ctx, r, level)
	} else {
		if c.Normalize && !c.cutByHand() {
			level /= 2
			err = c.byMoments(ctx, r, t.weights(), level)
		}
		if err == nil && !r.failed() {
			err = t.byReference(ctx, r, level)
		}
	}
	if r.failed() && !c.Normalize && t.holdsWeights() {
		r.findings = []string{"every row sums to 1, so the rows look normalised: for the weights of disjoint sets, give --sets and --normalize"}
	} else if r.failed() && c.Path > 1 && startsAtZero(stored, t.layout.Dim) && t.hasMass[0] {
		r.findings = append(r.findings, fmt.Sprintf("every path is 0 after its first step: if that is its start, give --path %d", c.Path-1))
	} else if r.failed() {
		c.suspectRemainder(r)
	}
	if !laplace.Ring(t.layout.Dim).Complete() || !laplace.Ring(t.layout.Sets).Complete() {
		r.remarks = append(r.remarks, "only the pairs of near neighbours were tested one by one")
	}
	return r, err
}

// holdsWeights reports whether all rows of several values sum to 1, to two
// decimals: as a whole, or in each coordinate.
func (t *rows) holdsWeights() bool {
	return t.sample.Dim > 1 && (t.sumToOne(1) || t.layout.Sets > 1 && t.sumToOne(t.layout.Dim))
}

func (t *rows) sumToOne(dim int) bool {
	for row := range slices.Chunk(t.sample.Points, t.sample.Dim) {
		if !tally.LooksNormalised(row, dim) {
			return false
		}
	}
	return true
}

// sumOver adds up the first value and each that is a stride further on.
func sumOver(values []float64, stride int) (sum float64) {
	for k := 0; k < len(values); k += stride {
		sum += values[k]
	}
	return sum
}

// hasModelsLaw reports whether the rows are totals that are cut no more coarsely than by default.
func (t *rows) hasModelsLaw() bool {
	if t.Normalize || !t.cutByHand() {
		return !t.Normalize
	}
	for _, set := range t.sets {
		series := series.New(set, t.Truncation.Drop)
		logCuts := t.logCuts(series, t.sample.Len()*len(t.sets))
		left := func(part, k int) float64 { return series.Below(logCuts[part])(part, k) }
		if !(series.ErrorOf(series.Missed(left)).Relative <= sim.DefaultTolerance) {
			return false
		}
	}
	return true
}

// reference draws up to n rows of the claim.
func (t *rows) reference(ctx context.Context, n int) (empirical.Sample, error) {
	sampler, err := sim.New(t.Model, t.cheapest())
	if err != nil {
		return empirical.Sample{}, fmt.Errorf("the reference draws: %w", err)
	}
	width := float64(sampler.Width())
	n = affordable(n, sampler.JumpsPerDraw()*float64(t.layout.Dim)+width, width)
	values, err := sampler.Sample(ctx, n)
	return empirical.Sample{Dim: t.sample.Dim, Points: t.withMass(t.steps(values))}, err
}

func (t *rows) byReference(ctx context.Context, r *report, level float64) error {
	reference, err := t.reference(ctx, referenceDraws(r.draws))
	if err != nil {
		return err
	}
	err = t.twoSample(ctx, r, t.features(), t.sample, reference, (1-distributionAlpha)*level)
	if err != nil {
		return err
	}
	return t.byColumns(ctx, r, reference, distributionAlpha*level)
}

// features lists each column, the sum and the difference of each pair, and the row's sum.
func (t *rows) features() (features []feature) {
	units := slices.Repeat([]float64{1}, t.sample.Dim)
	if !t.Normalize {
		series := series.New(t.Model, false)
		for c := range units {
			units[c] = series.SpreadOf(0) / series.SpreadOf(c%t.layout.Dim)
		}
	}
	add := func(family, name string, columns []int, factors []float64) {
		features = append(features, feature{family: family, name: name, boundsEffect: len(columns) == 1, of: func(row []float64) tally.Span {
			var sum, errorBound float64
			for k, c := range columns {
				sum, errorBound = sum+factors[k]*row[c], errorBound+math.Abs(factors[k])*t.rounding.ErrorBound(row[c])
			}
			return tally.Around(sum, errorBound)
		}})
	}
	for c := range units {
		add("marginals", t.columnName(c), []int{c}, []float64{1})
	}
	for i, j := range t.layout.Pairs {
		family := pick(i/t.layout.Dim == j/t.layout.Dim, "dependence", "sets")
		pair := t.layout.Pair(i, j) + pick(units[i] == units[j], "", ", on one scale,")
		add(family, "the sum of "+pair, []int{i, j}, []float64{1, units[j] / units[i]})
		add(family, "the difference of "+pair, []int{i, j}, []float64{1, -units[j] / units[i]})
	}
	if len(units) > 2 && !t.Normalize {
		add("joint law", "the sum of a row", evenlySpaced(len(units), len(units)), units)
	}
	return features
}
