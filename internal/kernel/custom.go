package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
)

// A Joint is the joint law of a jump's coordinates given its size, as a user writes it. See crv.Kernel.
type Joint interface {
	Uniforms() int
	Fill(size float64, uniforms, jump []float64)
	Sum(sizes levy.Measure, k int) (levy.Measure, error)
	Moment(size float64, powers []int) float64
	Laplace(lambda []float64) func(size float64) float64
}

// custom is the kernel of a Joint, whose coordinates need not be independent given the size.
type custom struct {
	Joint
	number int64 // it equals only itself
	dim    int
	// marginal is that of the sizes that it was made for. It says which moments are finite.
	marginal  levy.Measure
	exchanged func() [][]int // by uniform
}

var customs atomic.Int64

// NewCustom returns the kernel of a joint law in dim coordinates, for multiples of the given
// sizes. It is an error if the law's Sum, Moment and Laplace disagree.
func NewCustom(law Joint, dim int, sizes levy.Measure) (Kernel, error) {
	marginal, err := law.Sum(sizes, 1)
	if err != nil {
		return nil, err
	}
	if levy.IsZero(marginal) {
		return nil, errors.New("its Sum has no jumps")
	}
	k := custom{Joint: law, number: customs.Add(1), dim: dim, marginal: marginal}
	k.exchanged = sync.OnceValue(func() [][]int { return tryExchanges(law, dim, sizes) })
	return k, cmp.Or(k.consistent(sizes), k.consistentTilt(sizes))
}

func (k custom) Key() Key { return Key{"custom", fmt.Sprint(k.number)} }
func (k custom) Dim() int { return k.dim }

func (k custom) LaplaceExponent(source levy.Measure, lambda []float64) float64 {
	value, _ := source.Integrate(k.Laplace(lambda))
	return value
}

func (k custom) Covariance(source levy.Measure) float64 {
	return k.integrate(source, 2, covarianceGiven(k.Moment))
}

func (k custom) Scatter(source levy.Measure) float64 {
	return k.integrate(source, 2, scatterGiven(k.Moment, k.dim))
}

func (k custom) ScatterVariance(source levy.Measure) float64 {
	return k.integrate(source, 4, scatterVarianceGiven(k.Moment, k.dim))
}

// integrate returns the integral of a combination of moments of one order.
func (k custom) integrate(source levy.Measure, order float64, moment func(size float64) float64) float64 {
	if math.IsInf(k.marginal.Moment(order), 1) {
		return math.Inf(1)
	}
	value, _ := source.Integrate(moment)
	return value
}

func (custom) Sizes(source levy.Measure) levy.Measure { return source }

func (k custom) Fill(_, size float64, uniforms, jump []float64) { k.Joint.Fill(size, uniforms, jump) }

func (k custom) FillLog(_, logSize float64, uniforms, logJump []float64) {
	within := max(logSize, leastLogSize)
	k.Joint.Fill(math.Exp(within), uniforms, logJump)
	for i, value := range logJump {
		logJump[i] = special.Log(value) + logSize - within
	}
}

func (k custom) PartialMoment(sizes levy.Measure, order int) func(logSize float64) float64 {
	return tabulatedMoment(sizes, order, k.firstMoment(order))
}

// firstMoment returns the moment of the first coordinate, as a function of the size.
func (k custom) firstMoment(order int) func(size float64) float64 {
	powers := []int{order}
	return func(size float64) float64 { return k.Moment(size, powers) }
}

func (k custom) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	return continuedLaplace(logLambda, func(lambda, size float64) float64 { return k.Laplace(k.onFirst(lambda))(size) })
}

// onFirst returns the vector with a rate in its first coordinate alone.
func (k custom) onFirst(rate float64) []float64 {
	lambda := make([]float64, k.dim)
	lambda[0] = rate
	return lambda
}

// consistent compares what the law's methods each imply, for one coordinate and for all.
func (k custom) consistent(sizes levy.Measure) error {
	const tolerance = 1e-8
	total, err := k.Sum(sizes, k.dim)
	if err != nil {
		return err
	}
	compare := func(what string, got, want float64) error {
		if got == want || math.Abs(got-want) <= (tolerance+10*total.Accuracy())*math.Abs(want) {
			return nil
		}
		return fmt.Errorf("%s is %.8g, but by Sum it is %.8g", what, got, want)
	}
	mean, variance := k.integrate(sizes, 1, k.firstMoment(1)), k.integrate(sizes, 2, k.firstMoment(2))
	n := float64(k.dim)
	ofSum := n * variance
	if k.dim > 1 {
		ofSum += n * (n - 1) * k.Covariance(sizes)
	}
	rate := 1 / k.marginal.InverseTail(min(0.5, k.marginal.Activity()/2))
	onAll := slices.Repeat([]float64{rate}, k.dim)
	return cmp.Or(
		compare("by Moment, a coordinate's mean", mean, k.marginal.Moment(1)),
		compare("by Moment, a coordinate's variance", variance, k.marginal.Moment(2)),
		compare("by Moment, the variance of the sum", ofSum, total.Moment(2)),
		compare("by Laplace, a coordinate's exponent", k.LaplaceExponent(sizes, k.onFirst(rate)), k.marginal.LaplaceExponent(rate)),
		compare("by Laplace, the exponent of the sum", k.LaplaceExponent(sizes, onAll), total.LaplaceExponent(rate)),
	)
}
