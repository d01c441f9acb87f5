package analytic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

func ExampleIndex() {
	model, err := crv.Parse("compound:d=3,phi=1")
	if err != nil {
		log.Fatal(err)
	}
	r, err := analytic.Index(model)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.10f = 1 - %.6f/%.6f\n", r.Index, r.DistanceSq, r.IndependenceSq)
	// Output: 0.5589186317 = 1 - 1.210151/2.743599
}

// Two priors are comparable once they have the same index.
func ExampleCalibrate() {
	for _, text := range []string{"additive:d=3", "compound:d=3"} {
		family, err := crv.ParseFamily(text)
		if err != nil {
			log.Fatal(err)
		}
		c, err := analytic.Calibrate(family, 0.8)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s = %.6f\n", family.Key, c.Value)
	}
	// Output:
	// z = 0.742259
	// phi = 3.059977
}

// When the means differ, W* alone does not bound the distance between the laws.
func ExampleDistance() {
	a, err := crv.Parse("gamma:mass=10")
	if err != nil {
		log.Fatal(err)
	}
	b, err := crv.Parse("gamma:mass=10,rate=2")
	if err != nil {
		log.Fatal(err)
	}
	r, err := analytic.Distance(context.Background(), a, b, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("W* = %.3f and %.3f <= W <= %.3f\n", r.Extended, r.Lower, r.Bound)
	// Output: W* = 1.581 and 5.244 <= W <= 5.244
}

func ExampleTransport_Map() {
	model, err := crv.Parse("independent:d=2,marginal=beta,c=1")
	if err != nil {
		log.Fatal(err)
	}
	t, err := analytic.NewTransport(model, model.Comonotone())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the jump (0.5, 0) goes to %.2f in both coordinates\n", t.Map(0.5))
	// Output: the jump (0.5, 0) goes to 0.25 in both coordinates
}

func ExampleTrueDistanceSq() {
	model, err := crv.Parse("independent:d=2")
	if err != nil {
		log.Fatal(err)
	}
	e, err := analytic.TrueDistanceSq(context.Background(), model)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.7f\n", e.Value)
	// Output: 1.1926947
}
