package crv

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/syntax"
)

// ErrRandomMass is the error of Model.Validate for a model whose mass is random.
var ErrRandomMass = errors.New("this needs a fixed mass")

// The ranges of the gamma law of a random mass. Its mean has the range of a fixed mass.
var (
	massShapeParameter = parameter{"the shape of the mass", 1e-3, 1e12, ""}
	massRateParameter  = parameter{"the rate of the mass", 1e-12, 1e21, ""}
	meanMassParameter  = parameter{"the mean of the mass", massParameter.low, massParameter.high, ""}
)

var errRandomMassInSum = errors.New("a random mass is for a model of one term, and not for a sum")

// A massLaw is the gamma law of a random mass. The zero value stands for a fixed mass.
type massLaw struct{ shape, rate float64 }

func (l massLaw) random() bool { return l.shape > 0 }

func (l massLaw) check() error {
	return cmp.Or(massShapeParameter.check(l.shape), massRateParameter.check(l.rate), meanMassParameter.check(l.shape/l.rate))
}

// RandomMass returns the shape and the rate of the gamma law of the mass of the model's Set.
// ok is false if the mass is fixed. All the sets of one draw share the random factor.
func (m Model) RandomMass() (shape, rate float64, ok bool) {
	if !m.law.random() {
		return 0, 0, false
	}
	return m.law.shape, m.law.rate / (m.to - m.from), true
}

// WithRandomMass returns the model whose Set has a Gamma(shape, rate) mass, drawn anew for each
// draw. Given that mass it is a completely random vector. The model must have one term.
func (m Model) WithRandomMass(shape, rate float64) (Model, error) {
	if err := cmp.Or(m.built(), massLaw{shape, rate}.check()); err != nil {
		return Model{}, err
	}
	if len(m.summands) > 1 {
		return Model{}, errRandomMassInSum
	}
	if m.summands[0].MassFormula != "" {
		return Model{}, errors.New("a mass cannot be both random and a formula in x")
	}
	m, err := m.WithMass(shape / rate)
	m.law = massLaw{shape, rate * (m.to - m.from)}
	return m, err
}

// AtMeanMass returns the model with a random mass fixed at its mean, and any other as it is.
func (m Model) AtMeanMass() Model {
	m.law = massLaw{}
	return m
}

// readMassLaw reads mass~gamma(shape,rate).
func readMassLaw(s syntax.Setting) (massLaw, error) {
	name, arguments := s.Law()
	if name != "gamma" || len(arguments) != 2 {
		return massLaw{}, s.AtValue(fmt.Errorf("%.40q is not a random mass: write mass~gamma(SHAPE,RATE)", s))
	}
	var values [2]float64
	for i, argument := range arguments {
		f, err := argument.Formula(formula.Variables(0), "the shape and the rate of a random mass must be numbers")
		if err != nil {
			return massLaw{}, err
		}
		values[i] = f.At(0, 0)
	}
	law := massLaw{values[0], values[1]}
	if err := law.check(); err != nil {
		return massLaw{}, s.AtValue(err)
	}
	return law, nil
}
