package crv

import (
	"errors"
	"fmt"
	"strings"
)

// A Model is a completely random vector, evaluated on a set A: a Lévy measure ν
// on the d-dimensional orthant with equal marginals, times the mass α(A).
// Everything that a Model returns includes the mass. It is immutable and safe
// for concurrent use. The zero value is not a model; its Dim is 0.
type Model struct {
	dim  int
	mass float64
	// The rest is at mass 1.
	marginal Measure
	law      dependence
	text     string // the model string, up to the mass
}

// A dependence is a d-dimensional Lévy measure at mass 1.
type dependence interface {
	parts() []Part
	// total is the measure of the sum of a jump's coordinates.
	total() (Measure, error)
	laplaceExponent(lambda []float64) float64
	// covariance is ∫ sᵢsⱼ dν for i ≠ j.
	covariance(i, j int) float64
	// scatter is ∫ ‖s − s̄·1‖² dν, and scatterVariance bounds ∫ ‖s − s̄·1‖⁴ dν.
	scatter() float64
	scatterVariance() float64
}

// newModel checks what all vectors share, and then builds the dependence. head
// is the start of the model string. In one dimension there is no dependence.
func newModel(head string, marginal Measure, dim int, build func() dependence) (Model, error) {
	if err := dimParameter.check(float64(dim)); err != nil {
		return Model{}, err
	}
	if len(marginal.terms) == 0 {
		return Model{}, errors.New("the marginal measure has no jumps")
	}
	m := Model{dim: dim, mass: 1, marginal: marginal, text: head + ",marginal=" + marginal.label(",")}
	if dim == 1 {
		m.law = additiveRays(marginal, 1, 1)
	} else {
		m.law = build()
	}
	return m, nil
}

// label is the measure's name and settings, each followed by a separator.
func (m Measure) label(afterName string) string {
	switch {
	case m.name == "":
		return "custom" + afterName
	case m.settings == "":
		return m.name + afterName
	}
	return m.name + afterName + m.settings + ","
}

// Scalar returns the one-dimensional model, a completely random measure.
func Scalar(marginal Measure) Model {
	return Model{dim: 1, mass: 1, marginal: marginal, law: additiveRays(marginal, 1, 1), text: marginal.label(":")}
}

// WithMass returns the model on a set to which the base measure gives that mass.
func (m Model) WithMass(mass float64) (Model, error) {
	if err := massParameter.check(mass); err != nil {
		return Model{}, err
	}
	m.mass = mass
	return m, nil
}

// Dim returns the number of coordinates.
func (m Model) Dim() int { return m.dim }

// Mass returns α(A).
func (m Model) Mass() float64 { return m.mass }

// String returns the model string in full. Parse reads it back, unless the
// model is a Sum or has a marginal that is not one of the named families.
func (m Model) String() string { return m.text + massParameter.setting(m.mass) }

// Marginal returns the Lévy measure of each coordinate.
func (m Model) Marginal() Measure { return m.marginal.Times(m.mass) }

// Total returns ν⁺, the Lévy measure of the sum of the coordinates.
func (m Model) Total() (Measure, error) {
	total, err := m.law.total()
	return total.Times(m.mass), err
}

// Covariance returns the covariance of coordinates i and j, counted from 0.
func (m Model) Covariance(i, j int) float64 {
	if i == j {
		return m.Marginal().Moment(2)
	}
	return m.mass * m.law.covariance(i, j)
}

// LaplaceExponent returns −log E e^(−λ·X), for Dim non-negative numbers λ.
func (m Model) LaplaceExponent(lambda []float64) float64 {
	return m.mass * m.law.laplaceExponent(lambda)
}

// Scatter returns ∫ ‖s − s̄·1‖² dν, where s̄ is the mean of a jump's coordinates:
// the expected squared distance of a draw from the diagonal.
func (m Model) Scatter() float64 { return m.mass * m.law.scatter() }

// ScatterVariance returns an upper bound on ∫ ‖s − s̄·1‖⁴ dν, the variance of the
// sum of the jumps' squared distances from the diagonal.
func (m Model) ScatterVariance() float64 { return m.mass * m.law.scatterVariance() }

// IsComonotone reports whether all coordinates are equal, as they are at d = 1.
func (m Model) IsComonotone() bool { return m.law.scatter() == 0 }

// Comonotone returns the completely dependent vector with the same marginals.
func (m Model) Comonotone() Model { return m.withDependence(Comonotone) }

// Independent returns the independent vector with the same marginals.
func (m Model) Independent() Model { return m.withDependence(Independent) }

func (m Model) withDependence(build func(Measure, int) (Model, error)) Model {
	other, err := build(m.marginal, m.dim)
	if m.dim == 1 || err != nil { // only the zero Model gives an error
		return m
	}
	other.mass = m.mass
	return other
}

// Sum returns the sum of independent vectors of one dimension. Its Lévy measure
// is the sum of theirs, masses included (Lemma S6); its own Mass is 1.
func Sum(models ...Model) (Model, error) {
	if len(models) == 0 || models[0].dim == 0 {
		return Model{}, errors.New("a sum needs at least one model")
	}
	total := Model{dim: models[0].dim, mass: 1, law: summands(append([]Model(nil), models...))}
	var names []string
	for _, m := range models {
		if m.dim != total.dim {
			return Model{}, fmt.Errorf("cannot add vectors of dimensions %d and %d", total.dim, m.dim)
		}
		total.marginal = total.marginal.Plus(m.Marginal())
		names = append(names, m.String())
	}
	total.text = "sum(" + strings.Join(names, "; ") + "):"
	return total, nil
}

// summands is the dependence of a Sum.
type summands []Model

func (s summands) add(f func(Model) float64) float64 {
	total := 0.0
	for _, m := range s {
		total += f(m)
	}
	return total
}

func (s summands) parts() (parts []Part) {
	for _, m := range s {
		parts = append(parts, m.Parts()...)
	}
	return parts
}

func (s summands) total() (sum Measure, err error) {
	for _, m := range s {
		total, err := m.Total()
		if err != nil {
			return Measure{}, err
		}
		sum = sum.Plus(total)
	}
	return sum, nil
}

func (s summands) laplaceExponent(lambda []float64) float64 {
	return s.add(func(m Model) float64 { return m.LaplaceExponent(lambda) })
}

func (s summands) covariance(i, j int) float64 {
	return s.add(func(m Model) float64 { return m.Covariance(i, j) })
}

func (s summands) scatter() float64         { return s.add(Model.Scatter) }
func (s summands) scatterVariance() float64 { return s.add(Model.ScatterVariance) }
