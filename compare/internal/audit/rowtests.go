package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/sim"
)

// auditRows runs the tests of draws that take a row each: independence, the range, and then their law.
func (c Claim) auditRows(ctx context.Context, sample empirical.Sample) (*report, error) {
	t, stored, err := c.readRows(sample)
	if err != nil {
		return nil, err
	}
	r, err := c.begin(ctx, stored, c.roundingOf(stored.Points), "row", t.storedReference)
	if err != nil || r.failed() {
		return r, err
	}
	if t.emptySets.Failed() || t.layout.Sets == 0 {
		r.add("range", t.emptySets)
		r.proof = "the model has no mass on these sets, and every value is 0"
		return r, nil
	}
	const rangeAlpha = 0.02
	r.add("range", t.checkRange(rangeAlpha*c.Level))
	if r.failed() && c.Normalize {
		return r, nil // these are no weights
	}
	if c.Normalize && t.covers && t.layout.Sets == 1 {
		r.proof = "one set has all the mass, and its weights are 1"
		return r, nil
	}
	err = t.testLaw(ctx, r, (lawAlpha-rangeAlpha)*c.Level)
	if r.failed() && !c.Normalize && t.holdsWeights() {
		r.findings = []string{"every row sums to 1, so the rows look normalised: " +
			"for the weights of disjoint sets, give --sets and --normalize"}
	} else if r.failed() && c.Path > 1 && startsAtZero(stored, t.layout.Dim) && t.hasMass[0] {
		r.findings = append(r.findings, fmt.Sprintf("every path is 0 after its first step: if that is its start, give --path %d",
			c.Path-1))
	} else if r.failed() {
		c.suspectRemainder(r)
	}
	if !laplace.Ring(t.layout.Dim).Complete() || !laplace.Ring(t.layout.Sets).Complete() {
		r.remarks = append(r.remarks, "only the pairs of near neighbours were tested one by one")
	}
	return r, err
}

// testLaw picks the sharpest tests that the law and the truncation allow.
func (t *rows) testLaw(ctx context.Context, r *report, level float64) (err error) {
	transformer, hasTransform := t.Law.(Transformer)
	switch {
	case t.hasLevyMeasure() && t.hasModelsLaw():
		return t.byLaplace(ctx, r, level)
	case t.cutByHand(): // theory does not give the law of a coarse series
	case t.hasWeightMoments():
		level /= 2
		err = t.byMoments(ctx, r, t.weights(), level)
	case hasTransform && !t.Normalize:
		level /= 2
		err = t.byTransform(ctx, r, transformer, level)
	}
	if err != nil || r.failed() {
		return err
	}
	return t.byReference(ctx, r, level)
}

// hasModelsLaw reports whether the rows are totals that are cut no more coarsely than by default.
func (t *rows) hasModelsLaw() bool {
	if t.Normalize || !t.cutByHand() {
		return !t.Normalize
	}
	for _, set := range t.sets {
		series := series.New(set, t.Truncation.Drop)
		left := series.BelowEach(t.logCuts(series, t.sample.Len()*len(t.sets)))
		if !(series.ErrorOf(series.Missed(left)).Relative <= sim.DefaultTolerance) {
			return false
		}
	}
	return true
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
