package audit

import (
	"context"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/tally"
)

// distributionAlpha is the part of the level for rows that goes to their distribution functions.
const distributionAlpha = 0.25

// A boundedColumn is a column of draws with a bound on their errors.
type boundedColumn struct {
	rows     empirical.Sample
	column   int
	rounding tally.Rounding
	cut      cutError
	// seed seeds the bounds on the error of the cut, which are random.
	seed uint64
}

// mostCounted is the most values of a column that are counted. More would add little,
// as the reference draws stop at about as many.
const mostCounted = 400_000

// spans calls visit with the span of the value in each of some rows, or in an evenly spread few.
func (b boundedColumn) spans(from, to int, visit func(tally.Span)) {
	source, count := stream.New(b.seed, uint64(from*b.rows.Dim+b.column)), min(to-from, mostCounted)
	for k := range count {
		row := from + int(int64(k)*int64(to-from)/int64(count))
		x := b.rows.Points[row*b.rows.Dim+b.column]
		errorBound := b.rounding.ErrorBound(x)
		below, above := b.cut.bounds(x, stream.Uniform(source))
		visit(tally.Span{Low: x - errorBound - below, High: x + errorBound + above})
	}
}

func (b boundedColumn) count(from int, cuts []float64) tally.Below {
	h := tally.NewHistogram(len(cuts) + 1)
	b.spans(from, b.rows.Len(), func(s tally.Span) { h.Place(cuts, s) })
	return tally.Cumulate(h)
}

// A distribution is a reference's distribution function at some of its quantiles.
type distribution struct {
	cuts  []float64
	below tally.Below
	// first is 1 if the first cell holds only values that count as 0, and otherwise 0.
	first int
	// allowed is how far the distribution function of correct draws may be from it.
	allowed float64
}

// newDistribution takes the cuts from the first reference draws, and counts the rest.
// The cuts keep clear of what the sample's rounding does to a value that many draws share.
func newDistribution(reference boundedColumn, stored tally.Rounding, allowed float64) distribution {
	// At 100,000 draws a cell holds a sixth of the margin.
	const mostCells, pilotPerCell, pilotShare = 512, 32, 8
	cells := max(2, min(mostCells, reference.rows.Len()/pilotShare/pilotPerCell))
	split := min(cells*pilotPerCell, reference.rows.Len()/2)
	var pilot []tally.Span
	reference.spans(0, split, func(s tally.Span) { pilot = append(pilot, tally.Around(s.Middle(), stored.ErrorBound(s.Middle()))) })

	d, floor := distribution{allowed: allowed}, floorOf(stored)
	d.cuts = slices.DeleteFunc(tally.EvenCuts(pilot, cells), func(cut float64) bool { return cut <= floor })
	if slices.ContainsFunc(pilot, func(s tally.Span) bool { return s.High < floor }) {
		d.cuts, d.first = slices.Insert(d.cuts, 0, floor), 1
	}
	d.below = reference.count(split, d.cuts)
	return d
}

// floorOf returns the value below which stored draws all count as 0: two steps of their rounding.
func floorOf(stored tally.Rounding) float64 {
	const ofSimulation = 1e-290 // package sim keeps no digits below 1e-300
	return max(4*stored.Absolute, ofSimulation)
}

// test is the Kolmogorov–Smirnov test of a named column against the distribution.
func (d distribution) test(sample boundedColumn, name string, level float64) comparison {
	seen := sample.count(0, d.cuts)
	found := compareShares(name, d.cuts, tally.Kolmogorov(seen, d.below, d.allowed, level))
	found.effect = tally.KolmogorovEffect(seen, d.below, d.first, d.allowed, level)
	return found
}

// addDistributions reports the column whose distribution function is furthest out.
func (r *report) addDistributions(columns []comparison) {
	var effect tally.Effect
	for _, c := range columns {
		effect = effect.Worse(c.effect)
	}
	r.addUnlessExplained("distribution", verdict.Furthest(columns).Statistic)
	r.effects = append(r.effects, func(times float64, u *Unseen) { u.Distribution = min(1, effect.With(times)) })
}

func (t *rows) columnName(c int) string {
	return pick(t.Normalize, "the weight of ", "") + t.layout.Name(c)
}

// testColumns tests some columns side by side.
func (t *rows) testColumns(ctx context.Context, columns []int, test func(column int) comparison) ([]comparison, error) {
	results := make([]comparison, len(columns))
	err := blocks.Run(ctx, len(columns), t.Workers, func() blocks.Worker {
		return func(k int) func() error {
			results[k] = test(columns[k])
			return func() error { return nil }
		}
	})
	return results, err
}

// byColumns holds each column's distribution function against that in reference rows of the claim.
func (t *rows) byColumns(ctx context.Context, r *report, reference empirical.Sample, level float64) error {
	width := t.sample.Dim
	results, err := t.testColumns(ctx, evenlySpaced(width, width), func(c int) comparison {
		d := newDistribution(boundedColumn{rows: reference, column: c, rounding: t.rounding}, t.rounding, t.allowedChance())
		return d.test(boundedColumn{rows: t.sample, column: c, rounding: t.rounding}, t.columnName(c), level/float64(width))
	})
	if err == nil {
		r.addDistributions(results)
	}
	return err
}
