package crv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/syntax"
)

// A Family is a model whose dependence parameter is free. The index rises with it,
// unless Falls is set.
type Family struct {
	Key       string
	Low, High float64
	Falls     bool
	At        func(value float64) (Model, error)
}

// ParseFamily reads a model string that leaves out one dependence parameter, such
// as additive:d=3.
func ParseFamily(text string) (Family, error) { return ParseFamilyOn(text, 0, 1) }

// ParseFamilyOn is ParseFamily for the locations from a to b, as in ParseOn.
func ParseFamilyOn(text string, a, b float64) (Family, error) {
	terms, err := parseTerms(text)
	if err != nil {
		return Family{}, syntax.Explain(text, err)
	}
	f, err := family(terms, a, b)
	return f, syntax.Explain(text, err)
}

func family(terms []boundTerm, a, b float64) (Family, error) {
	k, free, err := freeParameter(terms)
	if err != nil {
		return Family{}, err
	}
	vector := terms[k].vector
	f := Family{Key: free.key, Low: free.low, High: free.high, Falls: free.key == vector.falling}
	with := func(value float64) []boundTerm {
		filled := slices.Clone(terms)
		filled[k].Term = terms[k].With(free.key, syntax.Number(value))
		return filled
	}
	if _, err := buildOn(with(f.High), a, b); err != nil {
		return Family{}, err
	}
	if vector.least != nil {
		t := with(f.High)[k]
		set := location.Domain{From: a, To: b}
		_ = t.readValues(set) // it was built above
		for _, x := range append(set.NearEnds(), set.At(0.5)) {
			measure, _ := t.measureAt(x)
			f.Low = max(f.Low, vector.least(measure))
		}
	}
	f.At = func(value float64) (Model, error) { return buildOn(with(value), a, b) }
	return f, nil
}

// freeParameter returns the one dependence parameter that is left out, and its term.
func freeParameter(terms []boundTerm) (term int, free parameter, err error) {
	var given []string
	for k, t := range terms {
		for _, p := range t.vector.parameters {
			switch {
			case t.Has(p.key):
				given = append(given, p.key)
			case free.key != "":
				return 0, free, t.AtName(fmt.Errorf("%s and %s are both left out: only one parameter can be solved for", free.key, p.key))
			default:
				term, free = k, p
			}
		}
	}
	switch {
	case free.key != "":
		return term, free, nil
	case given != nil:
		return 0, free, fmt.Errorf("%s is the parameter to solve for: leave it out", strings.Join(slices.Compact(given), " or "))
	}
	var others []string
	for _, f := range vectorFamilies {
		if len(f.parameters) > 0 {
			others = append(others, fmt.Sprintf("%s (%s)", f.name, strings.Join(keysOf(f.parameters), " or ")))
		}
	}
	return 0, free, fmt.Errorf("%s has no dependence parameter to solve for; these have: %s",
		terms[0].Name, strings.Join(others, ", "))
}
