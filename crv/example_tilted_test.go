package crv_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/posterior"
)

// In a fading jump, each of two coordinates is the size times an exponential variable of its own.
type fading struct{}

func (fading) Uniforms() int { return 2 }

func (fading) Fill(size float64, uniforms, jump []float64) {
	jump[0], jump[1] = -size*math.Log(uniforms[0]), -size*math.Log(uniforms[1])
}

func (fading) Sum(sizes crv.Measure, k int) (crv.Measure, error) {
	return sizes.Mixed(func(logSize, logX float64) float64 { return float64(k)*(logX-logSize) - math.Exp(logX-logSize) })
}

func (fading) Moment(size float64, powers []int) float64 {
	moment := 1.0
	for _, power := range powers {
		moment *= math.Gamma(float64(power+1)) * math.Pow(size, float64(power))
	}
	return moment
}

func (fading) Laplace(lambda []float64) func(size float64) float64 {
	return func(size float64) float64 {
		return -math.Expm1(-math.Log1p(lambda[0]*size) - math.Log1p(lambda[1]*size))
	}
}

// LogTiltedMoment is the logarithm of n!·sizeⁿ/(1 + rate·size)ⁿ⁺¹.
func (fading) LogTiltedMoment(logSize, logRate float64, n int) float64 {
	logFactorial, _ := math.Lgamma(float64(n + 1))
	return logFactorial + float64(n)*logSize - float64(n+1)*logOnePlusExp(logRate+logSize)
}

// LogTiltedDraw draws a Gamma(n + 1) variable, times size/(1 + rate·size).
func (fading) LogTiltedDraw(logSize, logRate float64, n int, random *rand.Rand) float64 {
	sum := 0.0
	for range n + 1 {
		sum += random.ExpFloat64()
	}
	return math.Log(sum) + logSize - logOnePlusExp(logRate+logSize)
}

func logOnePlusExp(y float64) float64 { return max(y, 0) + math.Log1p(math.Exp(-math.Abs(y))) }

func ExampleTiltedKernel() {
	sizes, _ := crv.Gamma(1)
	model, err := crv.FromKernel("fading", sizes, 2, fading{})
	if err != nil {
		log.Fatal(err)
	}
	given, err := posterior.New(model, posterior.Data{Counts: [][]int{{5, 2}, {1, 0}, {0, 3}}}, posterior.Options{})
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := given.Predict(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("chances of a new species: %.4f\n", prediction.New)
	// Output: chances of a new species: [0.0769 0.0866]
}
