package compare_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
)

func ExampleCheckSample() {
	// Two coordinates that share one of their two exponential parts.
	r := rand.New(rand.NewPCG(1, 2))
	sample := empirical.Sample{Dim: 2}
	for range 20_000 {
		shared := r.ExpFloat64()
		sample.Points = append(sample.Points, shared+r.ExpFloat64(), shared+r.ExpFloat64())
	}
	for _, claim := range []string{"additive:z=0.5,mass=2", "additive:z=0.4,mass=2"} {
		model, err := crv.Parse(claim)
		if err != nil {
			log.Fatal(err)
		}
		result, err := compare.CheckSample(context.Background(), model, sample, compare.SampleOptions{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s\n", result.Verdict, result.Findings[0])
	}
	// Output:
	// pass: nothing is off; an error of up to 5% in a coordinate's scale, or an error of up to 0.058 in a correlation, or a Kolmogorov distance of up to 0.042, could have gone unseen
	// fail: coordinates 1 and 2 are more dependent than claimed (correlation 0.489 for 0.400)
}
