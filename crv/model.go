package crv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Model is a completely random vector, evaluated on a set A: a Lévy measure ν
// on the d-dimensional orthant, times the mass α(A). Everything that a Model
// returns includes the mass. It is immutable and safe for concurrent use.
//
// The zero value is not a model. Its Dim is 0, its String is empty, methods that
// return an error or a Model return one that says so, and the others panic.
type Model struct {
	body *body
	// mass is that of the set from..to, and wholeMass that of (0, 1).
	mass, wholeMass float64
	from, to        float64
}

var errZeroModel = errors.New("the model is empty; build one with crv.Parse or a constructor of package crv")

// Validate returns an error for the zero Model, and nil for any other.
func (m Model) Validate() error {
	if m.body == nil {
		return errZeroModel
	}
	return nil
}

func (m Model) built() *body {
	if m.body == nil {
		panic("crv: " + errZeroModel.Error())
	}
	return m.body
}

// WithMass returns the model on a set to which the base measure gives that mass.
func (m Model) WithMass(mass float64) (Model, error) {
	if err := errors.Join(m.Validate(), massParameter.check(mass)); err != nil {
		return Model{}, err
	}
	m.mass, m.wholeMass = mass, mass/(m.to-m.from)
	return m, nil
}

// Dim returns the number of coordinates.
func (m Model) Dim() int {
	if m.body == nil {
		return 0
	}
	return m.body.dim
}

// Mass returns α(A). The masses of the terms of a sum, and a mass that is a
// formula, count as part of the Lévy measure instead.
func (m Model) Mass() float64 { return m.mass }

// String returns the model string in full; the Set is no part of it. Parse reads
// it back, unless it holds a measure or a kernel from Go, which prints as custom.
func (m Model) String() string {
	if m.body == nil {
		return ""
	}
	return strings.Join(mapped(m.body.phrases, func(p phrase) string {
		p.mass *= m.wholeMass
		return p.String()
	}), ";")
}

// Marginal returns the Lévy measure of each coordinate or, if these differ, their average.
func (m Model) Marginal() Measure { return m.margins().average.Times(m.mass) }

// MarginalOf returns the Lévy measure of coordinate i, counted from 0. It panics
// if there is no such coordinate.
func (m Model) MarginalOf(i int) Measure {
	m.mustHave(i)
	margins := m.margins()
	if margins.place == nil {
		return margins.average.Times(m.mass)
	}
	return margins.distinct[margins.place[i]].Times(m.mass)
}

func (m Model) mustHave(i int) {
	if dim := m.built().dim; i < 0 || i >= dim {
		panic(fmt.Sprintf("crv: coordinate %d is out of range: the model's are 0 to %d", i, dim-1))
	}
}

// EqualMarginals returns an error unless all coordinates have the same Lévy measure.
func (m Model) EqualMarginals() error {
	if err := m.Validate(); err != nil || m.margins().place == nil {
		return err
	}
	return fmt.Errorf("the marginals differ: coordinates 1 and %d have different Lévy measures", 1+slices.Index(m.margins().place, 1))
}

// Prepare builds the tables that can take seconds, those of a Clayton vector, and
// stops if the context ends. Without it they are built on first use.
func (m Model) Prepare(ctx context.Context) error {
	if err := m.Validate(); err != nil {
		return err
	}
	for _, s := range m.body.summands {
		if slow, ok := s.law().(slowLaw); ok {
			if err := slow.prepare(ctx); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// Total returns ν⁺, the Lévy measure of the sum of the coordinates. See ErrNoTotal.
func (m Model) Total() (Measure, error) {
	if err := m.Validate(); err != nil {
		return Measure{}, err
	}
	total, err := m.body.total()
	return total.Times(m.mass), err
}

// Covariance returns the covariance of coordinates i and j, counted from 0. It
// panics if there is no such coordinate.
func (m Model) Covariance(i, j int) float64 {
	m.mustHave(j)
	if i == j {
		return m.MarginalOf(i).Moment(2)
	}
	m.mustHave(i)
	covariance := 0.0
	for k, spots := range m.body.spots() {
		first, hasFirst := spots.of(i)
		if second, hasSecond := spots.of(j); hasFirst && hasSecond && first.group == second.group {
			s := &m.body.summands[k]
			covariance += s.weight * s.factor(first.place) * s.factor(second.place) * s.law().product()
		}
	}
	return m.mass * covariance
}

// LaplaceExponent returns −log E e^(−λ·X). It panics unless lambda holds Dim
// numbers, none of them negative.
func (m Model) LaplaceExponent(lambda []float64) float64 {
	if dim := m.built().dim; len(lambda) != dim {
		panic(fmt.Sprintf("crv: lambda has %d numbers; the model has %d coordinates", len(lambda), dim))
	}
	if least := slices.Min(lambda); !(least >= 0) {
		panic(fmt.Sprintf("crv: lambda holds %g; its numbers must not be negative", least))
	}
	return m.overSummands(func(s summand) float64 { return s.laplaceExponent(lambda) })
}

func (m Model) overSummands(f func(summand) float64) float64 {
	return m.mass * total(mapped(m.built().summands, f))
}

// Scatter returns ∫ ‖s − s̄·1‖² dν, where s̄ is the mean of a jump's coordinates:
// the trace of the covariance across the diagonal.
func (m Model) Scatter() float64 {
	return m.overSummands(func(s summand) float64 { return s.scatter(m.Dim()) })
}

// ScatterVariance returns an upper bound on ∫ ‖s − s̄·1‖⁴ dν, the variance of the
// sum of the jumps' squared distances from the diagonal.
func (m Model) ScatterVariance() float64 {
	return m.overSummands(func(s summand) float64 { return s.scatterVariance(m.Dim()) })
}

// IsComonotone reports whether all coordinates are equal, as they are at d = 1.
func (m Model) IsComonotone() bool {
	return !slices.ContainsFunc(m.built().summands, func(s summand) bool {
		return m.Dim() > 1 && (s.kind != rayKind || s.length() < m.Dim() || s.factors != nil)
	})
}

// Comonotone returns the completely dependent vector whose marginal is Marginal.
func (m Model) Comonotone() Model {
	if m.Dim() <= 1 {
		return m
	}
	b, average := m.body, m.margins().average
	return m.recast(Model.Comonotone, newBody(b.dim, additiveRays(average, b.dim, 1), comonotonePhrases(b.phrases, b.dim), average))
}

// Independent returns the independent vector with the same marginals.
func (m Model) Independent() Model {
	if m.Dim() <= 1 {
		return m
	}
	b, margins := m.body, m.margins()
	if margins.place == nil {
		return m.recast(Model.Independent, newBody(b.dim, additiveRays(margins.average, b.dim, 0), independentPhrases(b.phrases), margins.average))
	}
	groups := make([][][]int, len(margins.distinct))
	for i, k := range margins.place {
		groups[k] = append(groups[k], []int{i})
	}
	var summands []summand
	for k, marginal := range margins.distinct {
		if len(marginal.terms) > 0 {
			summands = append(summands, onRays(marginal, 1, groups[k]))
		}
	}
	return m.recast(Model.Independent, newBody(b.dim, summands, independentPhrases(b.phrases), Measure{}))
}

// recast returns the model with another body, which locally gives at each location.
func (m Model) recast(locally func(Model) Model, b *body) Model {
	if f := m.body.field; f != nil {
		b.setField(field{terms: mapped(f.terms, func(t fieldTerm) fieldTerm { return t.through(locally) }), regrouped: true})
	}
	m.body = b
	return m
}

// MarshalText returns the model's string, which is then its form in JSON.
func (m Model) MarshalText() ([]byte, error) { return []byte(m.String()), nil }
