package audit

import (
	"context"
	"fmt"
	"slices"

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

// A gap is where a column's distribution function is furthest from its reference's.
type gap struct {
	tally.Count
	column int
	event  string
	effect tally.Effect
}

func (d distribution) test(sample boundedColumn, level float64) gap {
	seen := sample.count(0, d.cuts)
	c := tally.Kolmogorov(seen, d.below, d.allowed, level)
	return gap{Count: c, column: sample.column, event: interval(d.cuts, c), effect: tally.KolmogorovEffect(seen, d.below, d.first, d.allowed, level)}
}

// addGaps reports the gap that is furthest out, with a finding unless one has been made.
func (t *rows) addGaps(r *report, gaps []gap) {
	worst, effect := gaps[0], tally.Effect{}
	for _, g := range gaps {
		if g.Excess() > worst.Excess() {
			worst = g
		}
		effect = effect.Worse(g.effect)
	}
	event := pick(t.Normalize, "the weight of ", "") + t.layout.Name(worst.column) + " " + worst.event
	check := worst.Check("distribution", "the share of the draws in which "+event)
	if r.failed() {
		r.checks = append(r.checks, check)
	} else {
		r.add(check, sharesFinding(event, worst.Count))
	}
	r.effects = append(r.effects, func(times float64, u *Unseen) { u.Distribution = min(1, effect.With(times)) })
}

func sharesFinding(event string, c tally.Count) string {
	return fmt.Sprintf("%s in %.3g%% of the draws, for %.3g%% of the model's", event, 100*c.Seen, 100*c.Expected)
}

// gaps tests some columns side by side.
func (t *rows) gaps(ctx context.Context, columns []int, test func(column int) gap) ([]gap, error) {
	gaps := make([]gap, len(columns))
	err := blocks.Run(ctx, len(columns), t.Workers, func() blocks.Worker {
		return func(k int) func() error {
			gaps[k] = test(columns[k])
			return func() error { return nil }
		}
	})
	return gaps, err
}

// byColumns holds each column's distribution function against that in reference rows of the claim.
func (t *rows) byColumns(ctx context.Context, r *report, reference empirical.Sample, level float64) error {
	width := t.sample.Dim
	gaps, err := t.gaps(ctx, evenlySpaced(width, width), func(c int) gap {
		d := newDistribution(boundedColumn{rows: reference, column: c, rounding: t.rounding}, t.rounding, t.allowedChance())
		return d.test(boundedColumn{rows: t.sample, column: c, rounding: t.rounding}, level/float64(width))
	})
	if err == nil {
		t.addGaps(r, gaps)
	}
	return err
}
