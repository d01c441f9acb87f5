package crv

import (
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// describe returns the term that Model.String prints for a family: its name, its settings,
// and then its measure under a key such as "marginal".
func describe(name string, dim int, settings []syntax.Setting, key string, m Measure) syntax.Summand {
	s := describeMeasure(m)
	s.Dim = dim
	s.Family = syntax.Term{Name: name, Settings: slices.Concat(settings, underKey(key, s.Family))}
	return s
}

// describeMeasure returns the term of a one-dimensional model.
func describeMeasure(m Measure) syntax.Summand {
	name := levy.NameOf(m)
	if name.Family == "" {
		name = levy.Name{Family: "custom", Times: 1}
	}
	return syntax.Summand{Family: syntax.Term{Name: name.Family, Settings: name.Settings}, Dim: 1, Mass: name.Times}
}

// underKey turns gamma:rate=2 into key=gamma,rate=2.
func underKey(key string, measure syntax.Term) []syntax.Setting {
	return append([]syntax.Setting{{Key: key, Value: measure.Name}}, measure.Settings...)
}

// customName keeps a name given in Go apart from those that Parse knows.
func customName(name string) string { return "custom(" + name + ")" }

func dimSetting(dim int) syntax.Setting { return dimParameter.setting(float64(dim)) }

// withDim returns the term name:d=dim,settings.
func withDim(name string, dim int, settings []syntax.Setting) syntax.Term {
	return syntax.Term{Name: name, Settings: append([]syntax.Setting{dimSetting(dim)}, settings...)}
}

// marginalSettings returns the settings from marginal= on that name a family's
// marginal, or nil if its marginal has no name of its own.
func marginalSettings(family syntax.Term) []syntax.Setting {
	if i := family.Index(marginalKey); i >= 0 {
		return family.Settings[i:]
	}
	if family.Has(dimParameter.key) {
		return nil
	}
	return underKey(marginalKey, family)
}

// describeComonotone names the comonotone vector with the summands' average marginal.
func describeComonotone(summands []syntax.Summand, dim int) (comonotone []syntax.Summand) {
	place := map[string]int{}
	for _, s := range summands {
		factors, counts := []float64{1}, []float64{float64(len(s.Coordinates()))}
		if s.Scale != nil {
			factors, counts = slice.Tally(s.Scale)
		}
		for k, factor := range factors {
			shared := sharedByAll(s, dim, factor)
			text, mass := shared.Term().String(), s.Mass*(counts[k]/float64(dim))
			if i, seen := place[text]; !seen || comonotone[i].Mass+mass > massParameter.high {
				place[text] = len(comonotone)
				comonotone = append(comonotone, shared)
			}
			comonotone[place[text]].Mass += mass
		}
	}
	return comonotone
}

// sharedByAll names, at mass 0, the vector of dim coordinates that all equal one of the summand's.
func sharedByAll(s syntax.Summand, dim int, factor float64) syntax.Summand {
	marginal := marginalSettings(s.Family)
	shared := syntax.Summand{Family: withDim("comonotone", dim, marginal), Dim: dim, MassFormula: s.MassFormula}
	if marginal == nil { // the family's own form in one dimension, on all coordinates
		shared.Family = withDim(s.Family.Name, 1, s.Family.Settings[1:])
		shared.Dim, shared.On = 1, slice.Range(0, dim)
	}
	if factor != 1 {
		shared.Scale = slices.Repeat([]float64{factor}, dim)
	}
	return shared
}

// describeIndependent names the independent vector with the summands' marginals.
func describeIndependent(summands []syntax.Summand) []syntax.Summand {
	return slice.Map(summands, func(s syntax.Summand) syntax.Summand {
		marginal := marginalSettings(s.Family)
		if marginal == nil {
			marginal = []syntax.Setting{{Key: marginalKey, Value: customName(s.Family.Name)}}
		}
		s.Dim = len(s.Coordinates())
		s.Family = withDim("independent", s.Dim, marginal)
		return s
	})
}
