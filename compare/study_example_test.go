package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

func ExampleStudyTruncation() {
	model, err := crv.Parse("gengamma:sigma=0.5")
	if err != nil {
		log.Fatal(err)
	}
	points, err := compare.StudyTruncation(context.Background(), model, compare.TruncationOptions{Jumps: []int{5}, Draws: 1000})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range points {
		if p.Tolerance != nil && p.Method == compare.LargestJumps {
			fmt.Printf("remainder %s: %g jumps\n", p.Remainder, *p.Jumps)
		}
	}
	// Output:
	// remainder mean: 22 jumps
	// remainder drop: 180 jumps
}

func ExampleStudyTightness() {
	model, err := crv.Parse("independent:d=2")
	if err != nil {
		log.Fatal(err)
	}
	points, err := compare.StudyTightness(context.Background(), model, compare.TightnessOptions{Masses: []float64{1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f ≤ %.4f ≤ %.4f\n", points[0].Lower, *points[0].Distance, points[0].Bound)
	// Output: 1.0824 ≤ 1.0921 ≤ 1.1142
}

func ExampleStudyPrior() {
	family, err := crv.ParseFamily("additive:d=3")
	if err != nil {
		log.Fatal(err)
	}
	uniform, err := compare.ParsePrior("uniform(0,1)")
	if err != nil {
		log.Fatal(err)
	}
	result, err := compare.StudyPrior(context.Background(), family, compare.PriorOptions{Prior: uniform})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("a uniform z gives a mean index of %.3f\n", result.MeanIndex)
	// Output: a uniform z gives a mean index of 0.560
}
