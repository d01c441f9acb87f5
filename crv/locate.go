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

// A stratum is what one node of the rule in x adds to a summand.
type stratum struct {
	node, summand int
	sizes         Measure
}

// newLocators draws a location from its continuous law given the size: the density
// of that size is known at the rule's nodes, and interpolated between them.
//
// Where the kernel changes with x, each node has a summand of its own. Their sizes'
// densities then divide (0, 1) in the order of the nodes, and a summand takes the
// quantiles in its own stretch, which lie around its node.
func (b *body) newLocators() []func(logSize, uniform float64) float64 {
	rule, slots := b.field.rule, mapped(b.summands, summand.slot)
	strata := map[string][]stratum{}
	for node, x := range rule.Nodes {
		local, _ := b.field.at(x) // it was built here before
		if local.body == nil {
			continue
		}
		for _, s := range local.body.summands {
			slot := s.slot()
			for k, owner := range b.summands {
				if slots[k] == slot && owner.values == s.values && (!s.nonlinear || owner.source.equal(s.source)) {
					strata[slot] = append(strata[slot], stratum{node, k, s.law().series().sizes.Times(s.weight * local.mass)})
					break
				}
			}
		}
	}
	locators := make([]func(logSize, uniform float64) float64, len(b.summands))
	for k, slot := range slots {
		strata := strata[slot]
		locators[k] = func(logSize, uniform float64) float64 {
			densities := relativeDensities(strata, logSize)
			atNodes, own := make([]float64, len(rule.Nodes)), 0.0
			for i, s := range strata {
				atNodes[s.node] += densities[i]
				if densities[i] *= rule.Weights[s.node]; s.summand == k {
					own += densities[i]
				}
			}
			left, before := uniform*own, 0.0
			for i, s := range strata {
				if s.summand == k {
					if left <= densities[i] {
						break
					}
					left -= densities[i]
				}
				before += densities[i]
			}
			return rule.Quantile(atNodes, (before+left)/total(densities))
		}
	}
	return locators
}

// relativeDensities returns the strata's densities at a size, over the largest.
func relativeDensities(strata []stratum, logSize float64) []float64 {
	// A size that rounds to the end of a bounded support stands just inside it.
	for _, inside := range []float64{0, 1e-15 * (1 + math.Abs(logSize))} {
		logs := mapped(strata, func(s stratum) float64 { return s.sizes.logDensity(logSize - inside) })
		if top := slices.Max(logs); !math.IsInf(top, 0) && !math.IsNaN(top) {
			return mapped(logs, func(value float64) float64 { return math.Exp(value - top) })
		}
	}
	return slices.Repeat([]float64{1}, len(strata))
}
