package crv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/internal/slice"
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
func ParseFamily(text string) (Family, error) {
	clauses, err := readClauses(text)
	if err != nil {
		return Family{}, explain(text, err)
	}
	f, err := family(clauses)
	return f, explain(text, err)
}

func family(clauses []*clause) (Family, error) {
	k, free, err := freeParameter(clauses)
	if err != nil {
		return Family{}, err
	}
	vector := clauses[k].vector
	f := Family{Key: free.key, Low: free.low, High: free.high, Falls: free.key == vector.falling}
	with := func(value float64) []*clause {
		filled := slices.Clone(clauses)
		filled[k] = clauses[k].with(free.key, digits(value))
		return filled
	}
	if _, err := build(with(f.High)); err != nil {
		return Family{}, err
	}
	if vector.least != nil {
		r, _ := with(f.High)[k].read()
		for _, x := range []float64{1e-9, 0.5, 1 - 1e-9} {
			measure, _ := r.measureAt(x)
			f.Low = max(f.Low, vector.least(measure))
		}
	}
	f.At = func(value float64) (Model, error) { return checked(build(with(value))) }
	return f, nil
}

// freeParameter returns the one dependence parameter that is left out, and its term.
func freeParameter(clauses []*clause) (term int, free parameter, err error) {
	var given []string
	for k, c := range clauses {
		for _, p := range c.vector.parameters {
			if _, set := c.values[p.key]; set {
				given = append(given, p.key)
			} else if free.key != "" {
				return 0, free, c.name.fault(fmt.Errorf("%s and %s are both left out: only one parameter can be solved for", free.key, p.key))
			} else {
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
	var tuned []string
	for _, f := range vectorFamilies {
		if len(f.parameters) > 0 {
			tuned = append(tuned, fmt.Sprintf("%s (%s)", f.name, strings.Join(slice.Map(f.parameters, func(p parameter) string { return p.key }), " or ")))
		}
	}
	return 0, free, fmt.Errorf("%s has no dependence parameter to solve for; these have: %s", clauses[0].name.text, strings.Join(tuned, ", "))
}
