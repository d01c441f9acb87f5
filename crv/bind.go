package crv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// A boundTerm is a term of a model string, with the families that it names.
type boundTerm struct {
	syntax.Term
	marginal marginalFamily
	vector   vectorFamily // zero for a one-dimensional name

	// readValues sets the rest.
	domain                      location.Domain
	dim                         int
	sizes, on                   []int
	scale                       []float64
	density                     formula.Formula
	measureValues, kernelValues []quantity // of the parameters of the two families
	mass                        quantity   // its mean, if it is random
	massLaw                     massLaw
}

// parseTerms parses a model string, and binds each term to its families.
func parseTerms(text string) ([]boundTerm, error) {
	tree, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	terms := make([]boundTerm, len(tree))
	for k, term := range tree {
		terms[k], err = bind(term)
		if err != nil {
			return nil, err
		}
	}
	return terms, nil
}

// bind finds the families of a term, and checks that they take its keys.
func bind(term syntax.Term) (boundTerm, error) {
	vector, err := findVectorFamily(term)
	if err != nil {
		return boundTerm{}, err
	}
	marginal, err := findMarginalFamily(term, vector)
	if err != nil {
		return boundTerm{}, err
	}
	t := boundTerm{Term: term, marginal: marginal, vector: vector}
	allowed := t.allowedKeys()
	for _, s := range term.Settings {
		if !slices.Contains(allowed, s.Key) {
			return boundTerm{}, s.AtKey(fmt.Errorf("unknown key %.40q: %s takes %s", s.Key, t.title(), strings.Join(allowed, ", ")))
		}
		if s.IsLaw() && s.Key != syntax.MassKey {
			return boundTerm{}, s.AtKey(fmt.Errorf("%s cannot be random: only the mass can, as in mass~gamma(2,1)", s.Key))
		}
	}
	if marginal.mass != nil && vector.key() != marginalKey {
		err := fmt.Errorf("%s cannot be the %s of %s: it sets the mass of the whole model", marginal.name, vector.key(), vector.name)
		return boundTerm{}, term.Get(vector.key(), "").AtValue(err)
	}
	return t, nil
}

// findVectorFamily returns the zero family if the term's name is not that of a dependence.
func findVectorFamily(term syntax.Term) (vectorFamily, error) {
	var known []string
	for _, f := range vectorFamilies {
		if f.name != term.Name {
			continue
		}
		known = append(known, f.scores)
		if f.scores == "" || f.scores == term.Get(scoresKey, known[0]).Value {
			return f, nil
		}
	}
	if known == nil {
		return vectorFamily{}, nil
	}
	scores := term.Get(scoresKey, "")
	err := fmt.Errorf("unknown scores %.40q: the scores are %s", scores.Value, strings.Join(known, ", "))
	return vectorFamily{}, scores.AtValue(err)
}

func findMarginalFamily(term syntax.Term, vector vectorFamily) (marginalFamily, error) {
	names := slice.Map(marginalFamilies, func(f marginalFamily) string { return f.name })
	if vector.name == "" {
		if i := slices.Index(names, term.Name); i >= 0 {
			return marginalFamilies[i], nil
		}
		names = append(names, slices.Compact(slice.Map(vectorFamilies, func(f vectorFamily) string { return f.name }))...)
		return marginalFamily{}, term.AtName(fmt.Errorf("unknown name %.40q: the names are %s", term.Name, strings.Join(names, ", ")))
	}
	s := term.Get(vector.key(), gammaFamily.name)
	if i := slices.Index(names, s.Value); i >= 0 {
		return marginalFamilies[i], nil
	}
	err := fmt.Errorf("unknown %s %.40q: the marginals are %s", s.Key, s.Value, strings.Join(names, ", "))
	return marginalFamily{}, s.AtValue(err)
}

func (t boundTerm) allowedKeys() (keys []string) {
	switch f := t.vector; {
	case f.sized != nil:
		keys = []string{sizesKey, f.key()}
	case f.scores != "":
		keys = slices.Concat([]string{dimParameter.key, scoresKey}, keysOf(f.parameters), []string{f.key()})
	case f.name != "":
		keys = slices.Concat([]string{dimParameter.key}, keysOf(f.parameters), []string{f.key()})
	}
	if t.marginal.typed {
		keys = append(keys, densityKey)
	}
	keys = append(keys, keysOf(t.marginal.parameters)...)
	if t.marginal.mass == nil {
		keys = append(keys, syntax.MassKey)
	}
	return append(keys, syntax.OnKey, syntax.ScaleKey)
}

// title names the term's families in an error.
func (t boundTerm) title() string {
	if t.vector.name == "" {
		return t.Name
	}
	return t.Name + " with " + t.vector.key() + "=" + t.marginal.name
}
