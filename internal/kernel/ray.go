package kernel

import (
	"math"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Ray is the kernel of so many coordinates that all equal the size.
type Ray int

func (Ray) Key() Key   { return Key{Family: "ray"} }
func (r Ray) Dim() int { return int(r) }

func (Ray) IsDeterministic() {}
func (Ray) IsRankedByMax()   {}

func (Ray) Sum(source levy.Measure, k int) (levy.Measure, error) {
	return source.Stretched(float64(k)), nil
}

func (Ray) WeightedSum(source levy.Measure, factors []float64) (levy.Measure, error) {
	return source.Stretched(slice.Sum(factors)), nil
}

func (Ray) LaplaceExponent(source levy.Measure, lambda []float64) float64 {
	return source.LaplaceExponent(slice.Sum(lambda))
}

func (Ray) Covariance(source levy.Measure) float64 { return source.Moment(2) }
func (Ray) Scatter(levy.Measure) float64           { return 0 }
func (Ray) ScatterVariance(levy.Measure) float64   { return 0 }

func (Ray) Sizes(source levy.Measure) levy.Measure { return source }
func (Ray) Uniforms() int                          { return 0 }

func (Ray) Fill(_, size float64, _, jump []float64) {
	for i := range jump {
		jump[i] = size
	}
}

func (r Ray) FillLog(tail, logSize float64, _, logJump []float64) {
	r.Fill(tail, logSize, nil, logJump)
}

func (Ray) PartialMoment(sizes levy.Measure, k int) func(logSize float64) float64 {
	return ProportionalMoment(sizes, k, 1)
}

func (Ray) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	return func(logSize float64) float64 { return -math.Expm1(-math.Exp(logSize + logLambda)) }
}

func (Ray) PerSize() (mean, variance float64) { return 1, 0 }

func (r Ray) KeepChances() []float64 {
	chances := make([]float64, r+1)
	chances[r] = 1
	return chances
}
