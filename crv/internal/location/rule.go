// Package location integrates over the location x, and draws the locations of atoms. An [Intensity]
// says how a term depends on x, a [Rule] averages it over a set, and a [Locator] places its atoms.
//
// Each node costs a homogeneous model, so the work has two stages. Many cheap cells
// first resolve the formulas. Runs of cells are then replaced by panels, each with a
// Gauss rule of the base measure itself, whose steps, spikes and poles thus cost no nodes.
package location

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

const (
	// maxNodes bounds a rule, and maxCells the work on formulas that never settle.
	maxNodes, maxCells = 2000, 4096
	// manyNodes is the size from which it pays to see first whether the largest rule serves.
	manyNodes = 12
)

// nodeCounts lists the sizes that a panel's rule may have.
var nodeCounts = []int{1, 2, 4, 6, 8, 12, 16, 20, 24, 28, 32}

// An Integrand says what a rule must integrate.
type Integrand struct {
	Domain Domain
	// Mass is the density of the base measure. It may be infinite where the Domain allows a pole.
	Mass func(x float64) float64
	// Tests appends the values at x of the functions to integrate, none negative. It may be nil.
	Tests func(values []float64, x float64) ([]float64, error)
	// Scales, if set, replaces the test functions' integrals by what their errors are measured against.
	Scales func(integrals []float64)
	// Breaks holds the steps and kinks. No spike hides between them and the further Cuts.
	Breaks, Cuts []float64
	// Spare asks for more nodes than the test functions need, where they only resemble the integrand.
	Spare bool
}

// A Rule averages over an interval against the base measure: its weights are positive,
// and add up to the average Mass. It has no nodes if that is 0.
type Rule struct {
	Nodes, Weights []float64
	// Breaks holds increasing locations, from end to end, between which all is smooth.
	Breaks []float64

	panels       []panel
	length       float64
	interpolants func() []interpolant
}

// A panel is a run of cells, with a rule that stands for theirs.
type panel struct {
	cells          []*cell
	nodes, weights []float64
}

// NewRule returns a rule from a to b, with few nodes.
func NewRule(integrand Integrand, a, b float64) (*Rule, error) {
	f := fitter{Integrand: integrand}
	if err := f.resolve(a, b); err != nil {
		return nil, err
	}
	if (Domain{a, b}) == f.Domain {
		if err := f.checkSteps(); err != nil {
			return nil, err
		}
	}
	breaks := slices.Concat([]float64{a, b}, within(f.Breaks, a, b), f.notableCuts())
	cells := slices.DeleteFunc(f.cells, func(c *cell) bool { return c.integrals[0] == 0 })
	var panels []panel
	for nodes := 0; len(cells) > 0; {
		p := f.longestPanel(cells)
		nodes += len(p.nodes)
		if nodes > maxNodes {
			return nil, tooRough(cells[0].to)
		}
		panels, cells = append(panels, p), cells[len(p.cells):]
		if len(cells) > 0 {
			breaks = append(breaks, cells[0].from)
		}
	}
	r := newRule(panels, b-a)
	r.Breaks = sortedSet(breaks)
	return r, f.err
}

func newRule(panels []panel, length float64) *Rule {
	r := &Rule{panels: panels, length: length}
	for _, p := range panels {
		r.Nodes = append(r.Nodes, p.nodes...)
		for _, weight := range p.weights {
			r.Weights = append(r.Weights, weight/length)
		}
	}
	r.interpolants = sync.OnceValue(r.newInterpolants)
	return r
}

// errTooRough is the error of a rule that would need more than maxNodes.
var errTooRough = errors.New("the formulas in x change too fast to integrate")

func tooRough(x float64) error {
	return fmt.Errorf("%w with %d nodes, near x = %.3g", errTooRough, maxNodes, x)
}

// Samples returns locations that show all that the formulas do, the gaps in the mass included.
func (r *Rule) Samples() (locations []float64) {
	for k, to := range r.Breaks[1:] {
		locations = append(locations, (r.Breaks[k]+to)/2)
	}
	for _, p := range r.panels {
		for _, c := range p.cells {
			locations = append(locations, c.alone().nodes...)
		}
	}
	return locations
}

// alternative returns a rule that is about as good, with other nodes in every panel.
func (r *Rule) alternative() *Rule {
	const difference = 3
	panels := slices.Clone(r.panels)
	for k, p := range panels {
		recurrence := newRecurrence(p.cells)
		for _, n := range []int{len(p.nodes) + difference, order - 1} {
			if other, ok := recurrence.gauss(n); ok {
				panels[k] = other
				break
			}
		}
	}
	return newRule(panels, r.length)
}

// alone returns the panel with the cell's own rule.
func (c *cell) alone() panel {
	p := panel{cells: []*cell{c}}
	for j, mass := range c.masses {
		if mass > 0 && !slices.Contains(p.nodes, c.node(j)) {
			p.nodes, p.weights = append(p.nodes, c.node(j)), append(p.weights, 0)
		}
		if mass > 0 {
			p.weights[len(p.weights)-1] += c.width() * unitWeights[j] * mass
		}
	}
	return p
}

// longestPanel returns a panel for as many of the first cells as it can. It tries them
// all, then doubles their number from 1, and then bisects.
func (f *fitter) longestPanel(cells []*cell) panel {
	if p, ok := f.join(cells); ok {
		return p
	}
	best, good, bad := cells[0].alone(), 0, len(cells)
	for bad-good > 1 {
		count := min(2*good+1, (good+bad)/2)
		if p, ok := f.join(cells[:count]); ok {
			best, good = p, count
		} else {
			bad = count
		}
	}
	return best
}

// join returns the smallest Gauss rule that stands for the cells, if there is one.
func (f *fitter) join(cells []*cell) (panel, bool) {
	r := newRecurrence(cells)
	integrals, moments := make([]float64, len(f.allowed)), make([]float64, len(f.allowed))
	for _, c := range cells {
		for i, integral := range c.integrals {
			integrals[i] += integral
			moments[i] += c.moments[i] + (c.from-r.from)*integral
		}
	}
	counts := slices.DeleteFunc(slices.Clone(nodeCounts), func(n int) bool { return n >= len(r.points) })
	serves := func(n int) (panel, bool) {
		p, ok := r.gauss(n)
		return p, ok && f.agrees(p, integrals, moments)
	}
	for _, n := range counts {
		if n == manyNodes {
			if _, ok := serves(counts[len(counts)-1]); !ok {
				break
			}
		}
		p, ok := serves(n)
		if ok && f.Spare && 1 < n && n < order {
			return r.gauss(min(2*n, order))
		}
		if ok {
			return p, true
		}
	}
	return panel{}, false
}

// agrees reports whether a panel has the test functions' integrals, and their first moments:
// a symmetric rule integrates a step in its middle, but would misplace the atoms.
func (f *fitter) agrees(p panel, integrals, moments []float64) bool {
	const momentSlack = 1000
	from, to := p.cells[0].from, p.cells[len(p.cells)-1].to
	missed, missedMoments := slices.Clone(integrals), slices.Clone(moments)
	for j, x := range p.nodes {
		for i, value := range f.at(x, p.weights[j]) {
			missed[i] -= value
			missedMoments[i] -= value * (x - from)
		}
	}
	for i, allowed := range f.allowed {
		allowedMoment := momentSlack*allowed*(to-from) + 4*spacing(to)*integrals[i]
		if !(math.Abs(missed[i]) <= allowed && math.Abs(missedMoments[i]) <= allowedMoment) {
			return false
		}
	}
	return true
}
