package crv

import (
	"fmt"
	"maps"
	"slices"
)

// Classes returns sets of coordinates, counted from 0, that can be permuted
// without changing any part of any of the models. So the coordinates of a class
// have one marginal in each model. The classes are increasing, and in the order
// of their first coordinates. It panics if the models differ in dimension.
func Classes(models ...Model) [][]int {
	if len(models) == 0 {
		return nil
	}
	var summands []summand
	for _, m := range models {
		if m.Dim() != models[0].Dim() {
			panic(fmt.Sprintf("crv: Classes of models of dimensions %d and %d", models[0].Dim(), m.Dim()))
		}
		summands = append(summands, m.built().summands...)
	}
	return partition(models[0].Dim(), summands, func(s summand, at spot) role {
		if s.length() == 1 { // groups of one coordinate can be swapped whole
			at.group = 0
		}
		return role{at.group, s.factor(at.place)}
	})
}

// A role is what a summand does with a coordinate.
type role struct {
	group  int
	factor float64
}

// partition returns the sets of coordinates that have one role in every summand.
func partition(dim int, summands []summand, roleOf func(summand, spot) role) (classes [][]int) {
	type history struct {
		before int
		now    role
	}
	ids, next := make([]int, dim), 1
	for _, s := range summands {
		split, last, lastID := map[history]int{}, history{}, 0 // neighbours are mostly alike
		for g, group := range s.groups {
			for place, i := range group {
				if h := (history{ids[i], roleOf(s, spot{g, place})}); h != last {
					if split[h] == 0 {
						split[h], next = next, next+1
					}
					last, lastID = h, split[h]
				}
				ids[i] = lastID
			}
		}
	}
	place := map[int]int{}
	for i, id := range ids {
		if _, seen := place[id]; !seen {
			place[id], classes = len(classes), append(classes, nil)
		}
		classes[place[id]] = append(classes[place[id]], i)
	}
	return classes
}

// Equal reports whether two models are built of the same parts, whatever their
// strings: additive with z = 1 equals comonotone. Models that depend on the
// location must agree at each location. Measures and kernels made from Go
// functions equal only themselves.
func (m Model) Equal(other Model) bool {
	if m.Dim() != other.Dim() || m.Dim() == 0 {
		return m.Dim() == other.Dim()
	}
	if !m.Homogeneous() || !other.Homogeneous() {
		return m.equalEverywhere(other)
	}
	// The usual pairs are settled without listing their groups.
	if m.body == other.body || m.IsComonotone() != other.IsComonotone() {
		return m.body == other.body && alike(m.mass, other.mass)
	}
	return maps.EqualFunc(m.sourcesByGroup(), other.sourcesByGroup(), func(a, b []Measure) bool {
		return len(a) == len(b) && !slices.ContainsFunc(a, func(source Measure) bool { return !slices.ContainsFunc(b, source.equal) })
	})
}

// sourcesByGroup lists what each rule is given on each group of coordinates: one
// measure, unless the rule is not linear.
func (m Model) sourcesByGroup() map[string][]Measure {
	sources := map[string][]Measure{}
	for _, s := range m.body.summands {
		source, prefix := s.source.Times(s.weight*m.mass), fmt.Sprintf("%s %s %.13g", s.kind, s.values, s.factors)
		for _, group := range s.groups {
			key := fmt.Sprint(prefix, group)
			if known := sources[key]; known != nil && !s.nonlinear {
				known[0] = known[0].Plus(source)
			} else {
				sources[key] = append(known, source)
			}
		}
	}
	return sources
}
