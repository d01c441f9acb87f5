package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/sim"
)

// This file tests sticks: atoms that keep the order in which they came, which is size-biased.
// They are held against reference draws.

func (c Claim) hasSticks() bool { return c.Truncation.Sticks > 0 }

// hasExactSticks reports whether the reference draws of sticks make no error in their remainder.
func (c Claim) hasExactSticks() bool {
	model, ok := c.mixedModel()
	return ok && c.hasSticks() && series.New(model, true).NewRest().Exact()
}

// firstSticks returns those of a draw's values that the claim speaks of. More sticks than it
// states do no harm, unless something stands in for them.
func (c Claim) firstSticks(jumps []float64) ([]float64, error) {
	sticks, dim := c.Truncation.Sticks, c.Law.Dim()
	switch {
	case sticks == 0 || len(jumps) <= sticks*dim:
		return jumps, nil
	case c.Truncation.Last || c.RemainderRow:
		return nil, fmt.Errorf("a draw has %d sticks, so its remainder is not that of --sticks %d", len(jumps)/dim, sticks)
	}
	return jumps[:sticks*dim], nil
}

// stickNumbers lists the sticks that are tested, from 1: the powers of two, and the last two.
func stickNumbers(sticks int) []int {
	numbers := []int{max(sticks-1, 1), sticks}
	for k := 1; k < sticks; k *= 2 {
		numbers = append(numbers, k)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// stickFeatures lists some sticks and, for some coordinates, the sums up to them. Of a Pitman–Yor
// process, what such a sum leaves is a sufficient statistic for the strength.
func (m atomSample) stickFeatures(coordinates []int) (features []drawFeature) {
	for _, k := range stickNumbers(m.Truncation.Sticks) {
		name := fmt.Sprintf("%sstick %d", pick(m.dim > 1, "the largest coordinate of ", ""), k)
		features = append(features, drawFeature{feature{family: "sticks", name: name}, func(a *atoms, draw int) tally.Span {
			size := a.size(draw, k-1)
			return tally.Around(size, a.errorOfSticks(size, k))
		}})
		for _, i := range coordinates {
			name := pick(m.Normalize, "the weight left after stick", "the sum up to stick")
			name += fmt.Sprintf(" %d", k) + pick(m.dim > 1, fmt.Sprintf(" in coordinate %d", i+1), "")
			features = append(features, drawFeature{feature{family: "sticks", name: name}, func(a *atoms, draw int) tally.Span {
				rows := a.draw(draw)
				rows = rows[:min(k*a.width(), len(rows))]
				sum := sumOver(rows[min(jumpAt+i, len(rows)):], a.width())
				return tally.Around(pick(m.Normalize, 1-sum, sum), a.errorOfSticks(sum, k))
			}})
		}
	}
	return features
}

// errorOfSticks bounds the rounding of a value that is made from so many sticks. A stick is
// made from all the breaks before it, each of which may have lost its distance from 1.
func (a *atoms) errorOfSticks(value float64, sticks int) float64 {
	return a.rounding.ErrorBound(value) + float64(sticks)*a.rounding.Absolute
}

// bySticks is byDraws for sticks. Their reference draws are made in batches, of which only the
// features are kept, so that there can be twice as many as the sample has.
func (m atomSample) bySticks(ctx context.Context, r *report, level float64) error {
	drawFeatures := m.drawFeatures()
	var reference empirical.Sample
	wanted := referenceDraws(m.draws())
	for made, batch := 0, m; made < min(wanted, 2*m.draws()); batch.Seed++ {
		draws, err := batch.referenceAtoms(ctx, wanted-made)
		if err != nil {
			return err
		}
		table := draws.tabulate(drawFeatures)
		reference.Dim, reference.Points, made = table.Dim, append(reference.Points, table.Points...), made+draws.draws()
	}
	return m.compareDraws(ctx, r, drawFeatures, reference, level)
}

// suspectSticks suspects the usual misunderstandings of what a matrix of sticks holds.
func (m atomSample) suspectSticks(r *report) {
	suspect := func(finding string, change func(c *Claim)) {
		changed := m.Claim
		change(&changed)
		r.causes = append(r.causes, cause{
			findings: []string{finding}, confirmed: func(ctx context.Context) bool { return changed.passes(ctx, m.given) },
		})
	}
	if m.sorted() {
		suspect(fmt.Sprintf("the atoms are sorted, and fit as the largest: give --jumps %d", m.Truncation.Sticks), func(c *Claim) {
			c.Truncation.Jumps, c.Truncation.Sticks, c.Truncation.Last = c.Truncation.Sticks, 0, false
		})
	}
	switch last := m.holdsWeights(); {
	case m.RemainderRow && m.Wide:
		suspect(fmt.Sprintf("the remainder fits as the rest itself, not its mean: give --sticks %d --remainder last", m.Truncation.Sticks+1),
			func(c *Claim) {
				c.Truncation, c.RemainderRow = sim.Truncation{Sticks: c.Truncation.Sticks + 1, Last: true}, false
			})
	case m.RemainderRow:
	case !m.Normalize:
		suspect("the sticks fit as weights: give --normalize", func(c *Claim) { c.Normalize = true })
	case last && !m.Truncation.Last:
		suspect("the sticks fit --remainder last: give that flag if the last one takes the rest", func(c *Claim) {
			c.Truncation.Last, c.Truncation.Drop = true, false
		})
	case m.Truncation.Last && !m.sumsToOne():
		suspect("the sticks fit --remainder drop: the last one does not take the rest", func(c *Claim) { c.Truncation.Last = false })
	}
}

// sumsToOne reports whether the weights of every draw do, as far as their rounding shows.
func (a *atoms) sumsToOne() bool {
	totals := make([]float64, a.dim)
	for draw := range a.draws() {
		a.totals(draw, totals)
		if slices.Min(totals) < 1-a.errorOfSticks(1, a.count(draw)) {
			return false
		}
	}
	return true
}

// sorted reports whether every draw's sizes fall.
func (a *atoms) sorted() bool {
	for draw := range a.draws() {
		for k := 1; k < a.count(draw); k++ {
			if a.size(draw, k) > a.size(draw, k-1) {
				return false
			}
		}
	}
	return true
}
