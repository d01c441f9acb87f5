package crv

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// ErrNoTotal is the error of Model.Total when the law of the sum of a jump's
// coordinates is not computed.
var ErrNoTotal = errors.New("the sum of a jump's coordinates has no computed law under unequal scales, unless the term is on rays, or is compound, scored or thinned with few different scales")

// A law is an exchangeable Lévy measure on one group of coordinates.
type law interface {
	marginal() (Measure, error)
	// sum is the measure of Σ factorsᵢ·sᵢ. The factors are unequal, or nil for all 1.
	sum(factors []float64) (Measure, error)
	laplaceExponent(lambda []float64) float64
	// product is ∫ s₁s₂ dν.
	product() float64
	// scatter is ∫ ‖s − s̄·1‖² dν, and scatterVariance bounds ∫ ‖s − s̄·1‖⁴ dν.
	scatter() float64
	scatterVariance() float64
	series() series
}

// A slowLaw has tables that can take seconds to build.
type slowLaw interface {
	prepare(ctx context.Context) error
}

// A rule makes a law from a one-dimensional measure, its source. Rules of equal
// kind and values are the same rule.
type rule struct {
	kind, values string
	// nonlinear says that the law of a sum of sources is not the sum of their laws.
	nonlinear bool
	bind      func(source Measure) law
}

// A summand is weight times a law, on each of some groups of coordinates, with
// each place of a group multiplied by its factor.
type summand struct {
	rule
	source  Measure
	weight  float64
	groups  [][]int   // disjoint, of one length, each increasing, and in the order of their first coordinates
	factors []float64 // nil for all 1
	law     func() law
}

func newSummand(r rule, source Measure, weight float64, groups [][]int) summand {
	return summand{rule: r, weight: weight, groups: groups}.from(source)
}

// whole returns the summand whose one group holds all the coordinates.
func whole(source Measure, dim int, r rule) summand {
	return newSummand(r, source, 1, consecutive(0, 1, dim))
}

// from returns the summand with another source.
func (s summand) from(source Measure) summand {
	bind := s.bind
	s.source, s.law = source, sync.OnceValue(func() law { return bind(source) })
	return s
}

func (s summand) length() int { return len(s.groups[0]) }

func (s summand) factor(place int) float64 {
	if s.factors == nil {
		return 1
	}
	return s.factors[place]
}

// slot is equal for summands of one kind that move the same coordinates alike.
func (s summand) slot() string { return fmt.Sprint(s.kind, s.groups, s.factors) }

// merged adds up the summands that differ in their sources alone, so that they
// are drawn as one series.
func merged(summands []summand) (few []summand) {
	if len(summands) == 1 {
		return summands
	}
	places := map[string][]int{}
	for _, s := range summands {
		key := s.slot() + s.values
		k := slices.IndexFunc(places[key], func(i int) bool { return !s.nonlinear || few[i].source.equal(s.source) })
		if k < 0 {
			places[key], few = append(places[key], len(few)), append(few, s)
			continue
		}
		if into := &few[places[key][k]]; into.source.equal(s.source) {
			into.weight += s.weight
		} else {
			*into = into.from(into.source.Times(into.weight).Plus(s.source.Times(s.weight)))
			into.weight = 1
		}
	}
	return few
}

func (s summand) total() (Measure, error) {
	factors, common := s.factors, 1.0
	if factors != nil && allEqual(factors) {
		factors, common = nil, factors[0]
	}
	sum, err := s.law().sum(factors)
	return sum.Times(s.weight * float64(len(s.groups))).Stretched(common), err
}

func (s summand) laplaceExponent(lambda []float64) float64 {
	known := map[float64]float64{0: 0} // on a ray, by the sum of the rates: an exponent may be a quadrature
	rates, exponent := make([]float64, s.length()), 0.0
	for _, group := range s.groups {
		sum := 0.0
		for place, i := range group {
			rates[place] = lambda[i] * s.factor(place)
			sum += rates[place]
		}
		if _, seen := known[sum]; !seen || sum > 0 && s.kind != rayKind {
			known[sum] = s.law().laplaceExponent(rates)
		}
		exponent += s.weight * known[sum]
	}
	return exponent
}

// A spot is where a coordinate stands in a summand.
type spot struct{ group, place int }

// spots holds, for each coordinate from the summand's first on, 1 + its position in
// the groups laid end to end, or 0 if the summand does not move it.
type spots struct {
	first, length int
	positions     []int32
}

func (s summand) spots() spots {
	last := 0
	for _, group := range s.groups {
		last = max(last, group[len(group)-1])
	}
	all := spots{s.groups[0][0], s.length(), make([]int32, last+1-s.groups[0][0])}
	for g, group := range s.groups {
		for place, i := range group {
			all.positions[i-all.first] = int32(1 + g*all.length + place)
		}
	}
	return all
}

func (s spots) of(coordinate int) (at spot, moved bool) {
	i := coordinate - s.first
	if i < 0 || i >= len(s.positions) || s.positions[i] == 0 {
		return spot{}, false
	}
	position := int(s.positions[i]) - 1
	return spot{position / s.length, position % s.length}, true
}

// lean returns ‖c − c̄·1‖², where c holds the factors of one group and zeros in
// the rest of dim coordinates.
func (s summand) lean(dim int) float64 {
	n, d := float64(s.length()), float64(dim)
	if s.factors == nil || allEqual(s.factors) {
		return s.factor(0) * s.factor(0) * n * (d - n) / d
	}
	mean := total(s.factors) / d
	lean := (d - n) * mean * mean
	for _, c := range s.factors {
		lean += (c - mean) * (c - mean)
	}
	return lean
}

// scatter is the summand's share of Model.Scatter. A jump of the law is s̄·1 + r,
// where exchangeability leaves r uncorrelated with s̄, and gives each two places
// of r the correlation −1/(n − 1).
func (s summand) scatter(dim int) float64 {
	law, n := s.law(), float64(s.length())
	within, scatter := law.scatter(), 0.0
	if lean := s.lean(dim); lean > 0 {
		scatter = lean * (law.product() + within/(n*max(n-1, 1)))
	}
	if within > 0 {
		var squares float64
		for place := range s.length() {
			squares += s.factor(place) * s.factor(place)
		}
		scatter += within * (squares/n - s.lean(s.length())/((n-1)*float64(dim)))
	}
	return s.weight * float64(len(s.groups)) * scatter
}

// scatterVariance bounds the fourth moment by Minkowski's inequality. Under
// equal factors the two parts of a jump stay orthogonal, so their squares add.
func (s summand) scatterVariance(dim int) float64 {
	along, across := 0.0, s.law().scatterVariance()
	if lean := s.lean(dim); lean > 0 {
		marginal, _ := s.law().marginal() // the model was refused if this fails
		along = lean * lean * marginal.Moment(4)
	}
	root := 2.0
	if s.factors != nil {
		across *= math.Pow(slices.Max(s.factors), 4)
		if !allEqual(s.factors) {
			root = 4
		}
	}
	both := along + across
	if along > 0 && across > 0 {
		both = math.Pow(math.Pow(along, 1/root)+math.Pow(across, 1/root), root)
	}
	return s.weight * float64(len(s.groups)) * both
}

// consecutive returns count groups of the given length, from coordinate first on.
func consecutive(first, count, length int) [][]int {
	all := make([]int, count*length)
	for i := range all {
		all[i] = first + i
	}
	return slices.AppendSeq(make([][]int, 0, count), slices.Chunk(all, length))
}

// distinct returns the positive values in order of appearance, and how often each occurs.
func distinct(all []float64) (values, counts []float64) {
	place := map[float64]int{}
	for _, v := range all {
		if v == 0 {
			continue
		}
		if _, seen := place[v]; !seen {
			place[v] = len(values)
			values, counts = append(values, v), append(counts, 0)
		}
		counts[place[v]]++
	}
	return values, counts
}

// total adds in a fixed order, which floats.Sum does not.
func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}
