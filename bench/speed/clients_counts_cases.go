//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

const clientSticks = 50

// clientCounts sets a package's functions for counts and sticks beside the library. Its script
// gets a function, a model and a number of draws, and reads counts.csv into a frame before it times.
func clientCounts(language, script string) (all []benchmark) {
	const prior, family, dirichlet, compound = "additive:z=0.5,mass=3", "additive", "dirichlet:mass=2", "compound:phi=1"
	add := func(function, title, model string, draws int, prepare func(context.Context) (func() error, error)) {
		all = append(all, benchmark{
			name: language + ", " + title, prepare: prepare,
			peer: fmt.Sprintf("%s %s %s %d", script, function, model, draws), baseline: "the package",
		})
	}
	// The scripts' times are kept by their arguments, so each size has its own number of draws.
	for _, size := range []struct{ species, draws int }{{10, 1000}, {100_000, 100}} {
		table := zipfTable(size.species, 2, 20*float64(size.species))
		of := fmt.Sprintf(", %d species", size.species)
		add("predict", "`predict`"+of, prior, size.draws, predictionGiven(prior, table).prepare)
		add("posterior", fmt.Sprintf("`simulate` given counts%s, %d draws", of, size.draws), prior, size.draws,
			drawsGiven(prior, table, size.draws).prepare)
		add("borrowing", "`study` of borrowing"+of, family, size.draws, borrowingInMemory(family, table))
	}
	for _, draws := range []int{1000, 100_000} {
		of := fmt.Sprintf(", %d draws", draws)
		add("sticks", "`simulate` of 50 sticks"+of, dirichlet, draws, sticksInMemory(dirichlet, draws))
		add("wide", "`check` of 50 sticks"+of, dirichlet, draws, wideInMemory(dirichlet, draws))
		forecast := func(ctx context.Context, p *posterior.Posterior) error {
			_, err := p.Forecast(ctx, []int{20, 20}, posterior.ForecastOptions{Draws: draws, Seed: 1})
			return err
		}
		add("forecast", "`predict` of 20 observations, 10 species"+of, prior, draws, givenTable("", prior, zipfTable(10, 2, 200), forecast).prepare)
	}
	for _, observations := range []int{100, 5000} {
		add("species", fmt.Sprintf("`calibrate` to 15 species in %d observations", observations), compound, observations,
			call(func(ctx context.Context) error {
				_, err := posterior.CalibrateSpecies(ctx, must(crv.Parse(compound)), 15, observations)
				return err
			}))
	}
	return all
}

func borrowingInMemory(text string, table func() [][]int) func(context.Context) (func() error, error) {
	return func(ctx context.Context) (func() error, error) {
		data := posterior.Data{Counts: table()}
		return func() error {
			family, err := crv.ParseFamily(text)
			if err == nil {
				_, err = compare.StudyBorrowing(ctx, []crv.Family{family}, data, compare.BorrowingOptions{Indexes: []float64{0.2, 0.8}})
			}
			return err
		}, writeCounts(data.Counts)
	}
}

func sticksInMemory(text string, draws int) func(context.Context) (func() error, error) {
	return func(ctx context.Context) (func() error, error) {
		return func() error {
			sampler, err := sim.NewAtoms(must(crv.Parse(text)), nil, sim.Options{Truncation: sim.Truncation{Sticks: clientSticks, Drop: true}})
			if err == nil {
				_, err = sampler.Sample(ctx, draws)
			}
			return err
		}, nil
	}
}

// wideInMemory checks the sticks of a Dirichlet process of mass 2.
func wideInMemory(text string, draws int) func(context.Context) (func() error, error) {
	return func(ctx context.Context) (func() error, error) {
		weights, random := empirical.Sample{Dim: clientSticks}, rand.New(rand.NewPCG(1, 2))
		for range draws {
			left := 1.0
			for range clientSticks {
				kept := math.Sqrt(random.Float64())
				weights.Points = append(weights.Points, left*(1-kept))
				left *= kept
			}
		}
		return func() error {
			_, err := compare.CheckSample(ctx, must(crv.Parse(text)), weights, compare.SampleOptions{Wide: true, Normalize: true, Seed: 1})
			return err
		}, nil
	}
}
