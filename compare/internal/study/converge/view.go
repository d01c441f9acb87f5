package converge

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/empirical"
)

// A diagonalView is a sample seen from the diagonal: each point's average
// coordinate, and its squared distance from the diagonal. That is all that W₂
// to a sample on the diagonal depends on, so memory does not grow with d.
type diagonalView struct{ along, across []float64 }

// add appends a point that is zero outside the given coordinates.
func (v *diagonalView) add(coordinates []float64, dim int) {
	average := stat.Mean(coordinates, nil) * (float64(len(coordinates)) / float64(dim))
	across := float64(dim-len(coordinates)) * average * average
	for _, x := range coordinates {
		across += (x - average) * (x - average)
	}
	v.along, v.across = append(v.along, average), append(v.across, across)
}

// cost returns W₂² from the points to a sample of common values on the diagonal.
func (v diagonalView) cost(ctx context.Context, weights []float64, diagonal empirical.Sample, dim int) (float64, error) {
	projection := empirical.Sample{Dim: 1, Points: v.along, Weights: weights}
	line, err := empirical.Wasserstein(ctx, projection, diagonal, empirical.Options{Workers: 1})
	return stat.Mean(v.across, weights) + float64(dim)*line.Cost, err
}
