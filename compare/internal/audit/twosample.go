package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/verdict"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/sim"
)

// referenceSeed mixes a seed with the sample's first values. So the reference is
// never the sample itself, and is a fresh one for each sample.
func referenceSeed(seed uint64, values []float64) uint64 {
	for _, x := range values[:min(len(values), 256)] {
		seed = stream.New(seed, math.Float64bits(x)).Uint64()
	}
	return seed
}

// referenceDraws returns how many reference draws go with n draws. Four times as
// many widen a margin by an eighth.
func referenceDraws(n int) int { return max(5000, min(4*n, max(n/2, 400_000))) }

// pilotRows returns how many of m reference rows shape the two-sample tests, and are not counted.
func pilotRows(m int) int { return max(1, min(m/5, 4000)) }

// affordable lowers a number of draws to a few seconds' work, and 128 MB of values.
func affordable(n int, work, values float64) int {
	const mostWork, mostValues = 1e9, 1 << 24
	return int(max(2, min(float64(n), mostWork/work, mostValues/values)))
}

// A feature is a number made from a row. Those with boundsEffect speak for what a pass could have missed.
type feature struct {
	family, name string
	boundsEffect bool
	of           func(row []float64) tally.Span
}

// cuts returns the feature's quantiles in some rows.
func (f feature) cuts(pilot empirical.Sample) []float64 {
	var spans []tally.Span
	for row := range slices.Chunk(pilot.Points, pilot.Dim) {
		spans = append(spans, f.of(row))
	}
	return tally.Cuts(spans)
}

func (f feature) count(rows empirical.Sample, cuts []float64) tally.Histogram {
	h := tally.NewHistogram(len(cuts) + 1)
	for row := range slices.Chunk(rows.Points, rows.Dim) {
		h.Place(cuts, f.of(row))
	}
	return h
}

// A comparison is a two-sample test, in the interval where the sample is furthest from the reference.
type comparison struct {
	verdict.Statistic
	// family is the name of the check.
	family string
	// effect is zero unless the test speaks for what a pass could have missed.
	effect tally.Effect
}

// compareShares puts into words a test of the share of the draws in which a number lies in an interval.
func compareShares(subject string, cuts []float64, c tally.Count) comparison {
	event := subject + " " + interval(cuts, c)
	c.Note = "the share of the draws in which " + event
	c.Finding = fmt.Sprintf("%s in %.3g%% of the draws, for %.3g%% of the model's", event, 100*c.Estimate, 100*c.Target)
	return comparison{Statistic: c.Statistic}
}

// interval says where the values between two edges lie.
func interval(cuts []float64, c tally.Count) string {
	switch {
	case c.From == 0 && c.To > len(cuts):
		return "takes any value"
	case c.From == 0:
		return fmt.Sprintf("is below %.4g", cuts[c.To-1])
	case c.To > len(cuts):
		return fmt.Sprintf("is above %.4g", cuts[c.From-1])
	}
	return fmt.Sprintf("is between %.4g and %.4g", cuts[c.From-1], cuts[c.To-1])
}

// allowedChance returns by how much a chance may differ between the sample and reference
// draws of the claim, which may meet the default tolerance in different ways.
func (c Claim) allowedChance() float64 {
	if c.Truncation.Jumps > 0 && !c.trueWeights || c.Truncation.Threshold > 0 || c.hasExactSticks() {
		return 0
	}
	return 2*sim.DefaultTolerance + c.referenceError
}

// twoSample holds the features of independent rows against those of reference rows.
func (c Claim) twoSample(
	ctx context.Context, r *report, features []feature, sample, reference empirical.Sample, level float64,
) error {
	// The cuts must not depend on the rows that are counted.
	pilot, n, m := reference, sample.Len(), reference.Len()
	split := pilotRows(m) * reference.Dim
	pilot.Points, reference.Points = reference.Points[:split], reference.Points[split:]
	allowed := c.allowedChance()
	level /= float64(len(features))
	r.costly = m < referenceDraws(n)
	return c.compareFeatures(ctx, r, features, func(f feature) comparison {
		cuts := f.cuts(pilot)
		seen, expected := tally.Cumulate(f.count(sample, cuts)), tally.Cumulate(f.count(reference, cuts))
		found := compareShares(f.name, cuts, tally.TwoSample(seen, expected, allowed, level))
		if f.boundsEffect {
			found.effect = tally.TwoSampleEffect(seen, expected, allowed, level)
			if r.costly { // more draws would get no more reference draws
				found.effect.Floor += found.effect.Noise * math.Sqrt(float64(n)/float64(n+m))
				found.effect.Noise *= 1 - math.Sqrt(float64(n)/float64(n+m))
			}
		}
		return found
	})
}

// compareFeatures tests each feature, and reports the furthest out of each family. A
// wrong family upsets those after it, so only the first gets a finding.
func (c Claim) compareFeatures(ctx context.Context, r *report, features []feature, test func(feature) comparison) error {
	var worst []comparison
	var effect tally.Effect
	err := blocks.Run(ctx, len(features), c.Workers, func() blocks.Worker {
		return func(k int) func() error {
			found := test(features[k])
			found.family = features[k].family
			return func() error {
				effect = effect.Worse(found.effect)
				if at := slices.IndexFunc(worst, func(w comparison) bool { return w.family == found.family }); at < 0 {
					worst = append(worst, found)
				} else if found.Excess() > worst[at].Excess() {
					worst[at] = found
				}
				return nil
			}
		}
	})
	for _, w := range worst {
		r.addUnlessExplained(w.family, w.Statistic)
	}
	r.effects = append(r.effects, func(times float64, u *Unseen) { u.Chance = min(1, max(u.Chance, effect.With(times))) })
	return err
}
