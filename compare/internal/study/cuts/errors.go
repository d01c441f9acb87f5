package cuts

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/verdict"
)

// formulaError bounds the relative error of an exact value, and widens each margin.
const formulaError = 1e-6

// sideLevel divides the significance level among both sides of every cut.
func (s *simulation) sideLevel() float64 { return s.opt.Level / float64(2*len(s.cuts)) }

// testErrors tests each mean squared error, in units of the formula's value.
func (s *simulation) testErrors(ctx context.Context, noise noise) error {
	tests, scores := make([]catoni.Test, len(s.cuts)), make([]float64, len(s.cuts))
	bounded := make([]bool, len(s.cuts))
	err := study.Each(ctx, len(s.cuts), s.opt.Workers, nil, func(i int) error {
		variance := noise.variance(s.cuts[i])
		bounded[i] = variance < 1e200
		if !bounded[i] {
			variance = 0 // the estimate is then the plain mean
		}
		tests[i] = catoni.New(1, variance, s.draws, s.sideLevel())
		return nil
	})
	if err != nil {
		return err
	}
	err = s.nested.sums(ctx, s.draws, scores, s.opt.Progress.Stage(0, 2), func(d *draw, scores []float64) {
		for i, c := range s.cuts {
			scores[i] += tests[i].Score(d.squaredError(i, c.Drop) / c.meanSquared)
		}
	})
	for i, c := range s.cuts {
		relative := func(share float64) float64 { return c.Exact * math.Sqrt(max(share, 0)) }
		estimate, margin := tests[i].Estimate(scores[i]), tests[i].Margin()+formulaError
		c.Simulated, c.Draws = relative(estimate), s.draws
		if bounded[i] {
			c.judge(relative(estimate-margin), relative(estimate+margin))
		} else {
			c.Note = "there is no margin where the squared error has no usable variance"
		}
	}
	return err
}

// judge holds the exact value against the simulation's margin.
func (c *Cut) judge(low, high float64) {
	c.Low, c.High = low, high
	switch {
	case !(low <= c.Exact && c.Exact <= high):
		c.Verdict = verdict.Fail
	case low > 0:
		c.Verdict = verdict.Pass
	default:
		c.Note = "the margin reaches zero where the error comes from rare draws; more draws would narrow it"
	}
}

// The first draws, of which the empirical distances are taken.
const (
	rowsOnLine = 20_000
	solverWork = 2e6 // rows² × d above one dimension: some milliseconds
)

// measureDistances finds W₂ between the reference draws and each truncated sample.
func (s *simulation) measureDistances(ctx context.Context) error {
	dim, rows := s.nested.dim, rowsOnLine
	if dim > 1 {
		rows = int(math.Sqrt(solverWork / float64(dim)))
	}
	reference, truncated, err := s.sample(ctx, min(rows, s.draws))
	if err != nil {
		return err
	}
	rounding := 1e-13 * floats.Sum(reference) / float64(len(reference))
	return study.Each(ctx, len(s.cuts), s.opt.Workers, s.opt.Progress.Stage(1, 2), func(i int) error {
		c := s.cuts[i]
		if c.meanSquared < rounding*rounding { // the draws themselves do not hold so small a difference
			return nil
		}
		a, b := empirical.Sample{Dim: dim, Points: reference}, empirical.Sample{Dim: dim, Points: truncated[i]}
		result, err := empirical.Wasserstein(ctx, a, b, empirical.Options{Workers: 1})
		if errors.Is(err, empirical.ErrUncertified) {
			c.Note = "no empirical distance: it could not be certified"
			return nil
		}
		c.Empirical = s.series.Relative(result.Cost)
		return err
	})
}

// sample returns the first n reference draws, and the same draws under each cut.
func (s *simulation) sample(ctx context.Context, n int) (reference []float64, truncated [][]float64, err error) {
	dim := s.nested.dim
	reference = make([]float64, n*dim)
	for range s.cuts {
		truncated = append(truncated, make([]float64, n*dim))
	}
	return reference, truncated, s.nested.sums(ctx, n, nil, nil, func(d *draw, _ []float64) {
		copy(reference[d.number*dim:], d.whole)
		for i, c := range s.cuts {
			floats.SubTo(truncated[i][d.number*dim:][:dim], d.whole, d.gap(i, c.Drop))
		}
	})
}
