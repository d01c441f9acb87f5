package paired

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/stream"
	"github.com/crvsim/crvsim/sim"
)

const (
	// fewestDraws is the least number of draws on which a law can pass.
	fewestDraws = 1000
	// Where they are cheap, more draws than that sharpen the checks.
	generousDraws, generousWork = 100_000, 1e7
	// No more of a sample than this is drawn.
	keptDraws, keptNumbers = 1_000_000, 10_000_000
)

func (r *run) mostDraws() float64 {
	return float64(max(fewestDraws, min(keptDraws, keptNumbers/r.models[0].Dim())))
}

// drawsForJumps returns how many draws hold so many of the jumps that carry the variance.
// A draw has about M₁²/M₂ or 6·M₂²/M₄ of them; for a gamma measure each is the mass.
func (r *run) drawsForJumps(jumps float64) float64 {
	perJump := 0.0
	for _, m := range r.models {
		marginal := m.Marginal()
		first, second, fourth := marginal.Moment(1), marginal.Moment(2), marginal.Moment(4)
		if perJump = max(perJump, second/first/first); !math.IsInf(fourth, 1) {
			perJump = max(perJump, fourth/second/second/6)
		}
	}
	return math.Ceil(jumps * perJump * (1 - 1e-9))
}

// neededDraws is the number of draws that a test of a law takes.
func (r *run) neededDraws() float64 {
	return max(fewestDraws, min(r.drawsForJumps(1000), r.mostDraws()))
}

// chooseDraws returns the size of a sample, given the work of one draw.
func (r *run) chooseDraws(work float64) int {
	needed := r.neededDraws()
	switch {
	case r.opt.Draws > 0:
		return int(min(float64(r.opt.Draws), r.mostDraws()))
	case needed*work > workBudget:
		return int(glanceBudget / work)
	}
	return int(max(needed, min(generousDraws, generousWork/work, r.mostDraws())))
}

// shortfall says why so many draws are too few to test a law, if they are.
func (r *run) shortfall(draws int) string {
	const fewestJumps = 100
	switch needed := r.neededDraws(); {
	case r.drawsForJumps(fewestJumps) > r.mostDraws():
		return fmt.Sprintf("the mass is too small to test the laws: the %.0f draws that a run can keep hold under %d large jumps", r.mostDraws(), fewestJumps)
	case float64(draws) >= needed:
		return ""
	case r.opt.Draws > 0:
		return fmt.Sprintf("to test the laws takes %.0f draws, and this run made %d", needed, draws)
	default:
		return fmt.Sprintf("to test the laws takes %.0f draws, which is more work than a run takes on by itself", needed)
	}
}

// drawVectors draws the two vectors together. There are none if one is too much work.
func (r *run) drawVectors(ctx context.Context, p plan) (rows [2][]float64, err error) {
	pairs, work := p.forVectors.Load()
	draws := r.chooseDraws(work)
	r.Draws, r.Needed = max(draws, r.opt.Draws), r.neededDraws()
	if draws == 0 {
		return rows, nil
	}
	if err := (stream.Schedule{Jumps: pairs, Work: work}).Check(r.Draws); err != nil {
		return rows, err
	}
	s := r.schedule(vectorStage)
	coupled, err := sim.FromCoupling(p.forVectors, sim.CoupledOptions{Seed: s.Seed, Workers: s.Workers, Progress: s.Progress})
	if err != nil {
		return rows, err
	}
	block, err := coupled.Sample(ctx, draws)
	return [2][]float64{block.X, block.Partner}, err
}

var sideNames = [2]string{"X", "Y"}

// addLaws tests the coupled vectors, and then the series by which each model is simulated
// on its own. The series of a model's own comonotone partner adds nothing.
func (r *run) addLaws(ctx context.Context, coupling crv.Coupling, vectors [2][]float64, ownPartner bool) error {
	for side, rest := range coupling.Rest {
		check, draws, err := r.testLaw(ctx, "law of "+sideNames[side], r.models[side], vectors[side], lawShare, rest)
		if err != nil {
			return err
		}
		r.addUnless(r.shortfall(draws), check)
	}
	if err := r.addSeries(ctx, 0); err != nil || ownPartner {
		return err
	}
	return r.addSeries(ctx, 1)
}

func (r *run) testLaw(ctx context.Context, name string, model crv.Model, rows []float64, share float64, rest crv.Remainder) (check verdict.Check, draws int, err error) {
	if draws = len(rows) / model.Dim(); draws == 0 {
		return verdict.Check{Name: name, Side: verdict.TwoSided, Verdict: verdict.Inconclusive, Note: "no draws"}, 0, nil
	}
	if first, ok := onDiagonal(rows, model.Dim()); ok && model.IsComonotone() {
		model, rows = crv.Scalar(model.Marginal()), first
	}
	check, err = law.Check(ctx, name, model, rows, share*r.opt.Level, rest.Variance, rest.Accuracy+model.Marginal().Accuracy(), r.opt.Workers)
	return check, draws, err
}

// onDiagonal returns the first coordinate of the rows, if every other one equals it.
func onDiagonal(rows []float64, dim int) (first []float64, ok bool) {
	for row := range slices.Chunk(rows, dim) {
		if slices.ContainsFunc(row, func(x float64) bool { return x != row[0] }) {
			return nil, false
		}
		first = append(first, row[0])
	}
	return first, true
}

// addSeries tests the draws of package sim, cut as the options say, against the model.
// The margins allow for the error that theory gives that cut, and for no more.
func (r *run) addSeries(ctx context.Context, side int) error {
	model, cut := r.models[side], r.opt.Truncation
	sampler, work, err := r.newSampler(side, cut)
	if cut == (sim.Truncation{}) && (err != nil || work*r.neededDraws() > generousWork) {
		const coarse = 0.03
		if sampler, work, err = r.newSampler(side, sim.Truncation{Tolerance: coarse}); err != nil && r.opt.Draws == 0 {
			work, err = math.Inf(1), nil // the mass is too large for any draw
		}
	}
	if err != nil {
		return err
	}
	var rows []float64
	var rest crv.Remainder
	if draws := r.chooseDraws(work); draws > 0 {
		if rows, err = sampler.Sample(ctx, draws); err != nil {
			return err
		}
		rest.Variance = min(sampler.MeanSquaredError(), math.Pow(sampler.RelativeError(), 2)*largestVariance(model))
	}
	check, draws, err := r.testLaw(ctx, "series of "+sideNames[side], model, rows, seriesShare, rest)
	reason := r.shortfall(draws)
	if cut != (sim.Truncation{}) && sampler.RelativeError() > r.opt.Resolution {
		reason = fmt.Sprintf("the cut moves %s by %.2g%% of a standard deviation, which is more than the resolution", sideNames[side], 100*sampler.RelativeError())
	}
	r.addUnless(reason, check)
	return err
}

// newSampler returns the plain sampler of one model, and the work of a draw.
func (r *run) newSampler(side int, cut sim.Truncation) (*sim.Sampler, float64, error) {
	model, s := r.models[side], r.schedule(firstSeriesStage+side)
	sampler, err := sim.New(model, sim.Options{Truncation: cut, Seed: s.Seed, Workers: s.Workers, Progress: s.Progress})
	if err != nil {
		return nil, 0, err
	}
	return sampler, sampler.WorkPerDraw(), nil
}

func largestVariance(model crv.Model) (variance float64) {
	for _, class := range crv.Classes(model) {
		variance = max(variance, model.Covariance(class[0], class[0]))
	}
	return variance
}
