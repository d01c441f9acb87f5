package crv

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

// A Model is a completely random vector, evaluated on a set A: a Lévy measure ν
// on the d-dimensional orthant, times the mass α(A). Everything that a Model
// returns includes the mass. It is immutable and safe for concurrent use.
//
// If the mass is random (see RandomMass), the model is such a vector given its mass. Its Lévy
// measures are then those at the mean mass, which count the expected jumps, and its Covariance
// and LaplaceExponent are those of the mixture.
//
// The zero value is not a model. Its Dim is 0, its String is empty, methods that
// return an error or a Model return one that says so, and the others panic.
type Model struct {
	holder // of its Lévy measure at mass 1
	*origin
	// mass is that of the set from..to, and wholeMass that of a unit of length.
	mass, wholeMass float64
	from, to        float64
	// law is that of wholeMass if it is random. The two masses are then means.
	law massLaw
}

type holder = vector.Holder

// An origin is what a model was made from.
type origin struct {
	summands []syntax.Summand // the terms of its string
	// field is set if the model depends on the location. Its vector is then the average over the set.
	field *field
}

// ErrNoTotal is the error of Model.Total when the law of the sum of a jump's
// coordinates is not computed.
var ErrNoTotal = kernel.ErrNoSum

var errZeroModel = errors.New("the model is empty; build one with crv.Parse or a constructor of package crv")

// Validate returns an error unless the model is a completely random vector: for the zero Model,
// and ErrRandomMass if its mass is random. Code that handles a random mass validates AtMeanMass.
func (m Model) Validate() error {
	if m.law.random() {
		return fmt.Errorf("%v has a random mass, and %w", m, ErrRandomMass)
	}
	return m.built()
}

// built returns an error for the zero Model.
func (m Model) built() error {
	if m.origin == nil {
		return errZeroModel
	}
	return nil
}

func (m Model) vector() *vector.Vector {
	if m.origin == nil {
		panic("crv: " + errZeroModel.Error())
	}
	return vector.Of(m)
}

// marginals has no error once a model reaches the user. See checked.
func (m Model) marginals() vector.Marginals {
	marginals, _ := m.vector().Marginals()
	return marginals
}

// WithMass returns the model on a set to which the base measure gives that mass,
// which is then fixed.
func (m Model) WithMass(mass float64) (Model, error) {
	if err := errors.Join(m.built(), massParameter.check(mass)); err != nil {
		return Model{}, err
	}
	m.mass, m.wholeMass, m.law = mass, mass/(m.to-m.from), massLaw{}
	return m, nil
}

// Dim returns the number of coordinates.
func (m Model) Dim() int {
	if m.origin == nil {
		return 0
	}
	return m.vector().Dim
}

// Mass returns α(A), or its mean if it is random. The masses of the terms of a sum, and a mass
// that is a formula, count as part of the Lévy measure instead.
func (m Model) Mass() float64 { return m.mass }

// String returns the model string in full; the Set is no part of it. Parse reads
// it back, unless it holds a measure or a kernel from Go, which prints as custom.
func (m Model) String() string {
	if m.origin == nil {
		return ""
	}
	var tree syntax.Tree
	for _, s := range m.summands {
		s.MassShape, s.MassRate = m.law.shape, m.law.rate
		if !m.law.random() {
			s.Mass *= m.wholeMass
		}
		tree = append(tree, s.Term())
	}
	return tree.String()
}

// Marginal returns the Lévy measure of each coordinate or, if these differ, their average.
func (m Model) Marginal() Measure { return m.marginals().Average.Times(m.mass) }

// MarginalOf returns the Lévy measure of coordinate i, counted from 0. It panics
// if there is no such coordinate.
func (m Model) MarginalOf(i int) Measure {
	m.mustHave(i)
	return m.marginals().Of(i).Times(m.mass)
}

func (m Model) mustHave(i int) {
	if dim := m.vector().Dim; i < 0 || i >= dim {
		panic(fmt.Sprintf("crv: coordinate %d is out of range: the model's are 0 to %d", i, dim-1))
	}
}

// EqualMarginals returns an error unless all coordinates have the same Lévy measure.
func (m Model) EqualMarginals() error {
	if err := m.built(); err != nil || m.marginals().Which == nil {
		return err
	}
	other := slices.Index(m.marginals().Which, 1)
	return fmt.Errorf("the marginals differ: coordinates 1 and %d have different Lévy measures", other+1)
}

// Prepare builds the tables that can take seconds, those of a Clayton vector, and
// stops if the context ends. Without it they are built on first use.
func (m Model) Prepare(ctx context.Context) error {
	if err := m.built(); err != nil {
		return err
	}
	for _, p := range m.vector().Parts {
		if slow, ok := p.Kernel.(kernel.Preparer); ok {
			if err := slow.Prepare(ctx); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// Total returns ν⁺, the Lévy measure of the sum of the coordinates. See ErrNoTotal.
func (m Model) Total() (Measure, error) {
	if err := m.built(); err != nil {
		return Measure{}, err
	}
	total, err := m.vector().Total()
	return total.Times(m.mass), err
}

// Covariance returns the covariance of coordinates i and j, counted from 0. It
// panics if there is no such coordinate.
func (m Model) Covariance(i, j int) float64 {
	m.mustHave(j)
	if m.law.random() {
		return m.AtMeanMass().Covariance(i, j) + m.MarginalOf(i).Moment(1)*m.MarginalOf(j).Moment(1)/m.law.shape
	}
	if i == j {
		return m.MarginalOf(i).Moment(2)
	}
	m.mustHave(i)
	return m.mass * m.vector().Covariance(i, j)
}

// LaplaceExponent returns −log E e^(−λ·X). It panics unless lambda holds Dim
// numbers, none of them negative.
func (m Model) LaplaceExponent(lambda []float64) float64 {
	if dim := m.vector().Dim; len(lambda) != dim {
		panic(fmt.Sprintf("crv: lambda has %d numbers; the model has %d coordinates", len(lambda), dim))
	}
	if least := slices.Min(lambda); !(least >= 0) {
		panic(fmt.Sprintf("crv: lambda holds %g; its numbers must not be negative", least))
	}
	exponent := m.mass * m.vector().LaplaceExponent(lambda)
	if m.law.random() {
		return m.law.shape * math.Log1p(exponent/m.law.shape)
	}
	return exponent
}

// Scatter returns ∫ ‖s − s̄·1‖² dν, where s̄ is the mean of a jump's coordinates:
// at a fixed mass, the trace of the covariance across the diagonal.
func (m Model) Scatter() float64 { return m.mass * m.vector().Scatter() }

// ScatterVariance returns an upper bound on ∫ ‖s − s̄·1‖⁴ dν, the variance of the
// sum of the jumps' squared distances from the diagonal.
func (m Model) ScatterVariance() float64 { return m.mass * m.vector().ScatterVariance() }

// IsComonotone reports whether all coordinates are equal, as they are at d = 1.
func (m Model) IsComonotone() bool { return m.vector().IsComonotone() }

// Equal reports whether two models are built of the same parts, whatever their
// strings: additive with z = 1 equals comonotone. Models that depend on the
// location must agree at each location. Measures and kernels made from Go
// functions equal only themselves.
func (m Model) Equal(other Model) bool {
	if m.Dim() != other.Dim() || m.Dim() == 0 {
		return m.Dim() == other.Dim()
	}
	if m.law.shape != other.law.shape {
		return false
	}
	if !m.Homogeneous() || !other.Homogeneous() {
		return m.equalEverywhere(other)
	}
	return vector.Equal(m.vector(), m.mass, other.vector(), other.mass)
}

// Comonotone returns the completely dependent vector whose marginal is Marginal.
func (m Model) Comonotone() Model {
	dim := m.Dim()
	if dim <= 1 {
		return m
	}
	average := m.marginals().Average
	v := vector.WithMarginal(average, dim, additiveRays(average, dim, 1))
	return m.recast(Model.Comonotone, v, describeComonotone(m.summands, dim))
}

// Independent returns the independent vector with the same marginals. Its coordinates still
// share a random mass, and are then independent only given that.
func (m Model) Independent() Model {
	dim := m.Dim()
	if dim <= 1 {
		return m
	}
	marginals := m.marginals()
	if marginals.Which == nil {
		v := vector.WithMarginal(marginals.Average, dim, additiveRays(marginals.Average, dim, 0))
		return m.recast(Model.Independent, v, describeIndependent(m.summands))
	}
	groups := make([][][]int, len(marginals.Distinct))
	for i, k := range marginals.Which {
		groups[k] = append(groups[k], []int{i})
	}
	var parts []vector.Part
	for k, marginal := range marginals.Distinct {
		if !levy.IsZero(marginal) {
			parts = append(parts, vector.OnRays(marginal, 1, groups[k]))
		}
	}
	return m.recast(Model.Independent, vector.New(dim, parts), describeIndependent(m.summands))
}

// recast returns the model with another vector, which locally gives at each location.
func (m Model) recast(locally func(Model) Model, v *vector.Vector, summands []syntax.Summand) Model {
	f := m.field
	m.holder, m.origin = vector.Hold(v), &origin{summands: summands}
	if f != nil {
		terms := slice.Map(f.terms, func(t fieldTerm) fieldTerm { return t.through(locally) })
		m.setField(field{terms: terms, regrouped: true})
	}
	return m
}

// MarshalText returns the model's string, which is then its form in JSON.
func (m Model) MarshalText() ([]byte, error) { return []byte(m.String()), nil }
