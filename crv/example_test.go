package crv_test

import (
	"fmt"
	"log"
	"math"

	"github.com/crvsim/crvsim/crv"
)

func ExampleParse() {
	model, err := crv.Parse("compound:d=3,phi=1,mass=2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model)
	fmt.Printf("variance %g, covariance %g\n", model.Covariance(0, 0), model.Covariance(0, 1))
	// Output:
	// compound:d=3,phi=1,marginal=gamma,rate=1,mass=2
	// variance 2, covariance 1
}

func ExampleGamma() {
	gamma, err := crv.Gamma(1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.10f jumps above 1\n", gamma.Tail(1))
	fmt.Printf("one jump above %.10f\n", gamma.InverseTail(1))
	// Output:
	// 0.2193839344 jumps above 1
	// one jump above 0.2647370105
}

func ExampleFromDensity() {
	marginal, err := crv.FromDensity("gauss", func(s float64) float64 { return math.Exp(-s*s) / s }, math.Inf(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean %.10f, and √π/2 is %.10f\n", marginal.Moment(1), math.SqrtPi/2)
	// Output: mean 0.8862269255, and √π/2 is 0.8862269255
}
