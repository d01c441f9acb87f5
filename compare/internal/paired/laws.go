package paired

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

var sideNames = [2]string{"X", "Y"}

// addLaws tests the coupled vectors, and then the series by which each model is simulated
// on its own. The series of a model's own comonotone partner adds nothing.
func (r *run) addLaws(ctx context.Context, coupling crv.Coupling, vectors [2][]float64) error {
	for side, rest := range coupling.Rest {
		unseen := func(int) float64 { return rest.Variance }
		check, draws, err := r.testLaw(ctx, "law of "+sideNames[side], r.models[side], vectors[side], lawAlpha, unseen, rest.Accuracy)
		if err != nil {
			return err
		}
		r.addUnless(r.shortfall(draws), check)
	}
	if err := r.addSeries(ctx, 0); err != nil || r.ownPartner {
		return err
	}
	return r.addSeries(ctx, 1)
}

func (r *run) testLaw(ctx context.Context, name string, model crv.Model, rows []float64, alpha float64, unseen func(coordinate int) float64, accuracy float64) (check verdict.Check, draws int, err error) {
	draws = len(rows) / model.Dim()
	if draws == 0 {
		return verdict.Check{Name: name, Side: verdict.TwoSided, Verdict: verdict.Inconclusive, Note: "no draws"}, 0, nil
	}
	if first, ok := onDiagonal(rows, model.Dim()); ok && model.IsComonotone() {
		model, rows = crv.Scalar(model.Marginal()), first
	}
	check, err = laplace.Check(ctx, name, model, rows, alpha*r.opt.Level, unseen, accuracy+model.Marginal().Accuracy(), r.opt.Workers)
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
	var relative float64
	if sampler != nil {
		relative = sampler.RelativeError()
	}
	if draws := r.chooseDraws(work); draws > 0 {
		if rows, err = sampler.Sample(ctx, draws); err != nil {
			return err
		}
	}
	unseen := func(i int) float64 { return relative * relative * model.Covariance(i, i) }
	check, draws, err := r.testLaw(ctx, "series of "+sideNames[side], model, rows, seriesAlpha, unseen, 0)
	reason := r.shortfall(draws)
	if cut != (sim.Truncation{}) && relative > r.opt.Resolution {
		reason = fmt.Sprintf("the cut moves %s by %.3g%% of a standard deviation, which is more than the resolution", sideNames[side], 100*relative)
	}
	r.addUnless(reason, check)
	return err
}

// newSampler returns the plain sampler of one model, and the work of a draw.
func (r *run) newSampler(side int, cut sim.Truncation) (*sim.Sampler, float64, error) {
	model, s := r.models[side], r.schedule(firstSeriesStage+side)
	sampler, err := sim.New(model, sim.Options{Truncation: cut, Seed: s.Seed, FixedSeed: true, Workers: s.Workers, Progress: s.Progress})
	if err != nil {
		return nil, 0, err
	}
	return sampler, sampler.WorkPerDraw(), nil
}
