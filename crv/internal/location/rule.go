// Package location integrates over the location x, with a composite Gauss rule
// that is fitted to the formulas of a model, and draws from a density that is
// known at that rule's nodes.
package location

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

const (
	// order is the number of nodes in a panel.
	order = 16
	// MaxNodes bounds a rule, since each node costs a homogeneous model.
	MaxNodes = 1024
	// tolerance is a panel's error, as a share of a probe's whole integral.
	tolerance = 2e-14
	// surveyPanels is how finely the probes are first sampled; a narrower spike can be missed.
	surveyPanels = 128
)

// The Gauss rule on (0, 1), increasing.
var unitNodes, unitWeights = func() (nodes, weights [order]float64) {
	quad.Legendre{}.FixedLocations(nodes[:], weights[:], 0, 1)
	if nodes[0] > nodes[1] {
		slices.Reverse(nodes[:])
	}
	return nodes, weights
}()

// A Rule averages over an interval: its weights are positive and add up to 1.
type Rule struct {
	Nodes, Weights []float64
	// Edges holds the ends of the panels.
	Edges []float64
}

// A panel holds each probe's integral over an interval.
type panel struct {
	from, to  float64
	integrals []float64
}

type fitter struct {
	probes  []func(float64) float64
	allowed []float64 // each probe's error
}

// NewRule returns a rule from a to b, with few panels, that integrates the probes.
// It first resolves them with fine panels, and then joins as many as it can.
func NewRule(probes []func(x float64) float64, a, b float64) (*Rule, error) {
	f := fitter{probes: probes, allowed: make([]float64, len(probes))}
	var survey, fine []panel
	for k := range surveyPanels {
		p := f.gauss(a+(b-a)*float64(k)/surveyPanels, b-(b-a)*float64(surveyPanels-1-k)/surveyPanels)
		for i, integral := range p.integrals {
			f.allowed[i] += tolerance * math.Abs(integral)
		}
		survey = append(survey, p)
	}
	for len(survey) > 0 {
		p := survey[0]
		survey = survey[1:]
		if f.resolved(p) {
			fine = append(fine, p)
			continue
		}
		middle := (p.from + p.to) / 2
		if len(fine)+len(survey) > 16*surveyPanels {
			return nil, tooRough(middle)
		}
		survey = slices.Insert(survey, 0, f.gauss(p.from, middle), f.gauss(middle, p.to))
	}
	r := &Rule{Edges: []float64{a}}
	for len(fine) > 0 {
		count := f.joinable(fine)
		if r.extend(fine[count-1].to, b-a); len(r.Nodes) > MaxNodes {
			return nil, tooRough(fine[0].to)
		}
		fine = fine[count:]
	}
	return r, nil
}

// extend adds a panel to a rule for an interval of the given length.
func (r *Rule) extend(to, length float64) {
	from := r.Edges[len(r.Edges)-1]
	for j, node := range unitNodes {
		r.Nodes, r.Weights = append(r.Nodes, from+(to-from)*node), append(r.Weights, unitWeights[j]*(to-from)/length)
	}
	r.Edges = append(r.Edges, to)
}

// Halved returns the rule with each panel cut in two.
func (r *Rule) Halved() *Rule {
	finer, length := &Rule{Edges: []float64{r.Edges[0]}}, r.Edges[len(r.Edges)-1]-r.Edges[0]
	for k, to := range r.Edges[1:] {
		finer.extend((r.Edges[k]+to)/2, length)
		finer.extend(to, length)
	}
	return finer
}

func tooRough(x float64) error {
	return fmt.Errorf("the formulas in x change too fast to integrate with %d nodes, near x = %.3g", MaxNodes, x)
}

func (f fitter) gauss(from, to float64) panel {
	p := panel{from, to, make([]float64, len(f.probes))}
	for j, node := range unitNodes {
		for i, probe := range f.probes {
			p.integrals[i] += (to - from) * unitWeights[j] * probe(from+(to-from)*node)
		}
	}
	return p
}

// resolved reports whether each probe is a polynomial on the panel, up to its
// edges: a step can hide between an edge and the first node.
func (f fitter) resolved(p panel) bool {
	width := p.to - p.from
	if width < 1e-15 {
		return true
	}
	for i, probe := range f.probes {
		var values [order]float64
		for j, node := range unitNodes {
			values[j] = probe(p.from + width*node)
		}
		for _, t := range [...]float64{1e-13, 0.5, 1 - 1e-13} {
			if miss := interpolate(values[:], t) - probe(p.from+width*t); !(math.Abs(miss)*width <= 10*f.allowed[i]) {
				return false
			}
		}
	}
	return true
}

// joinable returns how many of the first panels one Gauss rule can stand for.
func (f fitter) joinable(fine []panel) int {
	sums := slices.Clone(fine[0].integrals)
	count := 1
	for k := 1; k < len(fine); k++ {
		joined, agrees := f.gauss(fine[0].from, fine[k].to), true
		for i, integral := range fine[k].integrals {
			sums[i] += integral
			agrees = agrees && math.Abs(joined.integrals[i]-sums[i]) <= f.allowed[i]
		}
		if !agrees {
			break
		}
		count = k + 1
	}
	return count
}
