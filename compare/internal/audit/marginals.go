package audit

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/verdict"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/sim"
)

// A cutError bounds the error E of a total whose small jumps were dropped, or replaced by their mean.
type cutError struct {
	// rootSquare bounds the root mean square of E, and mean the mean of those jumps.
	rootSquare, mean float64
	// relative, if set, also bounds the root mean square, as a share of the total.
	relative float64
	// spread is that of the total.
	spread float64
}

// bounds turns a uniform number into bounds on −E and on E. They are stochastically
// larger than those, by Chebyshev's and Markov's inequalities, and E does not depend on
// the jumps that were kept. So a total plus its bound is stochastically above the model's law.
func (e cutError) bounds(total, uniform float64) (below, above float64) {
	size := e.rootSquare
	if e.relative > 0 {
		size = min(size, e.relative*total)
	}
	size /= math.Sqrt(uniform)
	return min(size, e.mean), min(size, e.mean/uniform)
}

// cutErrors returns the error of each coordinate of a series that is cut at some sizes.
func cutErrors(s *series.Representation, dim int, logCuts []float64) []cutError {
	left := s.BelowEach(logCuts)
	errs, means, biases := make([]cutError, dim), s.Mean(left), s.Mean(s.Missed(left))
	for part, p := range s.Parts {
		deviation := math.Exp(left(part, 2) / 2)
		for _, group := range p.Groups {
			for place, i := range group {
				errs[i].rootSquare = math.Hypot(errs[i].rootSquare, p.Factor(place)*deviation)
			}
		}
	}
	for i, bias := range biases {
		errs[i].rootSquare, errs[i].mean, errs[i].spread = math.Hypot(errs[i].rootSquare, bias), means[i], s.SpreadOf(i)
	}
	return errs
}

// allowedErrors returns for each column the larger error of the default cut and of the claim's,
// and whether that is the claim's for some column.
func (t *rows) allowedErrors() (errs []cutError, coarser bool) {
	d := t.layout.Dim
	for s, set := range t.sets {
		if s > 0 && set.Homogeneous() && set.Equal(t.sets[s-1]) {
			errs = append(errs, errs[(s-1)*d:]...)
			continue
		}
		series := series.New(set, t.Truncation.Drop)
		own := cutErrors(series, d, series.LogThresholds(sim.DefaultTolerance, false))
		if t.cutByHand() {
			for i, e := range cutErrors(series, d, t.logCuts(series, t.sample.Len()*len(t.sets))) {
				coarser = coarser || e.rootSquare > own[i].rootSquare
				own[i].rootSquare, own[i].mean = max(own[i].rootSquare, e.rootSquare), max(own[i].mean, e.mean)
			}
		}
		errs = append(errs, own...)
	}
	return errs, coarser
}

// marginalSampler draws totals of a Lévy measure. It prefers the plain series, whose
// error is exact, to a table of the remainder's law, whose error is an estimate.
//
// A table is hardest to make for jumps of nearly one size, whose sum has narrow peaks.
// Their series is hardly longer than mean²/variance, and is used until no peak holds 1%.
func marginalSampler(m crv.Measure, opt sim.Options) (*sim.Sampler, error) {
	const shortSeries, longestOfPeaks, hardly = 128, 2500, 1.5
	opt.Truncation = sim.Truncation{Mean: true}
	sampler, err := sim.New(crv.Scalar(m), opt)
	if err == nil {
		jumps := sampler.JumpsPerDraw()
		if jumps <= shortSeries || jumps <= min(longestOfPeaks, hardly*m.Moment(1)/m.Moment(2)*m.Moment(1)) {
			return sampler, nil
		}
	}
	opt.Truncation.Mean = false
	return sim.New(crv.Scalar(m), opt)
}

// marginalDistribution draws the reference for a column with a Lévy measure.
func (t *rows) marginalDistribution(ctx context.Context, m crv.Measure, stored tally.Rounding) (distribution, error) {
	sampler, err := marginalSampler(m, sim.Options{Seed: t.Seed, FixedSeed: true, Workers: t.Workers})
	if err != nil {
		return distribution{}, err
	}
	stated := sampler.RelativeError() * series.New(crv.Scalar(m), false).Spread()
	cut := cutError{rootSquare: stated, mean: math.Inf(1), relative: sim.DefaultTolerance}
	// The sample and the reference may each come from a table, which package sim
	// holds to a twentieth of the tolerance. This is twice that for both.
	const tables = sim.DefaultTolerance / 5
	const underflow = 1e-300
	values, err := sampler.Sample(ctx, affordable(min(referenceDraws(t.sample.Len()), mostCounted), sampler.JumpsPerDraw()+1, 1))
	if err != nil {
		return distribution{}, err
	}
	reference := boundedColumn{
		rows: empirical.Sample{Dim: 1, Points: values}, cut: cut, seed: t.Seed + 1,
		rounding: tally.Rounding{Relative: m.Accuracy(), Absolute: underflow},
	}
	return newDistribution(reference, stored, tables), nil
}

// shownRounding returns the coarsest rounding that some columns show. The increments
// of a path do not show that of the stored values.
func (a *totals) shownRounding(columns []int) tally.Rounding {
	shown := a.rounding
	if a.Path > 1 {
		return shown
	}
	shown.Relative = 0
	for _, c := range columns {
		shown.Relative = max(shown.Relative, a.rounding.ShownRelative(a.sample.Points[c:], a.sample.Dim))
	}
	return shown
}

// column returns a column of the sample with the errors that it may have.
func (a *totals) column(c int, stored tally.Rounding) boundedColumn {
	cut := a.cuts[c]
	if !a.cutByHand() && !a.Truncation.Mean && !a.Truncation.Drop {
		cut.relative = sim.DefaultTolerance // the default keeps even a hierarchical total's small values
	}
	return boundedColumn{rows: a.sample, column: c, rounding: stored, cut: cut, seed: a.Seed + 2}
}

// byMarginals holds each column's distribution function against draws of its marginal.
// Columns of one law share those draws.
func (a *totals) byMarginals(ctx context.Context, r *report) error {
	// Preparing a marginal's sampler takes about as long as checking so many values.
	const leastLaws, valuesPerLaw = 8, 100_000
	classes := a.battery.Classes()
	tested := evenlySpaced(len(classes), max(leastLaws, len(a.sample.Points)/valuesPerLaw))
	if len(tested) < len(classes) {
		r.remarks = append(r.remarks, fmt.Sprintf("the Kolmogorov distance speaks for %d of the %d marginal laws; "+
			"from %d draws on, all are tested",
			len(tested), len(classes), valuesPerLaw))
	}
	var results []comparison
	for _, class := range tested {
		columns := classes[class]
		marginal, _ := a.battery.Marginal(columns[0])
		stored := a.shownRounding(columns)
		d, err := a.marginalDistribution(ctx, marginal, stored)
		if err != nil {
			untested := verdict.Statistic{Note: "the distribution function of " + a.layout.Name(columns[0]) + " was not tested"}
			r.remarks = append(r.remarks, untested.Note+": "+err.Error())
			results = append(results, comparison{Statistic: untested, effect: tally.Effect{Floor: 1}})
			continue
		}
		some, err := a.testColumns(ctx, columns, func(c int) comparison {
			return d.test(a.column(c, stored), a.columnName(c), a.columnLevel)
		})
		if err != nil {
			return err
		}
		results = append(results, some...)
	}
	r.addDistributions(results)
	return ctx.Err()
}
