package empirical

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/empirical/internal/transport"
)

// Input past these limits is refused.
const (
	// MaxDim is the largest dimension.
	MaxDim = 10_000
	// MaxPoints is the most rows in a sample.
	MaxPoints = 200_000_000
	// MaxSolverPoints is the most rows in a sample when neither the
	// one-dimensional nor the diagonal shortcut applies.
	MaxSolverPoints = transport.MaxSolverPoints
	// MaxOrder is the largest order.
	MaxOrder = 100
	// MaxCoordinate is the largest absolute value of a coordinate.
	MaxCoordinate = 1e300
)

// A Sample is a set of weighted points. No function here changes one.
type Sample struct {
	// Dim is the number of coordinates of a point, from 1 to MaxDim.
	Dim int
	// Points holds the points row after row.
	Points []float64
	// Weights holds a finite weight, zero or more, for each row. If it is nil,
	// each row weighs 1.
	Weights []float64
}

// Len returns the number of rows.
func (s Sample) Len() int {
	if s.Dim < 1 {
		return 0
	}
	return len(s.Points) / s.Dim
}

// check returns the first fault of s. Its messages count rows and columns from 1.
func (s Sample) check() error {
	switch {
	case s.Dim < 1 || s.Dim > MaxDim:
		return fmt.Errorf("the dimension is %d; it must be from 1 to %d", s.Dim, MaxDim)
	case len(s.Points)%s.Dim != 0:
		return fmt.Errorf("%d coordinates do not make whole rows of dimension %d", len(s.Points), s.Dim)
	case s.Len() > MaxPoints:
		return fmt.Errorf("there are %d rows; the limit is %d", s.Len(), MaxPoints)
	case s.Weights != nil && len(s.Weights) != s.Len():
		return fmt.Errorf("there are %d weights for %d rows", len(s.Weights), s.Len())
	}
	for k, x := range s.Points {
		if !(math.Abs(x) <= MaxCoordinate) {
			return fmt.Errorf("row %d, column %d is %g; it must be a number from %g to %g",
				k/s.Dim+1, k%s.Dim+1, x, -MaxCoordinate, MaxCoordinate)
		}
	}
	for i, w := range s.Weights {
		if !(w >= 0) || math.IsInf(w, 1) {
			return fmt.Errorf("row %d has weight %g; a weight must be finite and not negative", i+1, w)
		}
	}
	return nil
}

// checkMass is check for a sample that must have some mass.
func (s Sample) checkMass() error {
	switch err := s.check(); {
	case err != nil:
		return err
	case s.Len() == 0:
		return errors.New("there are no rows")
	case s.Weights != nil && slices.Max(s.Weights) == 0:
		return errors.New("all the weights are zero")
	}
	return nil
}
