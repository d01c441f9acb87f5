package series

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/roots"
)

// CheckTolerance refuses a relative tolerance that is out of range.
func CheckTolerance(tolerance float64) error {
	if tolerance >= 1e-12 && tolerance < 1 {
		return nil
	}
	return fmt.Errorf("tolerance = %g is out of range: it must be from 1e-12 to below 1", tolerance)
}

// logThreshold returns the log of the largest threshold at which the root mean
// squared error of the class's first coordinate is at most exp(logError).
// left gives the remainder at a threshold.
func (s *Representation) logThreshold(c *class, logError float64, left func(logThreshold float64) Remainder) float64 {
	if math.IsInf(logError, -1) {
		return logError
	}
	excess := func(logThreshold float64) float64 { return c.logError(s.Missed(left(logThreshold)))/2 - logError }
	const least = -1e15
	root := roots.Crossing(excess, max(logError, least), least, math.Log(c.spread())+100)
	// Where jumps crowd at the end of their support, the error is a step, and the
	// root may lie on the wrong side of it, or round to that side as a size.
	const blur = 4e-12
	if !(excess(root+blur) < 1e-9) {
		root -= blur
	}
	return root
}

// leastOverClasses returns the least of the classes' thresholds.
func (s *Representation) leastOverClasses(logError func(*class) float64) float64 {
	least := math.Inf(1)
	for _, c := range s.classes {
		least = min(least, s.logThreshold(c, logError(c), s.Below))
	}
	return least
}

// LogThreshold returns the log of the largest threshold at which no coordinate's
// root mean squared error is above exp(logError).
func (s *Representation) LogThreshold(logError float64) float64 {
	return s.leastOverClasses(func(c *class) float64 { return logError - math.Log(c.largest)/2 })
}

// LogThresholdWithin is LogThreshold for a share of each coordinate's spread.
func (s *Representation) LogThresholdWithin(tolerance float64) float64 {
	return s.leastOverClasses(func(c *class) float64 { return math.Log(tolerance * c.spread()) })
}

// ThresholdWithin returns the largest threshold at which every coordinate's relative error
// is within the tolerance.
func (s *Representation) ThresholdWithin(tolerance float64) (float64, error) {
	if err := CheckTolerance(tolerance); err != nil {
		return 0, err
	}
	threshold := math.Exp(s.LogThresholdWithin(tolerance))
	if !(threshold > 1e-300) {
		return 0, fmt.Errorf("tolerance %g takes a threshold below 1e-300", tolerance)
	}
	return threshold, nil
}

// Rare is the chance of a draw that is too small for a tolerance's promise. For
// normalizing, one that the series misses altogether must be far rarer than that asks.
func Rare(tolerance float64, normalizing bool) float64 {
	if normalizing {
		return min(tolerance*tolerance, 1e-18)
	}
	return tolerance * tolerance
}

// LogThresholds returns a log threshold for each part, by which each coordinate's
// root mean squared error is at most the tolerance times its spread, and times its
// own value in all but the Rare draws. Unless they are to be normalized, values
// below the range of float64 do not count.
//
// The parts that move a coordinate are cut at one size, as suits a list of atoms.
func (s *Representation) LogThresholds(tolerance float64, normalizing bool) []float64 {
	logs := slices.Repeat([]float64{math.Inf(1)}, len(s.Parts))
	for _, c := range s.classes {
		needed := s.logThreshold(c, s.logAllowed(c, tolerance, normalizing), s.Below)
		for _, m := range c.moves {
			logs[m.part] = min(logs[m.part], needed)
		}
	}
	return logs
}

// logAllowed returns the log of the root mean squared error that a tolerance allows the
// class's first coordinate.
func (s *Representation) logAllowed(c *class, tolerance float64, normalizing bool) float64 {
	small := s.logSmallValue(c, Rare(tolerance, normalizing))
	if !normalizing {
		small = max(small, math.Log(1e-300))
	}
	return math.Log(tolerance) + min(math.Log(c.spread()), small)
}

// LogTolerance returns the log of a size above which a tolerance keeps every jump.
func (s *Representation) LogTolerance(tolerance float64) float64 {
	return slices.Max(s.LogThresholds(tolerance, false))
}

// logSmallValue is LogSmallSum for a class. A part that pools its sizes can spread
// a coordinate over millions of decades, which no series could follow, and so is
// taken at its mean given the sizes.
func (s *Representation) logSmallValue(c *class, chance float64) float64 {
	small := LogSmallSum(s.model.MarginalOf(c.first), chance)
	for _, m := range c.moves {
		if p := &s.Parts[m.part]; p.ClosedUnderConvolution() && !p.OnRay() {
			mean, _ := p.Kernel.(kernel.Convolution).PerSize()
			small = max(small, math.Log(m.factor*mean)+LogSmallSum(p.Size, chance))
		}
	}
	return small
}

// Allowance returns the root mean squared error, before its Factors, that a part
// may have if all the parts' errors are to add up to at most each coordinate's spread.
func (s *Representation) Allowance(part int) float64 {
	least := math.Inf(1)
	for _, c := range s.classes {
		if i := slices.IndexFunc(c.moves, func(m move) bool { return m.part == part }); i >= 0 {
			least = min(least, c.spread()/c.moves[i].factor/float64(len(c.moves)))
		}
	}
	return least
}

// MayUnderflow reports whether some coordinate is near the lower end of float64
// with more than the given chance.
func (s *Representation) MayUnderflow(chance float64) bool {
	return slices.ContainsFunc(s.classes, func(c *class) bool { return LogSmallSum(s.model.MarginalOf(c.first), chance) < -600 })
}

// LogSmallSum returns the log of a value that the sum of a measure's jumps falls
// below with at most the given chance. It is −Inf if the sum is zero that often.
func LogSmallSum(m crv.Measure, chance float64) float64 {
	exponent := -math.Log(chance)
	// With that chance at most, no jump exceeds this size.
	best := m.LogInverseTail(exponent)
	if !(best > -1e14) {
		return best
	}
	// The sum of the jumps below any size has a sub-Gaussian lower tail.
	for step, first := 0.0, best-4; step < 64; step++ {
		logSize := first + step/4
		logMean := m.LogMomentBelow(1, logSize)
		if dip := math.Sqrt(2*exponent) * math.Exp(m.LogMomentBelow(2, logSize)/2-logMean); dip < 1 {
			best = max(best, logMean+math.Log1p(-dip))
		}
	}
	return best
}
