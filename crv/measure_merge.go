package crv

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/mixture"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/special"
)

// merged returns the same measure in fewer terms, for work that is dear by the term. An
// average over the location has one for each node. Only smooth terms that overlap widely
// are joined, so that their sum has no separate peaks for a quadrature to miss.
func (m Measure) merged() Measure {
	if len(m.terms) == 1 {
		return m
	}
	var groups [][]term
	for _, t := range m.terms {
		k := slices.IndexFunc(groups, func(group []term) bool { return overlap(group[0], t) })
		if k < 0 {
			k, groups = len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], t)
	}
	return Measure{}.Plus(mapped(groups, joined)...)
}

// overlap reports whether two smooth terms share a coordinate y, up to a shift, and
// each has a fair density where the other has its bulk.
func overlap(a, b term) bool {
	const mostFall = 8 // in the logarithm of the density of the variance
	smooth := func(t term) bool { return !t.density.Irregular && len(t.kinks) == 0 && len(t.density.Breaks) == 0 }
	if !smooth(a) || !smooth(b) || a.bounded != b.bounded || a.bounded && a.scale != b.scale {
		return false
	}
	shift, own, other := a.logScale-b.logScale, a.centre(), b.centre()
	return a.weighted(2).Log(own)-a.weighted(2).Log(other-shift) < mostFall &&
		b.weighted(2).Log(other)-b.weighted(2).Log(own+shift) < mostFall
}

// joined returns the sum of terms that overlap as one term, at the scale of the first.
func joined(terms []term) Measure {
	if len(terms) == 1 {
		return Measure{terms: terms}
	}
	first, weight := terms[0], Measure{terms: terms}.sum(func(term) float64 { return 1 })
	logSum := func(y float64) float64 {
		sum := math.Inf(-1)
		for _, t := range terms {
			sum = special.LogAdd(sum, math.Log(t.weight/weight)+t.density.Log(y+(first.logScale-t.logScale)))
		}
		return sum
	}
	curve := mixture.Fit(logSum, first.centre(), 1, mixture.Tolerance/10)
	if !(curve.Error < mixture.Tolerance) {
		return Measure{terms: terms}
	}
	s := &shape{bounded: first.bounded, density: cumul.Density{Floor: first.density.Floor}, key: "sum"}
	s.density.Log = func(y float64) float64 {
		if curve.Covers(y) {
			return curve.At(y)
		}
		return logSum(y)
	}
	for _, t := range terms {
		s.density.Noise = max(s.density.Noise, t.density.Noise+curve.Error)
		s.density.Doubt = max(s.density.Doubt, t.density.Doubt)
		s.endless = s.endless || t.endless || math.IsInf(t.tail().Total(), 1)
		s.key += fmt.Sprintf(" (%.14g %.14g %s)", t.weight/weight, t.scale/first.scale, t.key)
	}
	if slices.ContainsFunc(terms, func(t term) bool { return t.key == "" }) {
		s.key = ""
	}
	return newMeasure(s.tabulated(), weight, first.scale)
}
