package audit

import (
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// Of returns the claim with the Law of a model. Its layout must be set.
func (c Claim) Of(model crv.Model) (Claim, error) {
	c.Law = Prior{model}
	factor := series.FactorOf(model)
	if !factor.Random() {
		return c, nil
	}
	sets, err := c.row().Models(model)
	if err != nil {
		return c, err
	}
	c.Law = mixture{Law: c.Law, model: model, factor: factor, sets: sets[:c.row().SetCount()]}
	return c, nil
}

// A mixture is the Law of a model with a random mass. It has no Lévy measure, and its sets are
// dependent. Given the mass their Laplace exponents add up, which makes it a Transformer.
type mixture struct {
	Law
	model  crv.Model
	factor series.Factor
	sets   []crv.Model
}

// leastMixedValue is where reference draws stop following the law, as their mass has a floor.
// No model has a mean above 1e100.
const leastMixedValue = 1e100 * series.LeastFactor

// mixedModel returns the model of a Law that is completely random, at least given its mass.
// The moments of its weights are known.
func (c Claim) mixedModel() (model crv.Model, ok bool) {
	switch law := c.Law.(type) {
	case mixture:
		return law.model, true
	case CompletelyRandom:
		return law.LevyModel(), true
	}
	return crv.Model{}, false
}

func (c Claim) hasWeightMoments() bool {
	_, ok := c.mixedModel()
	return ok && c.Normalize && !c.cutByHand()
}

// RowExponent implements Transformer, for the layout of its claim.
func (m mixture) RowExponent(_ layout.Row, lambda []float64) float64 {
	exponent, dim := 0.0, m.Dim()
	for k, set := range m.sets {
		if own := lambda[k*dim:][:dim]; layout.HasMass(set) && slices.Max(own) > 0 {
			exponent += set.AtMeanMass().LaplaceExponent(own)
		}
	}
	return m.factor.Exponent(exponent)
}

// TruncationError implements Transformer.
func (m mixture) TruncationError(_ layout.Row, column int) float64 {
	set := m.sets[column/m.Dim()]
	if !layout.HasMass(set) {
		return 0
	}
	return sim.DefaultTolerance * m.factor.SpreadOfSum(set.MarginalOf(column%m.Dim()))
}
