package crv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// customName keeps a name given in Go apart from those that Parse knows.
func customName(name string) string { return "custom(" + name + ")" }

// A phrase is one term of a model string.
type phrase struct {
	name     string
	settings []syntax.Setting
	dim      int
	mass     float64
	density  string    // a formula in x that multiplies the mass, if any
	on       []int     // nil for the first dim coordinates
	scale    []float64 // nil, or a factor for each coordinate
}

// newPhrase names a measure under a key such as "marginal", after the other
// settings. With no name, the phrase is the measure alone.
func newPhrase(name string, dim int, settings []syntax.Setting, key string, m Measure) phrase {
	l := levy.NameOf(m)
	if l.Family == "" {
		l = levy.Name{Family: "custom", Times: 1}
	}
	if name == "" {
		return phrase{name: l.Family, settings: l.Settings, dim: 1, mass: l.Times}
	}
	return phrase{name: name, settings: slices.Concat(settings, []syntax.Setting{{Key: key, Value: l.Family}}, l.Settings), dim: dim, mass: l.Times}
}

func dimSetting(dim int) syntax.Setting { return dimParameter.setting(float64(dim)) }

func (p phrase) String() string {
	var words []string
	for _, s := range p.settings {
		words = append(words, s.String())
	}
	mass := massParameter.setting(p.mass)
	if p.density != "" && p.mass == 1 {
		mass.Value = p.density
	} else if p.density != "" {
		mass.Value += "*(" + p.density + ")"
	}
	words = append(words, mass.String())
	if p.on != nil {
		words = append(words, "on="+coordinateList(p.on))
	}
	if p.scale != nil {
		words = append(words, "scale="+factorList(p.scale))
	}
	return p.name + ":" + strings.Join(words, ",")
}

// coordinateList counts from 1, and writes a long run as first-last.
func coordinateList(on []int) string {
	const longRun = 5
	var words []string
	for i := 0; i < len(on); i++ {
		word, run := strconv.Itoa(on[i]+1), 1
		for i+run < len(on) && on[i+run] == on[i]+run {
			run++
		}
		if run >= longRun {
			i += run - 1
			word += "-" + strconv.Itoa(on[i]+1)
		}
		words = append(words, word)
	}
	return strings.Join(words, "+")
}

func factorList(factors []float64) string {
	if slice.AllEqual(factors) {
		factors = factors[:1]
	}
	words := make([]string, len(factors))
	for i, factor := range factors {
		words[i] = strings.Replace(digits(factor), "e+", "e", 1)
	}
	return strings.Join(words, "+")
}

// coordinates returns those that the phrase occupies.
func (p phrase) coordinates() []int {
	if p.on != nil {
		return p.on
	}
	return slice.Range(0, p.dim)
}

// marginal returns the settings from marginal= on that name the phrase's
// marginal, or nil if its marginal has no name of its own.
func (p phrase) marginal() []syntax.Setting {
	if i := slices.IndexFunc(p.settings, func(s syntax.Setting) bool { return s.Key == "marginal" }); i >= 0 {
		return p.settings[i:]
	}
	if len(p.settings) > 0 && p.settings[0].Key == dimParameter.key {
		return nil
	}
	return append([]syntax.Setting{{Key: "marginal", Value: p.name}}, p.settings...)
}

// comonotonePhrases names the comonotone vector with the phrases' average marginal.
func comonotonePhrases(phrases []phrase, dim int) (shared []phrase) {
	place := map[string]int{}
	for _, p := range phrases {
		factors, counts := []float64{1}, []float64{float64(len(p.coordinates()))}
		if p.scale != nil {
			factors, counts = slice.Tally(p.scale)
		}
		for k, factor := range factors {
			q := phrase{name: "comonotone", settings: append([]syntax.Setting{dimSetting(dim)}, p.marginal()...), dim: dim, density: p.density}
			if p.marginal() == nil { // the term's own form in one dimension, shared by all
				q.name, q.settings = p.name, append([]syntax.Setting{dimSetting(1)}, p.settings[1:]...)
				q.dim, q.on = 1, slice.Range(0, dim)
			}
			if factor != 1 {
				q.scale = slices.Repeat([]float64{factor}, dim)
			}
			text, mass := q.String(), p.mass*(counts[k]/float64(dim))
			if i, seen := place[text]; !seen || shared[i].mass+mass > massParameter.high {
				place[text], shared = len(shared), append(shared, q)
			}
			shared[place[text]].mass += mass
		}
	}
	return shared
}

// independentPhrases names the independent vector with the phrases' marginals.
func independentPhrases(phrases []phrase) (apart []phrase) {
	for _, p := range phrases {
		marginal := p.marginal()
		if marginal == nil {
			marginal = []syntax.Setting{{Key: "marginal", Value: customName(p.name)}}
		}
		p.dim = len(p.coordinates())
		p.name, p.settings = "independent", append([]syntax.Setting{dimSetting(p.dim)}, marginal...)
		apart = append(apart, p)
	}
	return apart
}
