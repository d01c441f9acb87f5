package cuts

import (
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// A Method is a family of approximations, indexed by a level: a number of jumps, or a threshold.
type Method interface {
	// jumps returns the expected number of jumps at a level.
	jumps(s *series.Representation, level float64) float64
	// name is the method's name in a Point.
	name() string
	// stopsAtTime reports whether the series stops at a fixed arrival time, and not at a fixed count.
	stopsAtTime() bool
	// grid returns the levels to show, from few jumps to many. Unless the options
	// give them, they end at or just past the number of jumps needed.
	grid(opt Options, needed float64, sizes crv.Measure) []float64
	// levelKeeping returns a level that keeps at least so many jumps, on average.
	levelKeeping(sizes crv.Measure, jumps float64) (float64, error)
	// rounded returns a level that is short to type, and keeps no fewer jumps.
	rounded(level float64) float64
}

// A rankedMethod cuts the series in order of size. Only those are studied for totals.
type rankedMethod interface {
	Method
	// At returns the approximation of one level.
	At(level float64) series.Approximation
	// levelWithin returns the level at which each coordinate's relative error meets a tolerance.
	levelWithin(s *series.Representation, tolerance float64) (float64, error)
	// average returns the mean, or a bound on it, of a function of where a draw stops.
	average(sizes crv.Measure, factor series.Factor, level float64, of atStop) float64
}

// An atStop is a function of the log size at which a draw stops, and of the law of its mass's factor given that.
type atStop func(logSize float64, factor series.Factor) float64

// The methods of the study.
var (
	// Largest keeps a number of the largest jumps.
	Largest Method = largest{LargestName}
	// Threshold keeps the jumps above a size.
	Threshold Method = threshold{}
	// Sticks keeps a number of jumps in size-biased order.
	Sticks Method = counted(SticksName)
	// Finite has a number of independent atoms, each the vector on one of as many equal sets.
	Finite Method = counted(FiniteName)
)

// leastThreshold keeps a threshold, and its inverse, within float64.
const leastThreshold = 1e-300

// gridOfJumps returns round numbers of jumps from first to last.
func gridOfJumps(opt Options, needed, first, last float64) []float64 {
	const points, manyJumps = 10, 300
	digits := study.Fine
	if opt.Observations > 0 && needed > manyJumps { // a share is put to the test only where many draws are cheap
		digits = study.Coarse
	}
	return study.Steps(digits, first, last, points)
}

// counted is a method of that name whose level is its number of atoms.
type counted string

func (c counted) name() string { return string(c) }

func (counted) jumps(_ *series.Representation, level float64) float64 { return level }

func (counted) stopsAtTime() bool { return false }

func (counted) grid(opt Options, needed float64, _ crv.Measure) []float64 {
	if len(opt.Jumps) > 0 {
		return opt.Jumps
	}
	return gridOfJumps(opt, needed, 1, max(1.2*needed, 3))
}

func (counted) levelKeeping(_ crv.Measure, jumps float64) (float64, error) {
	return math.Ceil(jumps), nil
}

func (counted) rounded(level float64) float64 { return level }

type largest struct{ counted }

func (largest) At(level float64) series.Approximation { return series.LargestJumps(level) }

func (largest) levelWithin(s *series.Representation, tolerance float64) (float64, error) {
	return s.JumpsWithin(tolerance)
}

func (largest) average(sizes crv.Measure, factor series.Factor, level float64, of atStop) float64 {
	return boundOverLastArrival(level, factor, func(time float64) float64 {
		return of(sizes.LogInverseTail(time), factor.Given(level, time))
	})
}

type threshold struct{}

func (threshold) At(level float64) series.Approximation { return series.Threshold(level) }

func (t threshold) jumps(s *series.Representation, level float64) float64 {
	return t.At(level).Jumps(s)
}

func (threshold) name() string { return ThresholdName }

func (threshold) stopsAtTime() bool { return true }

func (threshold) grid(opt Options, needed float64, sizes crv.Measure) []float64 {
	if len(opt.Thresholds) > 0 {
		thresholds := slices.Clone(opt.Thresholds)
		slices.Reverse(thresholds)
		return thresholds
	}
	jumps := opt.Jumps
	if len(jumps) == 0 {
		jumps = gridOfJumps(opt, needed, 0, needed)
	}
	var thresholds []float64
	for _, n := range jumps {
		// There is none if it underflows, or if the model has too few jumps.
		if size := sizes.InverseTail(n); size > leastThreshold && size < 1/leastThreshold {
			thresholds = append(thresholds, size)
		}
	}
	return slices.Compact(thresholds)
}

func (threshold) levelWithin(s *series.Representation, tolerance float64) (float64, error) {
	return s.ThresholdWithin(tolerance)
}

func (threshold) levelKeeping(sizes crv.Measure, jumps float64) (float64, error) {
	size := sizes.InverseTail(jumps)
	if !(size > leastThreshold) {
		return 0, errors.New("that takes a threshold below 1e-300")
	}
	return size, nil
}

// rounded rounds down to three digits.
func (threshold) rounded(level float64) float64 {
	power := int(math.Floor(math.Log10(level))) - 2
	return study.Decimal(math.Floor(level/math.Pow10(power)), power)
}

func (threshold) average(_ crv.Measure, factor series.Factor, level float64, of atStop) float64 {
	return of(math.Log(level), factor)
}
