package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

// RunPosterior validates the posterior of a model given data: the mean of each weight in
// its draws must be the computed chance that the group's next observation is of that species.
//
// Of the options it takes Level, Draws, Seed, Workers, Progress and Resolution, which here is the
// absolute error in a chance that a pass must catch 9 times in 10.
func RunPosterior(ctx context.Context, model crv.Model, data posterior.Data, opt RunOptions) (SampleResult, error) {
	return runPosterior(ctx, model, data, nil, opt)
}

// runPosterior also holds the computed chances against any that are known from elsewhere.
func runPosterior(ctx context.Context, model crv.Model, data posterior.Data, known [][]float64, opt RunOptions) (SampleResult, error) {
	if opt.Claim != nil || opt.Reference != (Reference{}) || opt.Jumps != 0 || opt.Threshold != 0 {
		return SampleResult{}, errors.New("the run of a posterior takes no claim, reference, jumps or threshold")
	}
	opt, err := opt.withDefaults()
	if err != nil {
		return SampleResult{}, err
	}
	law, err := posterior.New(model, data, posterior.Options{Workers: opt.Workers})
	if err != nil {
		return SampleResult{}, err
	}
	if err := checkChances(known, len(data.Counts), model.Dim()); err != nil {
		return SampleResult{}, err
	}
	claim := audit.Claim{
		Level: opt.Level, Options: sim.Options{Seed: opt.Seed, FixedSeed: true, Workers: opt.Workers, Progress: opt.Progress},
	}
	found, prediction, err := audit.RunPosterior(ctx, claim, audit.Posterior{Posterior: law}, opt.Draws, opt.Resolution)
	if err != nil {
		return SampleResult{}, err
	}
	result := SampleOptions{Given: &data}.result(model, opt.Level, found)
	if known != nil {
		check := chancesCheck(prediction, known)
		result.add(check, "the computed chances are not the case's, for "+check.Note)
	}
	return result, nil
}

// checkChances refuses known chances that are not laid out as a posterior draw is.
func checkChances(known [][]float64, species, dim int) error {
	if known != nil && (len(known) != species+1 || slices.ContainsFunc(known, func(row []float64) bool { return len(row) != dim })) {
		return fmt.Errorf("chances needs %d rows of %d values: one for each species, and last that of a new one", species+1, dim)
	}
	return nil
}

// chancesCheck returns the computed chance that is furthest from the known one.
func chancesCheck(prediction posterior.Prediction, known [][]float64) (worst Check) {
	const sixDecimals = 1e-6
	for j, row := range known {
		for i, want := range row {
			computed, name := prediction.New[i], "a new species"
			if j < len(prediction.Species) {
				computed, name = prediction.Chances[i][j], "species "+prediction.Species[j]
			}
			if worst.Name == "" || math.Abs(computed-want) > math.Abs(worst.Estimate-worst.Target) {
				worst = verdict.Judge("reference chances", computed, want, prediction.Error+sixDecimals, TwoSided)
				worst.Note = name + " in group " + prediction.Groups[i]
			}
		}
	}
	return worst
}
