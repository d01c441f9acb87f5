// Package layout says what a draw holds: totals, the measures of some sets, a path or atoms,
// normalized or not. Package sim writes draws in a layout, and compare reads them in one.
package layout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/slice"
)

// Limits on the number of sets that each need a model of their own, and on that of sets times coordinates.
const (
	MaxSets    = 1000
	MaxColumns = 100_000
)

// A Row is the layout of the rows of a sample. The zero value is a total for each coordinate.
type Row struct {
	// Sets are the shares of consecutive intervals of the locations. A row holds the first
	// set's coordinates, then the second's, and so on.
	Sets []float64
	// Path is the number of equal sets whose running sums a row holds, or 0.
	Path int
	// Atoms says that each jump has a row, with its location.
	Atoms bool
	// Normalize says that each coordinate is divided by its total over all the locations.
	Normalize bool
}

// SetCount returns how many sets a row holds. Totals are those of one set, the whole space.
func (r Row) SetCount() int { return max(1, len(r.Sets), r.Path) }

// Width returns how many values a row holds for a model of some dimension, less an atom's labels.
func (r Row) Width(dim int) int { return r.SetCount() * dim }

// Check refuses fields that are out of range or do not go together.
func (r Row) Check() error {
	hasSets := len(r.Sets) > 0 || r.Path > 0
	switch {
	case r.Path < 0:
		return fmt.Errorf("path = %d is out of range: it must be at least 1", r.Path)
	case r.SetCount() > MaxColumns:
		return fmt.Errorf("%d sets are too many: the limit is %d", r.SetCount(), MaxColumns)
	case len(r.Sets) > MaxSets && slices.Min(r.Sets) < slices.Max(r.Sets):
		return fmt.Errorf("%d sets are too many: unless they are equal, the limit is %d", len(r.Sets), MaxSets)
	case len(r.Sets) > 0 && r.Path > 0:
		return errors.New("ask for sets or for a path, not both")
	case r.Atoms && hasSets:
		return errors.New("ask for atoms or for sets, not both: the atoms' locations give any set's measure")
	case !r.Atoms && !hasSets && r.Normalize:
		return errors.New("normalized, the whole space always has measure 1: ask for sets or for atoms")
	case len(r.Sets) == 0:
		return nil
	}
	for _, share := range r.Sets {
		if !(share > 0 && share <= 1) {
			return fmt.Errorf("a set's share of %g is out of range: it must be above 0 and at most 1", share)
		}
	}
	if rest := r.rest(); rest < 0 {
		return fmt.Errorf("the sets' shares sum to %.7g: disjoint sets have at most 1", 1-rest)
	}
	return nil
}

// CheckWidth refuses too many sets or columns for a model.
func (r Row) CheckWidth(model crv.Model) error {
	switch sets, dim := r.SetCount(), model.Dim(); {
	case sets > MaxColumns: // Check refuses that
	case sets > MaxSets && !model.Homogeneous():
		return fmt.Errorf("%d sets are too many: where a parameter depends on x, the limit is %d", sets, MaxSets)
	case r.Width(dim) > MaxColumns:
		return fmt.Errorf("%d sets of %d coordinates make %d columns, and the limit is %d", sets, dim, r.Width(dim), MaxColumns)
	}
	return nil
}

// rest returns the share of the locations that lies in none of the Sets, or 0 if that is
// only rounding: thirds and the like come typed to six or seven digits.
func (r Row) rest() float64 {
	rest := 1.0
	for _, share := range r.Sets {
		rest -= share
	}
	rounding := min(1e-6*float64(len(r.Sets)), slices.Min(r.Sets)/100)
	if -rounding <= rest && rest <= rounding {
		return 0
	}
	return rest
}

// Shares returns the shares of the sets that a draw needs: those of a row and, to normalize
// them, the rest of the locations. The layout must pass Check.
func (r Row) Shares() []float64 {
	if len(r.Sets) == 0 {
		return EqualShares(r.SetCount())
	}
	if r.Normalize && r.rest() > 0 {
		return append(slices.Clone(r.Sets), r.rest())
	}
	return r.Sets
}

// CheckModels refuses more sets than a check of their draws can take, since it works with each set's model.
func (r Row) CheckModels() error {
	if r.SetCount() > MaxSets {
		return fmt.Errorf("%d sets are too many to check: the limit is %d, so add up neighbouring sets", r.SetCount(), MaxSets)
	}
	return nil
}

// Models returns ModelOn for each of the Shares.
func (r Row) Models(model crv.Model) ([]crv.Model, error) {
	if err := errors.Join(model.AtMeanMass().Validate(), r.Check(), r.CheckWidth(model)); err != nil {
		return nil, err
	}
	if err := r.CheckModels(); err != nil {
		return nil, err
	}
	models := make([]crv.Model, len(r.Shares()))
	for set := range models {
		on, err := r.ModelOn(model, set)
		if err != nil {
			return nil, err
		}
		models[set] = on
	}
	return models, nil
}

// ModelOn returns the model whose total is the measure of one of the sets of Shares. That is
// the zero Model if the set has no mass: see HasMass.
func (r Row) ModelOn(model crv.Model, set int) (crv.Model, error) {
	shares := r.Shares()
	if shares[set] == 1 {
		return model, nil
	}
	// A homogeneous model is the same wherever a set lies. From 0, no share is lost in rounding.
	a, b := model.Set()
	from, to := 0.0, shares[set]*(b-a)
	if !model.Homogeneous() {
		from = a + (b-a)*slice.Sum(shares[:set])
		to = min(from+to, b)
	}
	on, err := model.On(from, to)
	switch {
	case errors.Is(err, crv.ErrEmpty):
		return crv.Model{}, nil
	case err != nil:
		return crv.Model{}, fmt.Errorf("set %d, with share %g: %w", set+1, shares[set], err)
	}
	return on, nil
}

// HasMass reports whether a result of ModelOn has any jumps.
func HasMass(on crv.Model) bool { return on.Dim() > 0 }
