package series

import (
	"fmt"
	"math"
	"slices"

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
	// Where jumps gather at the end of their support, the error is a step, and the
	// root may lie on the wrong side of it, or round to that side as a size.
	const rootError = 4e-12
	if !(excess(root+rootError) < 1e-9) {
		root -= rootError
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

// FailureChance is the chance of a draw that is too small for a tolerance's promise. For
// normalizing, one that the series misses altogether must be far rarer than that asks.
func FailureChance(tolerance float64, normalizing bool) float64 {
	if normalizing {
		return min(tolerance*tolerance, 1e-18)
	}
	return tolerance * tolerance
}

// LogThresholds returns a log threshold for each part, by which each coordinate's
// root mean squared error is at most the tolerance times its spread, and times its
// own value except with the FailureChance. Unless they are to be normalized, values
// below the range of float64 do not count.
//
// The parts that move a coordinate are cut at one size, as suits a list of atoms.
func (s *Representation) LogThresholds(tolerance float64, normalizing bool) []float64 {
	logs := slices.Repeat([]float64{math.Inf(1)}, len(s.Parts))
	for _, c := range s.classes {
		needed := s.logThreshold(c, s.logAllowed(c, 1, tolerance, normalizing), s.Below)
		for _, m := range c.moves {
			logs[m.part] = min(logs[m.part], needed)
		}
	}
	return logs
}

// logAllowed returns the log of the root mean squared error that a tolerance allows the
// class's first coordinate, at a factor of the mass.
func (s *Representation) logAllowed(c *class, factor, tolerance float64, normalizing bool) float64 {
	small := s.logSmallValue(c, factor, FailureChance(tolerance, normalizing))
	if !normalizing {
		small = max(small, math.Log(1e-300))
	}
	return math.Log(tolerance) + min(math.Log(c.spread()), small)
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
