package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func ExampleNew() {
	model, err := crv.Parse("additive:d=3,z=0.5,mass=2")
	if err != nil {
		log.Fatal(err)
	}
	sampler, err := sim.New(model, sim.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := sampler.Sample(context.Background(), 100_000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d values with mean %.1f\n", len(rows), stat.Mean(rows, nil))
	// Output: 300000 values with mean 2.0
}

func ExampleNewAtoms() {
	model, err := crv.Parse("gamma:mass=5")
	if err != nil {
		log.Fatal(err)
	}
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: sim.Truncation{Jumps: 50}, Normalize: true, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	draws, err := sampler.Sample(context.Background(), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d weights that sum to %.3f\n", len(draws[0].Jumps), floats.Sum(draws[0].Jumps))
	// Output: 50 weights that sum to 1.000
}

func ExampleNewCoupled() {
	model, err := crv.Parse("independent:d=2")
	if err != nil {
		log.Fatal(err)
	}
	coupled, err := sim.NewCoupled(model, model.Comonotone(), sim.CoupledOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	draws, err := coupled.Sample(context.Background(), 200_000)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("W*² is near %.1f\n", stat.Mean(draws.Cost, nil))
	// Output: W*² is near 1.2
}
