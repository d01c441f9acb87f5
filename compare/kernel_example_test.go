package compare_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

// In an echo, one of two coordinates takes a jump whole, and the other a share of it.
type echo struct{ share float64 }

func (echo) Uniforms() int { return 1 }

func (e echo) Fill(size float64, uniforms, jump []float64) {
	leader := int(2 * uniforms[0])
	jump[leader], jump[1-leader] = size, e.share*size
}

func (e echo) Sum(sizes crv.Measure, k int) (crv.Measure, error) {
	if k == 2 {
		return sizes.Stretched(1 + e.share), nil
	}
	return sizes.Plus(sizes.Stretched(e.share)).Times(0.5), nil
}

func (e echo) Moment(size float64, powers []int) float64 {
	p, q := float64(powers[0]), 0.0
	if len(powers) == 2 {
		q = float64(powers[1])
	}
	return math.Pow(size, p+q) * (math.Pow(e.share, p) + math.Pow(e.share, q)) / 2
}

func (e echo) Laplace(lambda []float64) func(size float64) float64 {
	first, second := lambda[0]+e.share*lambda[1], lambda[1]+e.share*lambda[0]
	return func(size float64) float64 { return -(math.Expm1(-first*size) + math.Expm1(-second*size)) / 2 }
}

func ExampleRun_kernel() {
	sizes, _ := crv.Gamma(1)
	model, err := crv.FromKernel("echo", sizes, 2, echo{share: 0.3})
	if err != nil {
		log.Fatal(err)
	}
	result, err := compare.Run(context.Background(), model, crv.Model{}, compare.RunOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v: index %.4f, %v\n", model, *result.Index, result.Verdict)
	// Output: custom(echo):d=2,sizes=gamma,rate=1,mass=1: index 0.5893, pass
}
