package levy

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Times returns the measure multiplied by a weight. It panics unless the weight
// is finite and not negative.
func (m Measure) Times(weight float64) Measure {
	if weight == 1 {
		return m
	}
	if !(weight >= 0) || math.IsInf(weight, 1) {
		panic(fmt.Sprintf("crv: the weight of Times is %g; it must be finite and not negative", weight))
	}
	product := Measure{name: m.name}
	product.name.Times *= weight
	for _, t := range m.terms {
		t.Weight *= weight
		if t.Weight != 0 {
			product.terms = append(product.terms, t)
		}
	}
	return product
}

// Stretched returns the measure of the jumps multiplied by a factor. It panics
// unless the factor is finite and above 0.
func (m Measure) Stretched(factor float64) Measure {
	if factor == 1 {
		return m
	}
	if !(factor > 0) || math.IsInf(factor, 1) {
		panic(fmt.Sprintf("crv: the factor of Stretched is %g; it must be finite and above 0", factor))
	}
	terms := slices.Clone(m.terms)
	for i := range terms {
		terms[i].Scale *= factor
		terms[i].LogScale = math.Log(terms[i].Scale)
	}
	return Measure{terms: terms}
}

// Plus returns the sum of the measure and the others.
func (m Measure) Plus(others ...Measure) Measure {
	if len(m.terms) == 0 && len(others) == 1 {
		return others[0]
	}
	type likeness struct {
		shape identity
		scale float64
	}
	var sum Measure
	place := map[likeness]int{}
	for _, addend := range append([]Measure{m}, others...) {
		for _, t := range addend.terms {
			like := likeness{t.identity(), t.Scale}
			if i, seen := place[like]; seen {
				sum.terms[i].Weight += t.Weight
				continue
			}
			place[like] = len(sum.terms)
			sum.terms = append(sum.terms, t)
		}
	}
	return sum
}

// An identity is equal for shapes that are known to be equal.
type identity struct {
	key   string
	shape *Shape
}

func (s *Shape) identity() identity {
	if s.Key == "" {
		return identity{shape: s}
	}
	return identity{key: s.Key}
}

// MapShapes maps each term's shape to a measure at unit scale, once for each
// shape, and adds the results at the terms' weights and scales. That is right for
// any operation that is linear and commutes with stretching.
func MapShapes(m Measure, image func(*Shape) (Measure, error)) (Measure, error) {
	known := map[identity]Measure{}
	var images []Measure
	for _, t := range m.terms {
		unit, seen := known[t.identity()]
		if !seen {
			var err error
			unit, err = image(t.Shape)
			if err != nil {
				return Measure{}, err
			}
			known[t.identity()] = unit
		}
		images = append(images, unit.Times(t.Weight).Stretched(t.Scale))
	}
	return Measure{}.Plus(images...), nil
}

// Alike reports whether two weights, scales or masses differ by rounding alone.
func Alike(a, b float64) bool {
	const tolerance = 5e-14 // relative: the roundings of a sum of some hundred terms
	return math.Abs(a-b) <= tolerance*math.Abs(a)
}

// Ratio returns the w for which m is w times whole, term by term, or 0.
func Ratio(m, whole Measure) float64 {
	mine, theirs := m.termsByShape(), whole.termsByShape()
	ratio := 0.0
	inRatio := func(t, u Term) bool {
		ratio = cmp.Or(ratio, t.Weight/u.Weight)
		return Alike(t.Scale, u.Scale) && Alike(ratio, t.Weight/u.Weight)
	}
	if !maps.EqualFunc(mine, theirs, func(a, b []Term) bool { return slices.EqualFunc(a, b, inRatio) }) {
		return 0
	}
	if len(m.terms) > 1 { // the order of a map must not change the last digit
		return m.sum(func(Term) float64 { return 1 }) / whole.sum(func(Term) float64 { return 1 })
	}
	return ratio
}

// termsByShape lists each shape's terms by scale, with those of one scale added up.
func (m Measure) termsByShape() map[identity][]Term {
	lists := map[identity][]Term{}
	byScale := func(a, b Term) int { return cmp.Compare(a.Scale, b.Scale) }
	for _, t := range slices.SortedStableFunc(slices.Values(m.terms), byScale) {
		if list := lists[t.identity()]; len(list) > 0 && Alike(list[len(list)-1].Scale, t.Scale) {
			list[len(list)-1].Weight += t.Weight
		} else {
			lists[t.identity()] = append(list, t)
		}
	}
	return lists
}

// Equal reports whether two measures are equal by construction.
func Equal(a, b Measure) bool { return Alike(1, Ratio(a, b)) }
