package crv

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/syntax"
)

// Parse reads a model string: independent terms joined by semicolons, each
// name:key=value,key=value. The name is a marginal (gamma, gengamma, beta,
// stable-beta, levy, dirichlet, pitman-yor) or a dependence (independent, comonotone,
// additive, blocks, thinned, compound, scored, hierarchical, clayton). The defaults are d=2,
// marginal=gamma, rate=1 and mass=1. A real parameter may be a formula in the
// location x, and the mass of a single term random: mass~gamma(shape,rate).
// docs/models.md has the whole syntax.
func Parse(text string) (Model, error) { return ParseOn(text, 0, 1) }

// ParseOn is Parse for the locations from a to b, with any 0 ≤ a < b. The mass is per unit of
// length, and the formulas in x need to be in range only there.
func ParseOn(text string, a, b float64) (Model, error) {
	terms, err := parseTerms(text)
	if err != nil {
		return Model{}, syntax.Explain(text, err)
	}
	m, err := buildOn(terms, a, b)
	return m, syntax.Explain(text, err)
}

// buildOn returns the model of the terms on the locations from a to b. Its domain is (0, 1) if
// that holds the set and suits the formulas, and otherwise the set itself.
func buildOn(terms []boundTerm, a, b float64) (Model, error) {
	if err := checkSet(a, b); err != nil {
		return Model{}, err
	}
	set := location.Domain{From: a, To: b}
	if b <= 1 {
		m, err := checked(buildSum(terms, location.UnitInterval))
		if err == nil {
			return m.On(a, b)
		}
		if set == location.UnitInterval {
			return Model{}, err
		}
	}
	m, err := checked(buildSum(terms, set))
	if err != nil {
		return Model{}, err
	}
	return m.withSet(a, b)
}

// buildSum reads the values of the terms, builds the model of each, and adds those up.
// The result is their average over the domain, on a set of length 1.
func buildSum(terms []boundTerm, domain location.Domain) (Model, error) {
	allowedMass := termMass
	if len(terms) == 1 {
		allowedMass = massParameter
	}
	placed, dim := make([]Term, len(terms)), 0
	for k := range terms {
		t := &terms[k]
		err := t.readValues(domain)
		if err != nil {
			return Model{}, err
		}
		placed[k], err = t.build(allowedMass)
		if err != nil {
			return Model{}, t.atCause(err)
		}
		if t.massLaw.random() && len(terms) > 1 {
			return Model{}, t.Get(syntax.MassKey, "").AtKey(errRandomMassInSum)
		}
		dim = max(dim, slices.Max(placed[k].On)+1)
	}
	if len(terms) == 1 {
		return terms[0].alone(placed[0])
	}
	for k, t := range terms {
		if !t.Has(syntax.OnKey) && placed[k].Model.Dim() == 1 && dim > 1 {
			return Model{}, t.AtName(fmt.Errorf("this term has one coordinate and the sum has %d: say with on= which it occupies", dim))
		}
	}
	return compose(placed)
}

// alone returns the model of a string that has only this term.
func (t boundTerm) alone(placed Term) (m Model, err error) {
	m = placed.Model
	if t.Has(syntax.OnKey) || t.Has(syntax.ScaleKey) {
		m, err = placeAlone(placed)
	}
	if err != nil || !t.massLaw.random() {
		return m, err
	}
	return m.WithRandomMass(t.massLaw.shape, t.massLaw.rate)
}

// placeAlone is compose for a single term, which keeps its mass as the model's own.
func placeAlone(t Term) (Model, error) {
	mass := t.Model.mass
	t.Model = t.Model.atUnitMass()
	m, err := compose([]Term{t})
	if err != nil {
		return Model{}, err
	}
	return m.WithMass(mass)
}

// termMass is the range of one term's mass in a sum. It is wider than a model's, so
// that an average over the coordinates has a string.
var termMass = parameter{massParameter.key, massParameter.low / (10 * MaxDim), massParameter.high, massParameter.fallback}
