package crv

import (
	"errors"
	"fmt"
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

	// A model reaches the user only once its margins are known to have no error.
	margins func() (margins, error)
	parts   func() []Part
	spots   func() []spots
	total   func() (Measure, error)
}

// margins holds the distinct marginals of a model, and their average.
type margins struct {
	distinct []Measure
	place    []int // of each coordinate in distinct; nil if they all have the first
	average  Measure
}

// newBody derives the marginals from the summands, unless a common one is given.
func newBody(dim int, summands []summand, phrases []phrase, common Measure) *body {
	b := &body{dim: dim, summands: summands, phrases: phrases}
	b.parts = sync.OnceValue(func() []Part { return mapped(summands, summand.part) })
	b.spots = sync.OnceValue(func() []spots { return mapped(summands, summand.spots) })
	b.total, b.margins = sync.OnceValues(b.sumMeasure), sync.OnceValues(b.deriveMargins)
	if len(common.terms) > 0 {
		b.margins = func() (margins, error) { return margins{distinct: []Measure{common}, average: common}, nil }
	}
	return b
}

func (b *body) model() Model { return Model{body: b, mass: 1, wholeMass: 1, to: 1} }

// checked returns the model if its marginals can be computed, and none is empty.
// They can cost milliseconds, which the steps towards a model do not pay.
func checked(m Model, err error) (Model, error) {
	if err != nil {
		return Model{}, err
	}
	if _, err := m.body.margins(); err != nil {
		return Model{}, err
	}
	return m, nil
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
	return newBody(p.dim, summands(), []phrase{p}, marginal).model(), nil
}

// fromMarginal is newModel for a family whose string is name:d=dim,settings,marginal=….
func fromMarginal(name string, marginal Measure, dim int, settings []setting, summands func() []summand) (Model, error) {
	return newModel(newPhrase(name, dim, append([]setting{dimSetting(dim)}, settings...), "marginal", marginal), marginal, summands)
}

func (b *body) deriveMargins() (margins, error) {
	own := make([]Measure, len(b.summands))
	for k, s := range b.summands {
		var err error
		if own[k], err = s.law().marginal(); err != nil {
			return margins{}, err
		}
	}
	// Coordinates that the same summands move by the same factors have one marginal.
	classes := partition(b.dim, b.summands, func(s summand, at spot) role { return role{factor: s.factor(at.place)} })
	m := margins{place: make([]int, b.dim)}
	var shares []Measure
	var empty error // the rest still holds, at a location where a mass is zero
	for _, class := range classes {
		var addends []Measure
		for k, s := range b.summands {
			if at, moved := b.spots()[k].of(class[0]); moved {
				addends = append(addends, own[k].Times(s.weight).Stretched(s.factor(at.place)))
			}
		}
		marginal := Measure{}.Plus(addends...)
		if len(marginal.terms) == 0 {
			empty = fmt.Errorf("coordinate %d has %w", class[0]+1, ErrNoMass)
		}
		if len(m.distinct) == 0 || !marginal.equal(m.distinct[0]) {
			for _, i := range class {
				m.place[i] = len(m.distinct)
			}
			m.distinct = append(m.distinct, marginal)
		}
		shares = append(shares, marginal.Times(float64(len(class))/float64(b.dim)))
	}
	if len(m.distinct) == 1 {
		return margins{distinct: m.distinct, average: m.distinct[0]}, empty
	}
	m.average = Measure{}.Plus(shares...)
	return m, empty
}

func (m Model) margins() margins {
	margins, _ := m.built().margins()
	return margins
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
