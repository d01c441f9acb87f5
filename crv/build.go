package crv

import (
	"errors"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

// newModel returns the model of a vector at mass 1, on all the locations.
func newModel(v *vector.Vector, summands []syntax.Summand) Model {
	return Model{holder: vector.Hold(v), origin: &origin{summands: summands}, mass: 1, wholeMass: 1, to: 1}
}

// checked returns the model if its marginals can be computed, and none is empty.
// They can cost milliseconds, which the steps towards a model do not pay.
func checked(m Model, err error) (Model, error) {
	if err != nil {
		return Model{}, err
	}
	if _, err := m.vector().Marginals(); err != nil {
		return Model{}, err
	}
	return m, nil
}

// withMarginal returns the vector with the given marginal in every coordinate. It checks what
// all such vectors share before it asks for the parts. In one dimension there is no dependence.
func withMarginal(p syntax.Summand, marginal Measure, parts func() []vector.Part) (Model, error) {
	if err := dimParameter.check(float64(p.Dim)); err != nil {
		return Model{}, err
	}
	if levy.IsZero(marginal) {
		return Model{}, errors.New("the marginal measure has no jumps")
	}
	if p.Dim == 1 {
		parts = func() []vector.Part { return additiveRays(marginal, 1, 1) }
	}
	return newModel(vector.WithMarginal(marginal, p.Dim, parts()), []syntax.Summand{p}), nil
}

// fromMarginal is withMarginal for a family whose string is name:d=dim,settings,marginal=….
func fromMarginal(name string, marginal Measure, dim int, settings []syntax.Setting, parts func() []vector.Part) (Model, error) {
	settings = append([]syntax.Setting{dimSetting(dim)}, settings...)
	return withMarginal(describe(name, dim, settings, marginalKey, marginal), marginal, parts)
}

// fromSizes returns the vector that a kernel makes of sizes, whose marginal follows.
func fromSizes(p syntax.Summand, sizes Measure, k kernel.Kernel) (Model, error) {
	if err := checkSizes(p.Dim, sizes); err != nil {
		return Model{}, err
	}
	if p.Dim > 1 {
		return newModel(vector.New(p.Dim, []vector.Part{vector.NewPart(k, sizes)}), []syntax.Summand{p}), nil
	}
	marginal, err := k.Sum(sizes, 1)
	if err != nil {
		return Model{}, err
	}
	return withMarginal(p, marginal, nil)
}

func checkSizes(dim int, sizes Measure) error {
	if err := dimParameter.check(float64(dim)); err != nil {
		return err
	}
	if levy.IsZero(sizes) {
		return errors.New("the measure of the sizes has no jumps")
	}
	return nil
}
