package series

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
)

// Sticks keeps so many jumps of all the series together, in size-biased order.
//
// Give each jump a clock that rings at an exponential time, whose rate is its size v. The sticks
// are the first to ring. Clocks and sizes form a Poisson process of intensity v·e^(−t·v) ρ(dv) dt,
// so ψ(t) clocks are expected to ring by the time t, where ψ is the Laplace exponent of the sizes.
// The jumps that are left then have the tilted measure e^(−t·v) ρ(dv), whatever rang before.
type Sticks float64

// Jumps implements Approximation. Under finite activity a draw may have fewer.
func (n Sticks) Jumps(*Representation) float64 { return float64(n) }

// Error implements Approximation. The mean that may be added is that given the last clock.
func (n Sticks) Error(s *Representation) (Error, error) {
	const needed = 1e-6
	e, accuracy := s.errorAfter(float64(n), s.AfterSticks)
	if !(accuracy <= needed) {
		return e, fmt.Errorf("the error of %g sticks could be computed only to %.1g, relative", float64(n), accuracy)
	}
	return e, nil
}

// LogThresholds implements Approximation. A jump of any size may be left out.
func (Sticks) LogThresholds(s *Representation, _ float64) []float64 {
	return slices.Repeat([]float64{math.Inf(1)}, len(s.Parts))
}

// AfterSticks returns the remainder at the time by which so many clocks are expected to have rung.
func (s *Representation) AfterSticks(rung float64) Remainder {
	if rung >= s.activity {
		return s.Below(math.Inf(-1))
	}
	logTime := s.logTimeOf(rung)
	return func(part, k int) float64 { return s.Parts[part].logTiltedMoment(k, logTime) }
}

// logTimeOf inverts ψ.
func (s *Representation) logTimeOf(rung float64) float64 {
	if clocks := s.genGammaClocks(); clocks != nil {
		logRate := []float64{rung}
		clocks.toLogRates(logRate, 1)
		return clocks.logTime(logRate[0])
	}
	// Near the start ψ(t) is t times the mean, and later it is about the tail at 1/t.
	guess := -s.Sizes.LogInverseTail(rung)
	if !(math.Abs(guess) < tooLargeForDigits) {
		return guess
	}
	logTail := func(logSize float64) float64 { return math.Log(s.Sizes.TailAtLog(logSize)) }
	excess := func(logTime float64) float64 {
		if math.Abs(logTime) < ordinaryLogTime {
			return math.Log(s.Sizes.LaplaceExponent(math.Exp(logTime)) / rung)
		}
		return logMeanAtClock(logTail, logTime, s.logEnds) - math.Log(rung)
	}
	return roots.Crossing(excess, guess, min(guess, 0)-2*ordinaryLogTime, tooLargeForDigits)
}

// A time whose logarithm is within ordinaryLogTime suits a Laplace exponent. Beyond
// tooLargeForDigits, a logarithm does not change when its number is doubled.
const ordinaryLogTime, tooLargeForDigits = 200, 1e13

// logTiltedMoment returns log ∫ s₁ᵏ·e^(−t·v) dν for one series. A jump of size v is left at the
// time t if v < E/t for an exponential variable E, so this is the mean of the moment below E/t.
func (p *Part) logTiltedMoment(k int, logTime float64) float64 {
	var logKinks []float64
	for _, kink := range p.Size.Kinks() {
		logKinks = append(logKinks, math.Log(kink))
	}
	return logMeanAtClock(p.logMoments[k-1]().At, logTime, logKinks)
}

// logMeanAtClock returns log E f(E/t), for an exponential variable E and a monotone function f
// that is given in logarithms, with its kinks.
func logMeanAtClock(logF func(logSize float64) float64, logTime float64, logKinks []float64) float64 {
	breaks := []float64{-60, -30, -15, -7, -3, -1, 1, 2, 3, 4, 5, 6.5} // of log E
	for _, logKink := range logKinks {
		if y := logKink + logTime; y > breaks[0] && y < slices.Max(breaks) {
			breaks = append(breaks, y)
		}
	}
	slices.Sort(breaks)
	logIntegrand := func(y float64) float64 { return y - math.Exp(y) + logF(y-logTime) }
	peak := math.Inf(-1)
	for _, y := range breaks {
		peak = max(peak, logIntegrand(y))
	}
	if !(math.Abs(peak) < tooLargeForDigits && math.Abs(logTime) < tooLargeForDigits) {
		return peak
	}
	rounding := 1e-14 * (math.Abs(peak) + math.Abs(logTime))
	mean, _ := quad.Adaptive(func(y float64) float64 { return math.Exp(logIntegrand(y) - peak) }, breaks, 1e-9+rounding, 0)
	return peak + math.Log(mean)
}
