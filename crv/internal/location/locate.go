package location

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
)

// A Locator draws the location of an atom from its continuous law given the size: the density
// of that size is known at the nodes of each term's rule, and interpolated between them.
//
// Where the kernel changes with x, each node has a part of its own. Their sizes'
// densities then divide the set in the order of the nodes, and a part takes the
// quantiles in its own stretch, which lie around its node.
type Locator struct {
	terms []Term
	// strata holds, for each part, those of all the parts with its layout.
	strata [][]stratum
}

// A Term is one term of a sum that depends on the location.
type Term struct {
	Rule *Rule
	// PartsAt returns the term's Lévy measure at a node of the Rule, without the node's weight.
	PartsAt func(node float64) []vector.Part
}

// A stratum is one of the measures that a node of a term's rule in x adds to a part.
type stratum struct {
	term, node, part int
	sizes            levy.Term
	logWeight        float64
}

// NewLocator returns the locator of the parts that the terms average to. regrouped says that those
// group their coordinates as the terms together do, which need not be as each of them does.
func NewLocator(terms []Term, parts []vector.Part, regrouped bool) *Locator {
	layouts := slice.Map(parts, func(p vector.Part) string { return p.Layout() })
	strata := map[string][]stratum{}
	for term, t := range terms {
		for node, x := range t.Rule.Nodes {
			for _, s := range t.PartsAt(x) {
				for _, k := range ownersOf(s, parts, layouts, regrouped) {
					for _, sizes := range levy.Terms(s.Sizes()) {
						strata[layouts[k]] = append(strata[layouts[k]], stratum{term, node, k, sizes, math.Log(sizes.Weight)})
					}
				}
			}
		}
	}
	return &Locator{terms, slice.Map(layouts, func(layout string) []stratum { return strata[layout] })}
}

// ownersOf returns the parts of the average that a part at one location went into.
func ownersOf(s vector.Part, parts []vector.Part, layouts []string, regrouped bool) (owners []int) {
	layout := s.Layout()
	for k, owner := range parts {
		if regrouped {
			if slices.ContainsFunc(s.Groups, func(group []int) bool { return slices.Equal(group, owner.Groups[0]) }) {
				owners = append(owners, k)
			}
		} else if layouts[k] == layout && owner.Absorbs(s) {
			return []int{k}
		}
	}
	return owners
}

// Locate returns the location of a part's atom, from its size and a uniform number. It chooses
// one of the part's strata, and a quantile in that stratum's stretch of its term.
func (l *Locator) Locate(part int, logSize, uniform float64) float64 {
	strata := l.strata[part]
	densities := relativeDensities(strata, logSize)
	mass := func(i int) float64 { return densities[i] * l.terms[strata[i].term].Rule.Weights[strata[i].node] }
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
		chosen = i
		if left <= mass(i) {
			break
		}
	}
	rule := l.terms[strata[chosen].term].Rule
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
	return rule.quantile(atNodes, left/whole)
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
