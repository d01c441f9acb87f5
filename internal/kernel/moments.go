package kernel

import (
	"math"

	"github.com/crvsim/crvsim/internal/levy"
)

// A mixedMoment returns E s₁^powers[0] · s₂^powers[1] ⋯ for a jump s of the given size.
type mixedMoment func(size float64, powers []int) float64

// covarianceGiven returns E s₁s₂ as a function of the size.
func covarianceGiven(moment mixedMoment) func(size float64) float64 {
	return func(size float64) float64 { return moment(size, []int{1, 1}) }
}

// scatterGiven returns E‖s − s̄·1‖² as a function of the size.
func scatterGiven(moment mixedMoment, dim int) func(size float64) float64 {
	return func(size float64) float64 {
		return float64(dim-1) * max(moment(size, []int{2})-moment(size, []int{1, 1}), 0)
	}
}

// scatterVarianceGiven returns E‖s − s̄·1‖⁴ as a function of the size. It expands
// (Σs² − (Σs)²/n)² in mixed moments, and is exact but for an allowance for what cancels.
func scatterVarianceGiven(moment mixedMoment, dim int) func(size float64) float64 {
	const allowance = 1e-11
	n := float64(dim)
	terms := []struct {
		powers []int
		weight float64
	}{
		{[]int{4}, (n-1)/n + allowance*n},
		{[]int{3, 1}, -4 * (n - 1) / n},
		{[]int{2, 2}, n - 2 + 3/n},
		{[]int{2, 1, 1}, -2 * (n - 2) * (n - 3) / n},
		{[]int{1, 1, 1, 1}, (n - 2) * (n - 3) / n},
	}
	return func(size float64) float64 {
		sum := 0.0
		for _, t := range terms {
			if t.weight != 0 { // it has more powers than there are coordinates
				sum += t.weight * moment(size, t.powers)
			}
		}
		return (n - 1) * sum
	}
}

// ProportionalMoment is Series.PartialMoment where a coordinate is the size times a score
// that has the given k-th moment.
func ProportionalMoment(sizes levy.Measure, k int, scoreMoment float64) func(logSize float64) float64 {
	logScoreMoment := math.Log(scoreMoment)
	return func(logSize float64) float64 { return logScoreMoment + sizes.LogMomentBelow(k, logSize) }
}

// tabulatedMoment is Series.PartialMoment from E s₁ᵏ as a function of the size. It weights the
// sizes by E s₁ᵏ/sizeᵏ, which is continued as a power of the size where the moment would leave float64.
func tabulatedMoment(sizes levy.Measure, k int, moment func(size float64) float64) func(logSize float64) float64 {
	const (
		widestLogMoment = 200
		inner           = 0.99 // of the way to the edge, from where the slope is measured
		slopeDigits     = 1e9  // so that a whole power comes out whole
	)
	edge := widestLogMoment / float64(k)
	logRatio := func(logSize float64) float64 { return math.Log(moment(math.Exp(logSize))) - float64(k)*logSize }
	weighted := levy.Reweighted(sizes, func(logSize float64) float64 {
		if math.Abs(logSize) <= edge {
			return logRatio(logSize)
		}
		end := math.Copysign(edge, logSize)
		slope := math.Round((logRatio(end)-logRatio(inner*end))/((1-inner)*end)*slopeDigits) / slopeDigits
		if math.IsNaN(slope) {
			return logRatio(end)
		}
		return logRatio(end) + slope*(logSize-end)
	})
	return func(logSize float64) float64 { return weighted.LogMomentBelow(k, logSize) }
}
