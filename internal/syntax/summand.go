package syntax

import (
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
)

// The keys that every term takes, whatever its family.
const (
	MassKey  = "mass"
	OnKey    = "on"
	ScaleKey = "scale"
)

// A Summand is a term of a model that has been built. It keeps mass, on and scale as numbers,
// since sums and multiples of models change them. Its Family holds the name and the other settings.
type Summand struct {
	Family Term
	Dim    int // of the family, before On places it
	Mass   float64
	// MassFormula, unless it is empty, is a formula in x that multiplies the Mass.
	MassFormula string
	// MassShape, unless it is 0, says that the mass is random: the Mass times a Gamma(MassShape, MassRate) variable.
	MassShape, MassRate float64
	On                  []int     // counted from 0; nil for the first Dim coordinates
	Scale               []float64 // nil, or a factor for each coordinate
}

// Coordinates returns those that the summand occupies.
func (s Summand) Coordinates() []int {
	if s.On != nil {
		return s.On
	}
	return slice.Range(0, s.Dim)
}

// Term returns the summand with all its settings written out.
func (s Summand) Term() Term {
	settings := append(slices.Clone(s.Family.Settings), Setting{Key: MassKey, Value: s.massText()})
	if s.On != nil {
		settings = append(settings, Setting{Key: OnKey, Value: coordinateList(s.On)})
	}
	if s.Scale != nil {
		factors := s.Scale
		if slice.AllEqual(factors) {
			factors = factors[:1]
		}
		settings = append(settings, Setting{Key: ScaleKey, Value: numberList(factors)})
	}
	return Term{Name: s.Family.Name, Settings: settings}
}

func (s Summand) massText() string {
	switch {
	case s.MassShape > 0:
		return lawSign + "gamma(" + Number(s.MassShape) + "," + Number(s.MassRate/s.Mass) + ")"
	case s.MassFormula == "":
		return Number(s.Mass)
	case s.Mass == 1:
		return s.MassFormula
	}
	return Number(s.Mass) + "*(" + s.MassFormula + ")"
}
