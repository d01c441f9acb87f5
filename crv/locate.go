package crv

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
)

// A locator returns the location of one part's atom, from its size and a uniform number.
type locator func(logSize, uniform float64) float64

// A stratum is one of the measures that a node of a term's rule in x adds to a part.
type stratum struct {
	term, node, part int
	sizes            levy.Term
	logWeight        float64
}

// newLocators draws a location from its continuous law given the size: the density
// of that size is known at the nodes of each term's rule, and interpolated between them.
//
// Where the kernel changes with x, each node has a part of its own. Their sizes'
// densities then divide (0, 1) in the order of the nodes, and a part takes the
// quantiles in its own stretch, which lie around its node.
func (f *field) newLocators(parts []vector.Part) []locator {
	layouts := slice.Map(parts, func(p vector.Part) string { return p.Layout() })
	strata := map[string][]stratum{}
	for term, t := range f.terms {
		for node, x := range t.rule.Nodes {
			local, _ := t.at(x) // it was built here before
			for _, s := range local.weighted(1) {
				for _, k := range f.owners(parts, layouts, s) {
					for _, sizes := range levy.Terms(s.Sizes()) {
						strata[layouts[k]] = append(strata[layouts[k]], stratum{term, node, k, sizes, math.Log(sizes.Weight)})
					}
				}
			}
		}
	}
	locators := make([]locator, len(parts))
	for k, layout := range layouts {
		strata := strata[layout]
		locators[k] = func(logSize, uniform float64) float64 { return f.locate(strata, k, logSize, uniform) }
	}
	return locators
}

// owners returns the parts of the average that a part at one location went into.
func (f *field) owners(parts []vector.Part, layouts []string, s vector.Part) (owners []int) {
	layout := s.Layout()
	for k, owner := range parts {
		if f.regrouped {
			if slices.ContainsFunc(s.Groups, func(group []int) bool { return slices.Equal(group, owner.Groups[0]) }) {
				owners = append(owners, k)
			}
		} else if layouts[k] == layout && owner.Absorbs(s) {
			return []int{k}
		}
	}
	return owners
}

// locate chooses one of a part's strata, and a quantile in that stratum's stretch of its term.
func (f *field) locate(strata []stratum, part int, logSize, uniform float64) float64 {
	densities := relativeDensities(strata, logSize)
	mass := func(i int) float64 { return densities[i] * f.terms[strata[i].term].rule.Weights[strata[i].node] }
	own := 0.0
	for i, s := range strata {
		if s.part == part {
			own += mass(i)
		}
	}
	left, chosen := uniform*own, -1
	for i, s := range strata {
		if s.part != part {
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
			values[i] = s.logWeight + s.sizes.LogDensityAtLog(logSize-inside-s.sizes.LogScale)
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
