package crv

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/location"
)

// A field is a Lévy intensity that depends on the location x in (0, 1).
type field struct {
	// at returns the homogeneous model with the intensity at x. It is the zero Model
	// where there are no jumps.
	at func(x float64) (Model, error)
	// probes are the functions of x that the quadrature must resolve.
	probes []func(x float64) float64
	// rule averages over the body's set.
	rule *location.Rule
	// locators holds Part.Locate for each summand of the body.
	locators func() []func(logSize, uniform float64) float64
}

// averaged returns the model whose Lévy measure is the field's average from a to b.
func averaged(f field, phrases []phrase, a, b float64) (Model, error) {
	var err error
	if f.rule, err = location.NewRule(f.probes, a, b); err != nil {
		return Model{}, err
	}
	var summands []summand
	dim := 0
	for j, x := range f.rule.Nodes {
		local, err := f.at(x)
		if err != nil {
			return Model{}, err
		}
		if local.body == nil {
			continue
		}
		dim = local.Dim()
		for _, s := range local.body.summands {
			s.weight *= local.mass * f.rule.Weights[j]
			summands = append(summands, s)
		}
	}
	if summands == nil {
		return Model{}, fmt.Errorf("%w from x = %g to %g", ErrEmpty, a, b)
	}
	m, err := sumOf(dim, summands, phrases)
	if err != nil {
		return Model{}, err
	}
	m.body.setField(f)
	return m, nil
}

func (b *body) setField(f field) {
	f.locators = sync.OnceValue(b.newLocators)
	b.field = &f
}

// through returns the field changed at each location.
func (f field) through(change func(Model) Model) field {
	at := f.at
	f.at = func(x float64) (Model, error) {
		local, err := at(x)
		return change(local), err
	}
	return f
}

// composeFields is Compose for complete terms, some of which depend on the location.
func composeFields(dim int, terms []Term, phrases []phrase) (Model, error) {
	var f field
	for _, t := range terms {
		if t.Model.from != 0 || t.Model.to != 1 {
			return Model{}, errors.New("a sum that depends on the location needs its terms on all of (0, 1): restrict the sum instead")
		}
		if own := t.Model.body.field; own != nil {
			f.probes = append(f.probes, own.probes...)
		}
	}
	f.at = func(x float64) (Model, error) {
		var summands []summand
		var phrases []phrase
		for _, t := range terms {
			var err error
			if t.Model, err = t.Model.intensity(x); err != nil {
				return Model{}, err
			}
			if t.Model.body != nil {
				summands, phrases = append(summands, t.summands()...), append(phrases, t.phrases(dim)...)
			}
		}
		if summands == nil {
			return Model{}, nil
		}
		return sumOf(dim, summands, phrases)
	}
	return averaged(f, phrases, 0, 1)
}

// Homogeneous reports whether the model's intensity is the same at every location.
func (m Model) Homogeneous() bool { return m.built().field == nil }

// Set returns the ends of the interval of locations on which the model is evaluated.
func (m Model) Set() (a, b float64) { return m.from, m.to }

// Breaks returns increasing locations, from one end of the Set to the other, between
// which the model changes smoothly.
func (m Model) Breaks() []float64 {
	if m.Homogeneous() {
		return []float64{m.from, m.to}
	}
	return slices.Clone(m.body.field.rule.Edges)
}

// On returns the model evaluated on the locations from a to b, whatever its Set
// was. The base measure is uniform on (0, 1), unless the mass is a formula.
func (m Model) On(a, b float64) (Model, error) {
	if err := m.Validate(); err != nil {
		return Model{}, err
	}
	if !(a >= 0 && b-a >= 1e-30 && b <= 1) {
		return Model{}, fmt.Errorf("the set from %g to %g is out of range: it must run upwards, by at least 1e-30, within 0 to 1", a, b)
	}
	if a == m.from && b == m.to {
		return m, nil
	}
	if !m.Homogeneous() {
		average, err := checked(averaged(*m.body.field, m.body.phrases, a, b))
		if err != nil {
			return Model{}, err
		}
		m.body = average.body
	}
	m.mass, m.from, m.to = m.wholeMass*(b-a), a, b
	return m, nil
}

// At returns the homogeneous model on (0, 1) that has everywhere the intensity
// that this one has at x. It is an error if some coordinate has no jumps there.
func (m Model) At(x float64) (Model, error) {
	if err := m.Validate(); err != nil {
		return Model{}, err
	}
	if !(x >= 0 && x <= 1) {
		return Model{}, fmt.Errorf("x = %g is out of range: it must be from 0 to 1", x)
	}
	local, err := m.intensity(x)
	if err == nil && local.body == nil {
		err = fmt.Errorf("the model has %w at x = %g", ErrNoMass, x)
	}
	return checked(local, err)
}

// ErrNoMass is the error of Model.At and Model.On where a mass that is a formula is zero.
var ErrNoMass = errors.New("no mass")

// ErrEmpty is the ErrNoMass of Model.On where no coordinate has any.
var ErrEmpty = fmt.Errorf("the model has %w", ErrNoMass)

// intensity is At, but allows coordinates with no jumps.
func (m Model) intensity(x float64) (Model, error) {
	local, err := Model{body: m.body, mass: 1, to: 1}, error(nil)
	if !m.Homogeneous() {
		local, err = m.body.field.at(x)
	}
	local.mass *= m.wholeMass
	local.wholeMass = local.mass
	return local, err
}

func (m Model) equalEverywhere(other Model) bool {
	if m.from != other.from || m.to != other.to {
		return false
	}
	for _, f := range []*field{m.body.field, other.body.field} {
		if f != nil && slices.ContainsFunc(f.rule.Nodes, func(x float64) bool {
			a, errA := m.intensity(x)
			b, errB := other.intensity(x)
			return errA != nil || errB != nil || !a.Equal(b)
		}) {
			return false
		}
	}
	return true
}
