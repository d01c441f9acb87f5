package empirical_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crvsim/crvsim/empirical"
)

func ExampleWasserstein() {
	a := empirical.Sample{Dim: 2, Points: []float64{0, 0, 1, 0, 0, 2}}
	b := empirical.Sample{Dim: 2, Points: []float64{1, 1, 0, 3}, Weights: []float64{2, 1}}
	res, err := empirical.Wasserstein(context.Background(), a, b, empirical.Options{Plan: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("distance %.6f, cost %.6f\n", res.Distance, res.Cost)
	for _, m := range res.Plan {
		fmt.Printf("%.4f from row %d to row %d\n", m.Mass, m.From, m.To)
	}
	// Output:
	// distance 1.154701, cost 1.333333
	// 0.3333 from row 0 to row 0
	// 0.3333 from row 1 to row 0
	// 0.3333 from row 2 to row 1
}

// The jump of size 3 becomes the jump of size 4, and the one left over goes to
// the origin.
func ExampleWasserstein_extended() {
	a := empirical.Sample{Dim: 1, Points: []float64{3, 2}}
	b := empirical.Sample{Dim: 1, Points: []float64{4}}
	res, err := empirical.Wasserstein(context.Background(), a, b, empirical.Options{Extended: true, Plan: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Cost, res.Plan)
	// Output: 5 [{0 0 1} {1 -1 1}]
}

func ExamplePooledIndex() {
	for _, jumps := range [][]float64{
		{1, 0, 0, 1, 2, 0, 0, 2}, // the coordinates never jump together
		{1, 0, 0, 1, 2, 2},       // they share the large jump
		{1, 1, 2, 2},             // they share all
	} {
		index, err := empirical.PooledIndex(empirical.Sample{Dim: 2, Points: jumps})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.2f\n", index)
	}
	// Output:
	// 0.00
	// 0.75
	// 1.00
}
