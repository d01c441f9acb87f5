package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

func ExampleRun() {
	model, err := crv.Parse("additive:d=3,z=0.5")
	if err != nil {
		log.Fatal(err)
	}
	result, err := compare.Run(context.Background(), model, crv.Model{}, compare.RunOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("W* = %.6f, index = %.6f\n", result.Extended, *result.Index)
	for _, check := range result.Checks {
		fmt.Println(check.Name+":", check.Verdict)
	}
	// Output:
	// W* = 1.065418, index = 0.586268
	// law of X: pass
	// law of Y: pass
	// series of X: pass
	// lower bound: pass
	// upper bound: pass
	// cost: pass
	// index: pass
}
