package audit

import (
	"context"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/sim"
)

// A Law is what draws are held against: the law of a vector of random measures. It need only
// be drawn from, which allows two-sample tests. It gets sharper tests if it is also a
// Transformer, and the sharpest if it is CompletelyRandom.
type Law interface {
	String() string
	Dim() int
	// Set returns the interval of the locations.
	Set() (from, to float64)
	// Prepare does any slow work that the other methods would do on first use.
	Prepare(ctx context.Context) error
	NewSampler(opt sim.Options) (RowSampler, error)
	NewAtomSampler(opt sim.Options) (AtomSampler, error)
}

// A RowSampler makes independent draws of a row each, as sim.Sampler does.
type RowSampler interface {
	Sample(ctx context.Context, n int) ([]float64, error)
	JumpsPerDraw() float64
	WorkPerDraw() float64
}

// An AtomSampler makes independent draws of atoms, as sim.AtomSampler does.
type AtomSampler interface {
	Sample(ctx context.Context, n int) ([]sim.Atoms, error)
	JumpsPerDraw() float64
}

// A Transformer is a Law with a known Laplace transform. Its rows hold the measures
// of disjoint sets: of a path, the increments.
type Transformer interface {
	// RowExponent returns −log E exp(−λ·row).
	RowExponent(row layout.Row, lambda []float64) float64
	// TruncationError bounds the root mean square error of a column that is drawn at the default tolerance.
	TruncationError(row layout.Row, column int) float64
}

// A CompletelyRandom Law has a Lévy measure. That gives its Laplace transform, the Poisson
// process of its atoms, the moments of its weights, and the causes to try for a failure.
type CompletelyRandom interface {
	LevyModel() crv.Model
}

// A Prior is the Law of a model.
type Prior struct{ crv.Model }

// LevyModel implements CompletelyRandom.
func (p Prior) LevyModel() crv.Model { return p.Model }

// NewSampler implements Law.
func (p Prior) NewSampler(opt sim.Options) (RowSampler, error) { return sim.New(p.Model, opt) }

// NewAtomSampler implements Law.
func (p Prior) NewAtomSampler(opt sim.Options) (AtomSampler, error) {
	return sim.NewAtoms(p.Model, nil, opt)
}

func (c Claim) hasLevyMeasure() bool {
	_, ok := c.Law.(CompletelyRandom)
	return ok
}

// model is only for a claim that hasLevyMeasure.
func (c Claim) model() crv.Model { return c.Law.(CompletelyRandom).LevyModel() }

func (c Claim) row() layout.Row {
	return layout.Row{Sets: c.Sets, Path: c.Path, Atoms: c.Atoms, Normalize: c.Normalize}
}
