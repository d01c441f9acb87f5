package series

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/special"
)

// An Approximation stands in for a model's infinitely many jumps by finitely many. Whether
// the mean of the others is added is for the Representation to say.
type Approximation interface {
	// Jumps returns the expected number of jumps in a draw.
	Jumps(s *Representation) float64
	// Error compares a draw with the whole vector. It fails if that cannot be computed.
	Error(s *Representation) (Error, error)
	// LogThresholds returns, for each part, the log of a size above which a draw holds
	// every jump, except with the given chance.
	LogThresholds(s *Representation, chance float64) []float64
}

// DefaultTolerance is the tolerance of the zero Truncation.
const DefaultTolerance = 1e-3

// A Truncation is a user's choice of an approximation. It has the fields of sim.Truncation,
// which describes them and converts to it.
type Truncation struct {
	Tolerance  float64
	Jumps      int
	Threshold  float64
	Sticks     int
	Mean, Drop bool
	Last       bool
}

// Check refuses fields that are out of range or do not go together.
func (t Truncation) Check() error {
	given := 0
	for _, set := range []bool{t.Tolerance != 0, t.Jumps != 0, t.Threshold != 0, t.Sticks != 0} {
		if set {
			given++
		}
	}
	switch {
	case given > 1:
		return errors.New("give at most one of tolerance, jumps, threshold and sticks")
	case t.Mean && t.Drop:
		return errors.New("add the remainder's mean or drop the remainder, not both")
	case t.Last && (t.Sticks == 0 || t.Mean || t.Drop):
		return errors.New("giving the remainder to the last stick needs sticks, and a remainder that is neither dropped nor a mean")
	case t.Sticks < 0:
		return fmt.Errorf("sticks = %d is out of range: it must be at least 1", t.Sticks)
	case t.Jumps < 0:
		return fmt.Errorf("jumps = %d is out of range: it must be at least 1", t.Jumps)
	case !(t.Threshold >= 0) || math.IsInf(t.Threshold, 1):
		return fmt.Errorf("threshold = %g is out of range: it must be finite and above 0", t.Threshold)
	case t.Tolerance != 0:
		return CheckTolerance(t.Tolerance)
	}
	return nil
}

// Approximation returns the one that the fields choose.
func (t Truncation) Approximation() Approximation {
	switch {
	case t.Jumps > 0:
		return LargestJumps(t.Jumps)
	case t.Sticks > 0:
		return Sticks(t.Sticks)
	case t.Threshold > 0:
		return Threshold(t.Threshold)
	}
	return Tolerance(cmp.Or(t.Tolerance, DefaultTolerance))
}

// LargestJumps keeps so many of the largest jumps of all the series together: the
// Ferguson–Klass series.
type LargestJumps float64

// Jumps implements Approximation. Under finite activity some of them may be zero.
func (n LargestJumps) Jumps(*Representation) float64 { return float64(n) }

// Error implements Approximation. If only the quadrature falls short, its result comes with the error.
func (n LargestJumps) Error(s *Representation) (Error, error) {
	if err := s.CheckJumps(float64(n)); err != nil {
		return Error{}, err
	}
	const needed = 1e-6
	e, accuracy := s.errorOfLargest(float64(n))
	if !(accuracy <= needed) {
		return e, fmt.Errorf("the error of %g jumps could be computed only to %.1g, relative", float64(n), accuracy)
	}
	return e, nil
}

// LogThresholds implements Approximation, by Chernoff's bound on an early n-th arrival.
func (n LargestJumps) LogThresholds(s *Representation, chance float64) []float64 {
	// The n-th arrival comes before n·eᵘ with chance at most exp(n·(u − eᵘ + 1)).
	excess := func(u float64) float64 { return float64(n)*(u-math.Expm1(u)) - math.Log(chance) }
	earliest := float64(n) * math.Exp(roots.Crossing(excess, -1, -700, 0))
	return slices.Repeat([]float64{s.Sizes.LogInverseTail(earliest)}, len(s.Parts))
}

// Threshold keeps the jumps above a size: the truncated Poisson series.
type Threshold float64

// Jumps implements Approximation.
func (t Threshold) Jumps(s *Representation) float64 { return s.Sizes.Tail(float64(t)) }

// Error implements Approximation.
func (t Threshold) Error(s *Representation) (Error, error) {
	return s.ErrorOf(s.Missed(s.Below(special.Log(float64(t))))), nil
}

// LogThresholds implements Approximation.
func (t Threshold) LogThresholds(s *Representation, _ float64) []float64 {
	return slices.Repeat([]float64{special.Log(float64(t))}, len(s.Parts))
}

// Tolerance keeps the jumps above the thresholds that Representation.LogThresholds gives it.
type Tolerance float64

// Jumps implements Approximation.
func (t Tolerance) Jumps(s *Representation) (jumps float64) {
	for i, logThreshold := range t.LogThresholds(s, 0) {
		jumps += s.Parts[i].Size.TailAtLog(logThreshold) * float64(len(s.Parts[i].Groups))
	}
	return jumps
}

// Error implements Approximation.
func (t Tolerance) Error(s *Representation) (Error, error) {
	return s.ErrorOf(s.Missed(s.BelowEach(t.LogThresholds(s, 0)))), nil
}

// LogThresholds implements Approximation.
func (t Tolerance) LogThresholds(s *Representation, _ float64) []float64 {
	return s.LogThresholds(float64(t), false)
}
