package analytic

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// Truncation gives the exact error of cutting a model's series short, and the
// cut that a tolerance needs. Sizes of jumps are those of docs/models.md.
//
// With m and v the mean and the variance of the jumps left out, a coordinate's
// mean squared error is m² + v when they are dropped, and v when m is added.
type Truncation struct{ series *series.Representation }

// A TruncationError compares a truncated draw X̃ with the whole draw X.
type TruncationError struct {
	// MeanSquared is E‖X − X̃‖², summed over the coordinates.
	MeanSquared float64
	// Relative is the largest of the coordinates' root mean squared errors, each over its
	// standard deviation. Where that is infinite, it is over the size that one jump
	// exceeds on average.
	Relative float64
	// Jumps is the expected number of jumps in a draw.
	Jumps float64
}

// NewTruncation describes the model's series, with the remainder dropped or
// with its mean added. Errors are averaged over a random mass.
func NewTruncation(m crv.Model, drop bool) (Truncation, error) {
	if err := m.AtMeanMass().Validate(); err != nil {
		return Truncation{}, err
	}
	return Truncation{series.New(m, drop)}, nil
}

// Largest returns the error of the Ferguson–Klass series of that many jumps.
func (t Truncation) Largest(jumps float64) (TruncationError, error) {
	if !(jumps >= 1) || math.IsInf(jumps, 1) {
		return TruncationError{}, fmt.Errorf("jumps = %g is out of range: it must be at least 1", jumps)
	}
	return t.errorOf(series.LargestJumps(jumps))
}

// Above returns the error of the series of the jumps above a threshold.
func (t Truncation) Above(threshold float64) (TruncationError, error) {
	if !(threshold > 0) {
		return TruncationError{}, fmt.Errorf("threshold = %g is out of range: it must be above 0", threshold)
	}
	return t.errorOf(series.Threshold(threshold))
}

func (t Truncation) errorOf(a series.Approximation) (TruncationError, error) {
	e, err := a.Error(t.series)
	if err != nil {
		return TruncationError{}, err
	}
	return TruncationError{e.MeanSquared, e.Relative, a.Jumps(t.series)}, nil
}

// ThresholdKeeping returns the threshold above which a draw has that many jumps on average.
func (t Truncation) ThresholdKeeping(jumps float64) float64 { return t.series.Sizes.InverseTail(jumps) }

// JumpsFor returns the fewest largest jumps whose relative error is within the
// tolerance. The number may be too large for an integer.
func (t Truncation) JumpsFor(tolerance float64) (float64, error) {
	return t.series.JumpsWithin(tolerance)
}

// ThresholdFor returns the largest threshold at which every coordinate's
// relative error is within the tolerance.
func (t Truncation) ThresholdFor(tolerance float64) (float64, error) {
	return t.series.ThresholdWithin(tolerance)
}
