package randmodel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Options narrow the models that are drawn. The zero value gives ordinary models of every kind.
type Options struct {
	// Ends draws from the whole documented ranges, and often their very ends.
	Ends bool
	// Dim fixes the dimension. Otherwise it is drawn, and is at least MinDim.
	Dim, MinDim int
	// Homogeneous leaves out formulas in the location x.
	Homogeneous bool
	// EqualMarginals gives every coordinate the same law, as the index needs.
	EqualMarginals bool
	// Families lists the dependences to choose from, and allows one term only.
	Families []string
	// RandomMass allows a random mass, dirichlet and pitman-yor. The moments are then those at
	// the mean mass, and Times and Respelled are for the model AtMeanMass.
	RandomMass bool
}

// A Model is a sum of terms.
type Model struct {
	dim   int
	terms []term
	from  float64 // the moments are those of the locations from here to 1
}

type term struct {
	dependence dependence
	measure    measure
	mass       parameter
	law        massLaw
	first      int       // its first coordinate, counted from 0; the others follow
	factors    []float64 // one for each of its coordinates
}

// Draw returns the model that the source's choices give.
func Draw(source Source, opt Options) Model {
	const chanceOfSum, chanceOfMassLaw = 0.2, 0.25
	g := generator{source, opt}
	dims := []int{1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6}
	if g.Ends {
		dims = append(dims, 12, 100)
	}
	dims = slices.DeleteFunc(dims, func(d int) bool { return d < g.MinDim })
	m := Model{dim: cmp.Or(g.Dim, Pick(source, "d", dims...))}
	if g.Families != nil || !g.Chance("sum", chanceOfSum) {
		m.terms = []term{g.sub("1").term(0, m.dim)}
		if g.RandomMass && g.Chance("has a mass law", chanceOfMassLaw) {
			m.terms[0] = g.withMassLaw(m.terms[0])
		}
		return m
	}
	// The first term ends, and the second starts, anywhere that leaves no coordinate out.
	end, start := m.dim, 0
	if !g.EqualMarginals {
		end -= int(g.Uniform("end") * float64(m.dim))
		start = int(g.Uniform("start") * float64(min(end+1, m.dim)))
	}
	m.terms = []term{g.sub("1").term(0, end), g.sub("2").term(start, m.dim-start)}
	return m
}

// term draws a term on the d coordinates from first on.
func (g generator) term(first, d int) term {
	const chanceOfScale = 0.15
	families := g.Families
	if families == nil {
		families = append([]string{""}, Families...)
	}
	if d == 1 {
		families = []string{""}
	}
	t := term{first: first, mass: g.mass(), factors: slices.Repeat([]float64{1}, d)}
	t.dependence = g.dependence(Pick(g.Source, "family", families...), d)
	if t.dependence.name == "compound" {
		t.measure = g.measure(true, -t.dependence.value.least()/2)
	} else {
		t.measure = g.measure(false, math.Inf(-1))
	}
	if g.Chance("scaled", chanceOfScale) {
		// The range leaves room for Scaled.
		scales := bounds{2, 0.2, 5, 1e-14, 1e14}
		common := g.number("scale", scales)
		for i := range t.factors {
			t.factors[i] = common
		}
		if !g.EqualMarginals && g.Chance("unequal scales", 0.5) {
			t.factors[d-1] = g.number("last scale", scales)
		}
	}
	return t
}

// least returns the smallest value of a parameter that is monotone between its breaks.
func (p parameter) least() float64 {
	least := min(p.at(0), p.at(1))
	for _, x := range p.breaks {
		least = min(least, p.at(x))
	}
	return least
}

// Dim returns the number of coordinates.
func (m Model) Dim() int { return m.dim }

// String returns the model string.
func (m Model) String() string {
	texts := make([]string, len(m.terms))
	for k, t := range m.terms {
		texts[k] = t.text()
		if last := t.first + len(t.factors); len(t.factors) < m.dim || t.dependence.name == "" && m.dim > 1 {
			texts[k] += fmt.Sprintf(",on=%d-%d", t.first+1, last)
		}
		if slices.Min(t.factors) != 1 || slices.Max(t.factors) != 1 {
			texts[k] += ",scale=" + t.scale()
		}
	}
	return strings.Join(texts, ";")
}

func (t term) scale() string {
	if slices.Min(t.factors) == slices.Max(t.factors) {
		return Format(t.factors[0])
	}
	texts := make([]string, len(t.factors))
	for i, factor := range t.factors {
		texts[i] = strings.Replace(Format(factor), "e+", "e", 1)
	}
	return strings.Join(texts, "+")
}

// InfiniteActivity reports whether every coordinate surely has jumps on every set, so that it can be normalised.
func (m Model) InfiniteActivity() bool {
	const leastMass = 1e-10
	return !slices.ContainsFunc(m.terms, func(t term) bool { return t.measure.finite || t.mass.least() < leastMass })
}

// Family returns the string of a model of one term without its dependence parameter, and that
// parameter's value. It reports false if there is no such parameter.
func (m Model) Family() (text string, value float64, ok bool) {
	dep := m.terms[0].dependence
	if len(m.terms) > 1 || dep.key == "" {
		return "", 0, false
	}
	return m.edited(func(t *term) { t.dependence.value.text = "" }).String(), dep.value.at(0), true
}

// WithParameter returns the string of the family's member at that value.
func (m Model) WithParameter(value float64) string {
	return m.edited(func(t *term) { t.dependence.value = constant(value) }).String()
}
