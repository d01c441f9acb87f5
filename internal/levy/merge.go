package levy

import (
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/mixture"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
)

// Merged returns the same measure in fewer terms, for work whose cost grows with their number: a
// measure that is averaged over the locations has a term for each quadrature node. Only smooth terms
// that overlap widely are joined, so that their sum has no separate peaks for a quadrature to miss.
func Merged(m Measure) Measure {
	if len(m.terms) == 1 {
		return m
	}
	var groups [][]Term
	for _, t := range m.terms {
		k := slices.IndexFunc(groups, func(group []Term) bool { return overlap(group[0], t) })
		if k < 0 {
			k, groups = len(groups), append(groups, nil)
		}
		groups[k] = append(groups[k], t)
	}
	return Measure{}.Plus(slice.Map(groups, joined)...)
}

// overlap reports whether two smooth terms share a scale y of sizes (log or logit), up to a shift, and
// each has a fair density where the other has its bulk.
func overlap(a, b Term) bool {
	const mostFall = 8 // in the logarithm of s² times the Lévy density
	smooth := func(t Term) bool { return !t.Density.Irregular && len(t.Kinks) == 0 && len(t.Density.Breaks) == 0 }
	if !smooth(a) || !smooth(b) || a.Bounded != b.Bounded || a.Bounded && a.Scale != b.Scale {
		return false
	}
	shift, own, other := a.LogScale-b.LogScale, a.Centre(), b.Centre()
	return a.weighted(2).Log(own)-a.weighted(2).Log(other-shift) < mostFall &&
		b.weighted(2).Log(other)-b.weighted(2).Log(own+shift) < mostFall
}

// joined returns the sum of terms that overlap as one term, at the scale of the first.
func joined(terms []Term) Measure {
	if len(terms) == 1 {
		return Measure{terms: terms}
	}
	first, weight := terms[0], Measure{terms: terms}.sum(func(Term) float64 { return 1 })
	logSum := func(y float64) float64 {
		sum := math.Inf(-1)
		for _, t := range terms {
			sum = special.LogAdd(sum, math.Log(t.Weight/weight)+t.Density.Log(y+(first.LogScale-t.LogScale)))
		}
		return sum
	}
	curve := mixture.Fit(logSum, first.Centre(), 1, mixture.Tolerance/10)
	if !(curve.Error < mixture.Tolerance) {
		return Measure{terms: terms}
	}
	s := &Shape{Bounded: first.Bounded, Density: cumul.Density{Floor: first.Density.Floor}, Key: "sum"}
	s.Density.Log = func(y float64) float64 {
		if curve.Covers(y) {
			return curve.At(y)
		}
		return logSum(y)
	}
	for _, t := range terms {
		s.Density.Noise = max(s.Density.Noise, t.Density.Noise+curve.Error)
		s.Density.SmoothError = max(s.Density.SmoothError, t.Density.SmoothError)
		s.InfiniteActivity = s.InfiniteActivity || t.InfiniteActivity || math.IsInf(t.Tail().Total(), 1)
		s.Key += fmt.Sprintf(" (%.14g %.14g %s)", t.Weight/weight, t.Scale/first.Scale, t.Key)
	}
	if slices.ContainsFunc(terms, func(t Term) bool { return t.Key == "" }) {
		s.Key = ""
	}
	return New(s.Tabulated(), weight, first.Scale)
}
