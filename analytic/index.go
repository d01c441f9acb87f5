package analytic

import (
	"cmp"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// IndexResult is the Wasserstein index of dependence and its two ingredients.
type IndexResult struct {
	// Index is 1 − DistanceSq/IndependenceSq: 0 for independent coordinates and
	// 1 for identical ones. It depends on neither the mass nor the rate.
	Index float64 `json:"index"`
	// DistanceSq is W*₂² between the model and the comonotone vector with the
	// same marginals, at the model's mass.
	DistanceSq float64 `json:"distance_sq"`
	// IndependenceSq is the same for independent coordinates, and the largest
	// that DistanceSq can be (Theorem S2).
	IndependenceSq float64 `json:"independence_sq"`
	// Error estimates the absolute error of Index.
	Error float64 `json:"error"`
}

// Index returns the Wasserstein index of dependence of a vector (Propositions 3
// to 5). There is none in one dimension, when the marginals differ, or when the
// second moment is infinite. A random mass leaves the index as it is, and the squared
// distances are then their means, which are those at the mean mass.
func Index(m crv.Model) (IndexResult, error) {
	m = m.AtMeanMass()
	if err := m.Validate(); err != nil {
		return IndexResult{}, err
	}
	if m.Dim() == 1 {
		return IndexResult{}, fmt.Errorf("%v has no index: dependence needs at least two coordinates, and it has one", m)
	}
	if err := m.EqualMarginals(); err != nil {
		return IndexResult{}, fmt.Errorf("%v has no index, which is defined for equal marginals, and %w; its distance from the comonotone vector does exist", m, err)
	}
	if err := finiteMoment(m, 2, "index"); err != nil {
		return IndexResult{}, err
	}
	// The two integrals run side by side; a model's tables can cost more than both.
	var largest, distance Estimate
	var group errgroup.Group
	group.Go(func() (err error) {
		largest, err = toComonotone(m.Independent())
		return err
	})
	var err error
	independent := isIndependent(m)
	if !independent && !m.IsComonotone() {
		distance, err = toComonotone(m)
	}
	if err := cmp.Or(err, group.Wait()); err != nil {
		return IndexResult{}, err
	}
	switch {
	case m.IsComonotone():
		return IndexResult{Index: 1, IndependenceSq: largest.Value}, nil
	case independent:
		return IndexResult{DistanceSq: largest.Value, IndependenceSq: largest.Value}, nil
	}
	share := distance.Value / largest.Value
	index := Estimate{1 - share, (distance.Error+share*largest.Error)/largest.Value + rounding}
	if !(index.Value >= -index.Error && index.Error <= 0.05) {
		return IndexResult{}, fmt.Errorf("the index of %v cannot be computed to a useful accuracy: the estimate is %.3g ± %.2g", m, index.Value, index.Error)
	}
	// Within its error of zero, the index is kept in the range of Theorem 1.
	return IndexResult{max(index.Value, 0), min(distance.Value, largest.Value), largest.Value, index.Error}, nil
}

// toComonotone returns W*₂² between m and the comonotone vector with its marginals.
func toComonotone(m crv.Model) (Estimate, error) {
	t, err := NewTransport(m, m.Comonotone())
	if err != nil {
		return Estimate{}, err
	}
	return t.cost(2)
}

// isIndependent reports whether every jump of m moves one coordinate alone.
func isIndependent(m crv.Model) bool {
	// A positive covariance settles it without building the model's parts.
	if m.Covariance(0, 1) > 0 {
		return false
	}
	for _, part := range series.Parts(m) {
		for _, group := range part.Groups {
			if len(group) > 1 {
				return false
			}
		}
	}
	return true
}
