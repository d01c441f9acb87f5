package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A cause may explain a failure. It is named only if a refit confirms it.
type cause struct {
	// confirmed does the refit.
	confirmed func(ctx context.Context) bool
	// findings replace the report's if it is.
	findings []string
}

// nameCause takes the findings of the first cause that is confirmed.
func (r *report) nameCause(ctx context.Context) {
	for _, s := range r.causes {
		if s.confirmed(ctx) {
			r.findings = s.findings
			return
		}
	}
}

// passes reports whether a sample passes every test of a claim.
func (c Claim) passes(ctx context.Context, sample empirical.Sample) bool {
	c.refit = true
	outcome, err := Run(ctx, c, sample)
	return err == nil && outcome.Verdict == verdict.Pass
}

// suspectMass suspects that the mass is so many times the model's.
func (c Claim) suspectMass(r *report, factor float64, finding string) {
	r.causes = append(r.causes, cause{findings: []string{finding}, confirmed: func(ctx context.Context) bool {
		refitted, err := c.model().WithMass(factor * c.model().Mass())
		c.Law = Prior{refitted}
		return err == nil && c.passes(ctx, c.given)
	}})
}

// suspectRemainder suspects that totals lack the mean of their remainder, or have it unsaid.
func (c Claim) suspectRemainder(r *report) {
	switch {
	case c.cutByHand():
		c.Truncation.Mean, c.Truncation.Drop = c.Truncation.Drop, !c.Truncation.Drop
	case !c.Truncation.Mean && !c.Truncation.Drop && verdict.Overall(r.checks[:len(r.checks)-1]) != verdict.Fail:
		c.Truncation.Mean = true // only the distribution functions are off, and a mean hides the smallest values
	default:
		return
	}
	hint := fmt.Sprintf("the draws fit --remainder %s: give that flag if they %s the mean of the jumps that were cut",
		pick(c.Truncation.Drop, "drop", "mean"), pick(c.Truncation.Drop, "do not add", "add"))
	r.causes = slices.Insert(r.causes, 0, cause{
		findings:  append(slices.Clone(r.findings), hint),
		confirmed: func(ctx context.Context) bool { return c.passes(ctx, c.given) },
	})
}

// fitsWithLargest reports whether the sizes pass once each draw is given a larger one.
// Given the second arrival of a Poisson process, the first is uniform before it.
func (m atomSample) fitsWithLargest(ctx context.Context, v sizeProcess, level float64) bool {
	if v.Jumps > 0 {
		v.Jumps++
	}
	source := stream.New(m.Seed, 0)
	result, err := v.Test(ctx, m.draws(), func(sizes []float64, draw int) []float64 {
		sizes = m.sizesOf(v, append(sizes, 0), draw)
		end := v.Measure.Tail(v.Floor)
		if len(sizes) > 1 {
			sizes[0] = v.Measure.InverseTail(stream.Uniform(source) * v.Measure.Tail(sizes[1]))
		} else if stream.Uniform(source) < end/(1+end) { // there was one arrival, and not none
			sizes[0] = v.Measure.InverseTail(stream.Uniform(source) * end)
		}
		sizes[0] = min(sizes[0], mostValue)
		return sizes
	}, level)
	return err == nil && len(result.Findings) == 0
}
