package randmodel

import (
	"regexp"
	"slices"
)

// edited returns a copy of the model in which edit has changed each term.
func (m Model) edited(edit func(*term)) Model {
	m.terms = slices.Clone(m.terms)
	for k := range m.terms {
		m.terms[k].factors = slices.Clone(m.terms[k].factors)
		edit(&m.terms[k])
	}
	return m
}

// Scaled returns the model with every jump multiplied by a factor.
func (m Model) Scaled(factor float64) Model {
	return m.edited(func(t *term) {
		for i := range t.factors {
			t.factors[i] *= factor
		}
	})
}

// Times returns the model with its mass multiplied by a factor.
func (m Model) Times(factor float64) Model {
	return m.edited(func(t *term) {
		at := t.mass.at
		t.mass.text = Format(factor) + "*(" + t.mass.text + ")"
		t.mass.at = func(x float64) float64 { return factor * at(x) }
	})
}

// Respelled returns another string for the same law on the whole space.
func (m Model) Respelled(source Source, opt Options) string {
	spellings := []string{"reflected"}
	// At the ends, the others could leave a range. A random mass is for one term.
	if law := m.terms[0].law; !opt.Ends && law.shape == 0 && law.process.name == "" {
		spellings = append(spellings, "split", "typed", "typed")
	}
	switch Pick(source, "spelling", spellings...) {
	case "split":
		return m.Times(0.25).String() + ";" + m.Times(0.75).String()
	case "typed":
		return m.edited(func(t *term) {
			if t.measure.typed != "" {
				t.measure.name, t.measure.settings = "levy", "density="+t.measure.typed
			}
		}).String()
	}
	m.terms = slices.Clone(m.terms)
	slices.Reverse(m.terms)
	return locationName.ReplaceAllString(m.String(), "(1-x)")
}

var locationName = regexp.MustCompile(`\bx\b`)
