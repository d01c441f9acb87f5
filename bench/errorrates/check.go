package main

import (
	"context"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/sim"
	"gonum.org/v1/gonum/floats"
)

// sampleCases are checked as files would be. Their resolution is the error in
// scale that a pass says it would have seen.
var sampleCases = []compare.Case{
	{Model: "additive:d=2,z=0.5", Draws: 2000},
	{Model: "additive:d=2,z=0.99,mass=0.1", Draws: 5000},
}

// measureCheck checks correct draws on seeds 1, 2, …, and then the same draws
// made larger and smaller by the stated factor.
func measureCheck(ctx context.Context, c compare.Case, seeds int, level float64) (tally, error) {
	model, err := crv.Parse(c.Model)
	if err != nil {
		return tally{}, err
	}
	t := tally{draws: c.Draws}
	err = blocks.Run(ctx, seeds, 0, func() blocks.Worker {
		return func(seed int) func() error {
			failed, scale, err := checkThreeWays(ctx, model, c.Draws, uint64(seed+1), level)
			return func() error {
				t.resolution = scale
				t.count(failed[0], failed[1], failed[2])
				return err
			}
		}
	})
	return t, err
}

func checkThreeWays(ctx context.Context, model crv.Model, n int, seed uint64, level float64) (failed [3]bool, scale float64, err error) {
	sampler, err := sim.New(model, sim.Options{Seed: seed, Workers: 1})
	if err != nil {
		return failed, 0, err
	}
	rows, err := sampler.Sample(ctx, n)
	if err != nil {
		return failed, 0, err
	}
	for way := range failed {
		factor := [3]float64{1, 1 + scale, 1 / (1 + scale)}[way]
		sample := empirical.Sample{Dim: model.Dim(), Points: floats.ScaleTo(make([]float64, len(rows)), factor, rows)}
		result, err := compare.CheckSample(ctx, model, sample, compare.SampleOptions{Level: level, Workers: 1})
		if err != nil {
			return failed, 0, err
		}
		failed[way], scale = result.Verdict == compare.Fail, result.Unseen.Scale
	}
	return failed, scale, nil
}
