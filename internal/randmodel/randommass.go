package randmodel

import (
	"fmt"
	"math"
)

// A massLaw says how a term's mass is written, if not as a parameter. The term's own mass is the mean.
type massLaw struct {
	// shape is that of a gamma law, or 0 for a fixed mass.
	shape float64
	// process, if it has a name, stands for the measure and the mass together.
	process measure
}

// withMassLaw gives the only term of a model a random mass, or makes it a Dirichlet or Pitman–Yor process.
func (g generator) withMassLaw(t term) term {
	kind := Pick(g.Source, "mass law", "gamma", "gamma", "pitman-yor", "pitman-yor", "dirichlet")
	// The range leaves room for the shape θ/σ, and for the rounding of shape over rate.
	mean := g.number("mean mass", bounds{1, 0.3, 30, 1e-3, 1e6})
	t.mass = constant(mean)
	switch {
	case kind == "gamma" || t.dependence.role != "marginal" || t.dependence.key == "theta": // Pitman–Yor has that key too
		t.law.shape = g.number("mass shape", bounds{2, 0.5, 50, 1e-3, 1e12})
	case kind == "dirichlet":
		t.measure = genGamma("gamma", "rate=1", constant(0), constant(1))
		t.law.process = measure{name: kind, settings: "mass=" + Format(mean)}
	default:
		sigma := g.number("discount", bounds{0.5, 0.05, 0.75, 1e-4, 0.9999})
		t.measure = genGamma("gengamma", "sigma="+Format(sigma)+",rate=1", constant(sigma), constant(1))
		t.law = massLaw{mean / sigma, measure{name: kind, settings: fmt.Sprintf("sigma=%g,theta=%g", sigma, mean)}}
	}
	return t
}

// text returns the term's string, but for its coordinates and scales.
func (t term) text() string {
	switch {
	case t.law.process.name != "":
		return t.dependence.text(t.law.process)
	case t.law.shape > 0:
		return t.dependence.text(t.measure) + fmt.Sprintf(",mass~gamma(%g,%g)", t.law.shape, t.law.shape/t.mass.at(0))
	case t.mass.text != "1":
		return t.dependence.text(t.measure) + ",mass=" + t.mass.text
	}
	return t.dependence.text(t.measure)
}

// AtMeanMass returns the model with a random mass fixed at its mean.
func (m Model) AtMeanMass() Model { return m.edited(func(t *term) { t.law = massLaw{} }) }

// Deviation returns the standard deviation of coordinate i, with the part that is due to a random mass.
func (m Model) Deviation(i int) float64 {
	deviation := math.Sqrt(m.Moment(i, 2))
	if shape := m.terms[0].law.shape; shape > 0 {
		return math.Hypot(deviation, m.Moment(i, 1)/math.Sqrt(shape))
	}
	return deviation
}
