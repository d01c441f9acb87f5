package crv

import (
	"math"
	"slices"
)

// locator returns Part.Locate for one summand.
func (m Model) locator(summand int) func(logSize, uniform float64) float64 {
	if m.Homogeneous() {
		return func(_, uniform float64) float64 { return m.from + (m.to-m.from)*uniform }
	}
	return func(logSize, uniform float64) float64 { return m.body.field.locators()[summand](logSize, uniform) }
}

// A stratum is one of the measures that a node of a term's rule in x adds to a summand.
type stratum struct {
	term, node, summand int
	sizes               term
	logWeight           float64
}

// newLocators draws a location from its continuous law given the size: the density
// of that size is known at the nodes of each term's rule, and interpolated between them.
//
// Where the kernel changes with x, each node has a summand of its own. Their sizes'
// densities then divide (0, 1) in the order of the nodes, and a summand takes the
// quantiles in its own stretch, which lie around its node.
func (b *body) newLocators() []func(logSize, uniform float64) float64 {
	slots := mapped(b.summands, summand.slot)
	strata := map[string][]stratum{}
	for term, t := range b.field.terms {
		for node, x := range t.rule.Nodes {
			local, _ := t.at(x) // it was built here before
			for _, s := range local.weighted(1) {
				for _, k := range b.owners(s, slots) {
					for _, sizes := range s.law().series().sizes.terms {
						strata[slots[k]] = append(strata[slots[k]], stratum{term, node, k, sizes, math.Log(s.weight * sizes.weight)})
					}
				}
			}
		}
	}
	locators := make([]func(logSize, uniform float64) float64, len(b.summands))
	for k, slot := range slots {
		strata := strata[slot]
		locators[k] = func(logSize, uniform float64) float64 { return b.field.locate(strata, k, logSize, uniform) }
	}
	return locators
}

// owners returns the summands of the body that a summand at one location went into.
func (b *body) owners(s summand, slots []string) (owners []int) {
	slot := s.slot()
	for k, owner := range b.summands {
		if b.field.regrouped {
			if slices.ContainsFunc(s.groups, func(group []int) bool { return slices.Equal(group, owner.groups[0]) }) {
				owners = append(owners, k)
			}
		} else if slots[k] == slot && owner.values == s.values && (!s.nonlinear || owner.source.equal(s.source)) {
			return []int{k}
		}
	}
	return owners
}

// locate chooses one of a summand's strata, and a quantile in that stratum's stretch of its term.
func (f *field) locate(strata []stratum, summand int, logSize, uniform float64) float64 {
	densities := relativeDensities(strata, logSize)
	mass := func(i int) float64 { return densities[i] * f.terms[strata[i].term].rule.Weights[strata[i].node] }
	own := 0.0
	for i, s := range strata {
		if s.summand == summand {
			own += mass(i)
		}
	}
	left, chosen := uniform*own, -1
	for i, s := range strata {
		if s.summand != summand {
			continue
		}
		if chosen >= 0 {
			left -= mass(chosen)
		}
		if chosen = i; left <= mass(i) {
			break
		}
	}
	rule := f.terms[strata[chosen].term].rule
	atNodes, whole := make([]float64, len(rule.Nodes)), 0.0
	for i, s := range strata {
		if s.term != strata[chosen].term {
			continue
		}
		atNodes[s.node], whole = atNodes[s.node]+densities[i], whole+mass(i)
		if i < chosen {
			left += mass(i)
		}
	}
	return rule.Quantile(atNodes, left/whole)
}

// relativeDensities returns the strata's densities at a size, over the largest.
func relativeDensities(strata []stratum, logSize float64) []float64 {
	values := make([]float64, len(strata))
	// A size that rounds to the end of a bounded support stands just inside it.
	for _, inside := range []float64{0, 1e-15 * (1 + math.Abs(logSize))} {
		for i := range strata {
			s := &strata[i]
			values[i] = s.logWeight + s.sizes.logDensityAtLog(logSize-inside-s.sizes.logScale)
		}
		if top := slices.Max(values); !math.IsInf(top, 0) && !math.IsNaN(top) {
			for i, value := range values {
				values[i] = math.Exp(value - top)
			}
			return values
		}
	}
	return slices.Repeat([]float64{1}, len(strata))
}
