package series

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/special"
)

// This file gives the error of the n largest jumps: that of the remainder after an arrival time,
// averaged over the Gamma(n) law of the last arrival. Under a random mass that time is divided by
// the Factor, whose law given the time is a gamma law again.

// CheckJumps refuses a number of largest jumps whose last may be a tie that
// After cannot allow for.
func (s *Representation) CheckJumps(n float64) error {
	if !slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Share == 0 || !p.thins() }) {
		return nil
	}
	for _, end := range s.Sizes.Kinks() {
		logEnd := math.Log(end)
		before, after := s.Sizes.TailAtLog(logEnd), s.Sizes.TailAtLog(logEnd-1e-300-1e-15*math.Abs(logEnd))
		// The sizes that arrive between those two times round to the end.
		if after > before && s.Factor.arrivedBy(n, after)-s.Factor.arrivedBy(n, before) > 1e-9 {
			const advice = "keep more jumps, or use a threshold"
			return fmt.Errorf("the last of the %g largest jumps may be too close to %g to rank: %s", n, end, advice)
		}
	}
	return nil
}

// arrivedBy returns the chance that n jumps have arrived by a time.
func (f Factor) arrivedBy(n, time float64) float64 {
	if !f.Random() {
		return mathext.GammaIncReg(n, time)
	}
	return mathext.RegIncBeta(n, f.Shape, 1/(1+f.Rate/time))
}

// negligibleError is a mean squared error so near underflow that its own digits do not count.
const negligibleError = 1e-284

// errorOfLargest returns the error of the n largest jumps, and the relative error of its
// quadrature. It is +Inf for a stable measure and a small n.
func (s *Representation) errorOfLargest(n float64) (e Error, accuracy float64) {
	return s.errorAfter(n, s.After)
}

// errorAfter is errorOfLargest for any remainder that the time of the n-th arrival decides.
func (s *Representation) errorAfter(n float64, after func(arrival float64) Remainder) (e Error, accuracy float64) {
	breaks := s.lastArrivalBreaks(n)
	known := map[float64][]float64{} // the classes' quadratures fraction most of their nodes
	logErrors := make([]float64, len(s.classes))
	for i := range s.classes {
		value, absErr := s.Factor.overLastArrival(n, breaks, func(arrival float64) float64 {
			if known[arrival] == nil {
				known[arrival] = s.logErrors(s.missedGiven(s.Factor.Given(n, arrival), after(arrival)))
			}
			return known[arrival][i]
		})
		logErrors[i] = special.Log(value)
		accuracy = max(accuracy, absErr/(value+negligibleError))
	}
	return s.summed(logErrors), accuracy
}

// latestLogArrival keeps an arrival time within float64.
const latestLogArrival = 705

// lastArrivalBreaks splits the range of u, where the n-th jump arrives at n·eᵘ.
// That is a Gamma(n) time, so u has a deviation near 1/√n, and less than e^−50 of
// its law lies beyond 10 deviations plus 60/n.
func (s *Representation) lastArrivalBreaks(n float64) []float64 {
	deviation := 1 / math.Sqrt(n)
	width := 10*deviation + 60/n
	// At a small mass the error falls like e^(−2·arrival/mass), so most of it comes
	// from early arrivals: those before the sizes fall to a thousandth of the spread.
	early := max(-30, math.Log(s.Sizes.Tail(s.Spread()/1e3)/10))
	left, right := min(0, early)-width, math.Log1p(width)
	if s.Factor.Random() {
		// An error is at least in proportion to the factor, so the smallest ones count for little.
		_, high := s.Factor.LogRange()
		low, _ := s.Factor.Given(1, 0).LogRange()
		left, right = left-high, min(right-low, -math.Log(n)+latestLogArrival)
		deviation = math.Hypot(deviation, s.Factor.LogDeviation())
	}
	var inside []float64
	for u := -16 * deviation; u < right; u += 2 * deviation {
		inside = append(inside, u)
	}
	// The error can fall off a cliff where the sizes leave the end of their support.
	for _, end := range s.Sizes.Kinks() {
		for _, fraction := range []float64{1 - 1e-9, 0.99, 0.5, 1e-2, 1e-6, 1e-15} {
			inside = append(inside, math.Log(s.Sizes.Tail(fraction*end)/n))
		}
	}
	breaks := append(slices.DeleteFunc(inside, func(u float64) bool { return !(u > left && u < right) }), left, right)
	slices.Sort(breaks)
	return breaks
}

// overLastArrival averages an error, given by its logarithm, over the n-th arrival.
func (f Factor) overLastArrival(n float64, breaks []float64, logError func(arrival float64) float64) (value, absErr float64) {
	if n > 1e13 && !f.Random() { // the arrival is n to seven digits, and its first-order effect averages out
		value = math.Exp(logError(n))
		return value, 1e-10 * value
	}
	integrand := func(u float64) float64 { return math.Exp(f.LogArrivalDensity(n, u) + logError(n*math.Exp(u))) }
	rounding := 1e-14 * math.Sqrt(n) // of the exponent
	if f.Random() {
		rounding = 1e-14 * math.Sqrt(min(n, f.Shape))
	}
	value, absErr = quad.Adaptive(integrand, breaks, 1e-11+rounding, 1e-300)
	// Where the series has mostly ended, or its jumps tie, all the error is from rare early arrivals.
	left := breaks[0]
	for step := 1.0; step <= 8 && integrand(left) > 1e-14*value; step *= 2 {
		more, moreErr := quad.Adaptive(integrand, []float64{left - step, left}, 1e-11+rounding, 1e-12*value)
		value, absErr, left = value+more, absErr+moreErr, left-step
	}
	if end := integrand(left); end > 1e-14*value {
		// A stable measure's error is a power of the arrival time.
		power := math.Log(integrand(left+1) / end)
		if !(power > 1e-9) {
			return math.Inf(1), 0
		}
		value += end / power
	}
	return value, absErr + 1e-12*value
}

// JumpsWithin returns how many of the largest jumps keep every coordinate's relative
// error within the tolerance. The number may be too large for an integer.
func (s *Representation) JumpsWithin(tolerance float64) (float64, error) {
	if err := CheckTolerance(tolerance); err != nil {
		return 0, err
	}
	slack := func(logN float64) float64 {
		e, _ := s.errorOfLargest(math.Exp(logN))
		return math.Log(tolerance / e.Relative)
	}
	const most = 690 // the logarithm of 1e299 or so
	guess := math.Log(s.Sizes.TailAtLog(s.LogThresholdWithin(tolerance)))
	logN := roots.Crossing(slack, min(max(guess, 0), most), 0, most)
	if logN == most {
		return 0, fmt.Errorf("tolerance %g takes more than 1e299 jumps", tolerance)
	}
	jumps := math.Ceil(math.Exp(logN))
	return jumps, s.CheckJumps(jumps)
}
