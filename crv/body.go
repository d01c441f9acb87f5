package crv

import (
	"errors"
	"sync"
)

// A body is a model at mass 1: a sum of summands, with what is derived from them.
type body struct {
	dim      int
	summands []summand
	phrases  []phrase
	// field is set if the model depends on the location. The summands are then its
	// average over the set.
	field *field

	// marginals holds the distinct marginals, and marginalOf each coordinate's place there.
	marginals  []Measure
	marginalOf []int
	average    Measure

	parts func() []Part
	spots func() []map[int]spot
	total func() (Measure, error)
}

// newBody derives the marginals from the summands, unless a common one is given.
func newBody(dim int, summands []summand, phrases []phrase, common Measure) (*body, error) {
	b := &body{dim: dim, summands: summands, phrases: phrases, average: common, marginals: []Measure{common}}
	b.parts = sync.OnceValue(func() []Part { return mapped(summands, summand.part) })
	b.spots = sync.OnceValue(func() []map[int]spot { return mapped(summands, summand.spots) })
	b.total = sync.OnceValues(b.sumMeasure)
	if len(common.terms) > 0 {
		return b, nil
	}
	return b, b.deriveMarginals()
}

func mapped[From, To any](values []From, f func(From) To) []To {
	images := make([]To, len(values))
	for i, v := range values {
		images[i] = f(v)
	}
	return images
}

// newModel returns the vector with the given marginal in every coordinate. It
// checks what all such vectors share before it asks for the summands. In one
// dimension there is no dependence.
func newModel(p phrase, marginal Measure, summands func() []summand) (Model, error) {
	if err := dimParameter.check(float64(p.dim)); err != nil {
		return Model{}, err
	}
	if len(marginal.terms) == 0 {
		return Model{}, errors.New("the marginal measure has no jumps")
	}
	if p.dim == 1 {
		summands = func() []summand { return additiveRays(marginal, 1, 1) }
	}
	return modelOf(newBody(p.dim, summands(), []phrase{p}, marginal))
}

// fromMarginal is newModel for a family whose string is name:d=dim,settings,marginal=….
func fromMarginal(name string, marginal Measure, dim int, settings []setting, summands func() []summand) (Model, error) {
	return newModel(newPhrase(name, dim, append([]setting{dimSetting(dim)}, settings...), "marginal", marginal), marginal, summands)
}

func modelOf(b *body, err error) (Model, error) {
	if err != nil {
		return Model{}, err
	}
	return Model{body: b, mass: 1, wholeMass: 1, to: 1}, nil
}

func (b *body) deriveMarginals() error {
	own := make([]Measure, len(b.summands))
	for k, s := range b.summands {
		var err error
		if own[k], err = s.law().marginal(); err != nil {
			return err
		}
	}
	// Coordinates that the same summands move by the same factors have one marginal.
	classes := partition(b.dim, b.summands, func(s summand, at spot) role { return role{factor: s.factor(at.place)} })
	b.marginals, b.marginalOf = nil, make([]int, b.dim)
	var shares []Measure
	for _, class := range classes {
		var addends []Measure
		for k, s := range b.summands {
			if at, moved := b.spots()[k][class[0]]; moved {
				addends = append(addends, own[k].Times(s.weight).Stretched(s.factor(at.place)))
			}
		}
		marginal := Measure{}.Plus(addends...)
		if len(b.marginals) == 0 || !marginal.equal(b.marginals[0]) {
			for _, i := range class {
				b.marginalOf[i] = len(b.marginals)
			}
			b.marginals = append(b.marginals, marginal)
		}
		shares = append(shares, marginal.Times(float64(len(class))/float64(b.dim)))
	}
	if b.average = b.marginals[0]; len(b.marginals) > 1 {
		b.average = Measure{}.Plus(shares...)
	}
	return nil
}

func (b *body) marginal(i int) Measure {
	if len(b.marginals) == 1 {
		return b.average
	}
	return b.marginals[b.marginalOf[i]]
}

func (b *body) sumMeasure() (Measure, error) {
	totals := make([]Measure, len(b.summands))
	for k, s := range b.summands {
		var err error
		if totals[k], err = s.total(); err != nil {
			return Measure{}, err
		}
	}
	return Measure{}.Plus(totals...), nil
}
