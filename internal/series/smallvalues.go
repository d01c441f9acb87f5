package series

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
)

// This file bounds a total's lower quantiles. A tolerance is relative to those as well as to the spread.

// logSmallValue is logSmallSum for a class, at a factor of the mass. A kernel that is closed under
// convolution can spread a coordinate over millions of decades, which no series could follow, and so is
// taken at its mean given the sizes.
func (s *Representation) logSmallValue(c *class, factor, chance float64) float64 {
	small := logSmallSum(s.model.MarginalOf(c.first).Times(factor), chance)
	for _, m := range c.moves {
		if p := &s.Parts[m.part]; p.ClosedUnderConvolution() && !p.OnRay() {
			mean, _ := p.Kernel.(kernel.Convolution).PerSize()
			small = max(small, math.Log(m.factor*mean)+logSmallSum(p.Size.Times(factor), chance))
		}
	}
	return small
}

// MayUnderflow reports whether some coordinate is near the lower end of float64
// with more than the given chance.
func (s *Representation) MayUnderflow(chance float64) bool {
	small := s.Factor.Quantile(chance)
	return slices.ContainsFunc(s.classes, func(c *class) bool { return MayUnderflow(s.model.MarginalOf(c.first).Times(small), chance) })
}

// MayUnderflow is Representation.MayUnderflow for the sum of a measure's jumps.
func MayUnderflow(m crv.Measure, chance float64) bool {
	const logTiny = -600 // about 1e-260
	return logSmallSum(m, chance) < logTiny
}

// logSmallSum returns the log of a value that the sum of a measure's jumps falls
// below with at most the given chance. It is −Inf if the sum is zero that often.
func logSmallSum(m crv.Measure, chance float64) float64 {
	exponent := -math.Log(chance)
	// With that chance at most, no jump exceeds this size.
	best := m.LogInverseTail(exponent)
	if !(best > -1e14) {
		return best
	}
	// The sum of the jumps below any size has a sub-Gaussian lower tail.
	const tries, step, below = 64, 0.25, 4 // the log sizes tried, which start below that one
	first := best - below
	for k := range tries {
		logSize := first + step*float64(k)
		logMean := m.LogMomentBelow(1, logSize)
		if dip := math.Sqrt(2*exponent) * math.Exp(m.LogMomentBelow(2, logSize)/2-logMean); dip < 1 {
			best = max(best, logMean+math.Log1p(-dip))
		}
	}
	return best
}
