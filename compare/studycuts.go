package compare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	nested "github.com/crvsim/crvsim/compare/internal/study/cuts"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/truncation"
	"gonum.org/v1/gonum/floats"
)

// The size of the truncation study's simulation. Work is in sim's unit.
const (
	cutsWork       = 3e8
	cutsLeastDraws = 200
	cutsMostDraws  = 500_000
)

// A cutSimulation draws the cuts that the budget allows from one series of jumps.
type cutSimulation struct {
	model  crv.Model
	series *truncation.Series
	opt    TruncationOptions
	cuts   []*studiedCut
	places []int // of each cut among the sampler's errors
	width  int   // the number of those
	nested *nested.Nested
	draws  int
}

// simulateCuts fills in the simulated columns, or says in each point's note why not.
func simulateCuts(ctx context.Context, model crv.Model, cuts []studiedCut, opt TruncationOptions) error {
	s := &cutSimulation{model: model, series: truncation.New(model, false), opt: opt}
	s.choose(cuts)
	budget := cutsWork / studyEffort(model)
	for len(s.cuts) > 0 {
		err := s.prepare()
		if opt.Draws > 0 && err != nil {
			return err
		}
		if err == nil && (opt.Draws > 0 || s.nested.WorkPerDraw()*cutsLeastDraws <= budget) {
			s.draws = cmp.Or(opt.Draws, int(min(budget/s.nested.WorkPerDraw(), cutsMostDraws)))
			if err := s.estimate(ctx); err != nil {
				return err
			}
			return s.measureDistances(ctx)
		}
		deepest := s.cuts[len(s.cuts)-1]
		if deepest.Note = "so many jumps are simulated only if the number of draws is given"; err != nil {
			deepest.Note = "not simulated: " + err.Error()
		}
		s.cuts = s.cuts[:len(s.cuts)-1]
	}
	return ctx.Err()
}

// choose lists the cuts worth simulating, by their number of jumps. A level that
// the tolerance needs may lie far past the grid, and must not take all the draws.
func (s *cutSimulation) choose(cuts []studiedCut) {
	deepest := 0.0
	for i := range cuts {
		switch c := &cuts[i]; {
		case c.Exact == nil:
		case c.Jumps == nil || c.Tolerance != nil && *c.Jumps > 2*deepest:
			c.Note = "a level far past the grid is not simulated"
		case c.meanSquared < 1e-200:
			c.Note = "an error of next to nothing is not simulated"
		default:
			if s.cuts = append(s.cuts, c); c.Tolerance == nil {
				deepest = max(deepest, *c.Jumps)
			}
		}
	}
	slices.SortStableFunc(s.cuts, func(a, b *studiedCut) int { return cmp.Compare(*a.Jumps, *b.Jumps) })
}

// prepare builds the sampler. Its reference goes on until it lacks a hundredth of
// the smallest mean squared error, or has eight times the jumps of the deepest cut.
func (s *cutSimulation) prepare() (err error) {
	var counts, thresholds []float64
	least := math.Inf(1)
	for _, c := range s.cuts {
		if least = min(least, *c.Exact); c.Method == LargestJumps {
			counts = append(counts, c.level)
		} else {
			thresholds = append(thresholds, c.level)
		}
	}
	counts, thresholds = slices.Compact(counts), slices.Compact(thresholds)
	opt := nested.NestedOptions{Thresholds: thresholds, Seed: s.opt.Seed, Workers: s.opt.Workers, Progress: studyStage(s.opt.Progress, 0, 2)}
	for _, count := range counts {
		opt.Jumps = append(opt.Jumps, int(min(count, 1e18)))
	}
	enough := s.series.Sizes.TailAtLog(s.series.LogThreshold(math.Log(least / 10 * s.series.Spread())))
	opt.Horizon = min(enough, 8**s.cuts[len(s.cuts)-1].Jumps)

	s.places, s.width = nil, 2*(len(counts)+len(thresholds))
	for _, c := range s.cuts {
		place := 2 * slices.Index(counts, c.level)
		if c.Method == AboveThreshold {
			place = 2 * (len(counts) + slices.Index(thresholds, c.level))
		}
		if c.Remainder == Dropped {
			place++
		}
		s.places = append(s.places, place)
	}
	s.nested, err = nested.NewNested(s.model, opt)
	return err
}

// estimate tests each mean squared error, in units of the formula's value.
func (s *cutSimulation) estimate(ctx context.Context) error {
	noise := newCutNoise(s.model)
	tests, scores := make([]catoni.Test, len(s.cuts)), make([]float64, len(s.cuts))
	bounded := make([]bool, len(s.cuts))
	err := studyEach(ctx, len(s.cuts), s.opt.Workers, nil, func(i int) error {
		variance := noise.variance(s.cuts[i])
		if bounded[i] = variance < 1e200; !bounded[i] {
			variance = 0 // the estimate is then the plain mean
		}
		tests[i] = catoni.New(1, variance, s.draws, s.opt.Level/float64(2*len(s.cuts)))
		return nil
	})
	if err != nil {
		return err
	}
	err = s.nested.SquaredErrors(ctx, s.draws, func(squared []float64) {
		for i, c := range s.cuts {
			sum, unit := 0.0, 1/c.meanSquared
			for k := s.places[i]; k < len(squared); k += s.width {
				sum += tests[i].Score(squared[k] * unit)
			}
			scores[i] += sum
		}
	})
	for i, c := range s.cuts {
		relative := func(share float64) *float64 { return studyValue(*c.Exact * math.Sqrt(max(share, 0))) }
		estimate, margin := tests[i].Estimate(scores[i]), tests[i].Margin()+1e-6 // the formula's own error
		if c.Simulated, c.Draws = relative(estimate), s.draws; !bounded[i] {
			c.Note = "there is no margin where the squared error has no usable variance"
			continue
		}
		c.Low, c.High = relative(estimate-margin), relative(estimate+margin)
		if c.Verdict = verdict.Judge("", estimate, 1, margin, TwoSided).Verdict; c.Verdict == Pass && margin >= estimate {
			c.Verdict, c.Note = Inconclusive, "the margin reaches zero where the error comes from rare draws; more draws would narrow it"
		}
	}
	return err
}

// measureDistances finds W₂ between the reference draws and each truncated sample.
func (s *cutSimulation) measureDistances(ctx context.Context) error {
	dim, rows := s.model.Dim(), 20_000
	if dim > 1 {
		rows = int(math.Sqrt(2e6 / float64(dim)))
	}
	reference, truncated, err := s.nested.Sample(ctx, min(rows, s.draws))
	if err != nil {
		return err
	}
	rounding := 1e-13 * floats.Sum(reference) / float64(len(reference))
	return studyEach(ctx, len(s.cuts), s.opt.Workers, studyStage(s.opt.Progress, 1, 2), func(i int) error {
		c := s.cuts[i]
		if c.meanSquared < rounding*rounding { // the draws themselves do not hold so small a difference
			return nil
		}
		a, b := empirical.Sample{Dim: dim, Points: reference}, empirical.Sample{Dim: dim, Points: truncated[s.places[i]]}
		result, err := empirical.Wasserstein(ctx, a, b, empirical.Options{Workers: 1})
		if errors.Is(err, empirical.ErrUncertified) {
			c.Note = "no empirical distance: it could not be certified"
			return nil
		}
		c.Empirical = studyValue(s.series.Relative(result.Cost))
		return err
	})
}
