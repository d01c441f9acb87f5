package crv

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/levy"
)

// integrand returns what the recipe's rule in x must integrate: functions of each
// parameter, and the Lévy density itself at many sizes.
func (r recipe) integrand() (location.Integrand, error) {
	in := location.Integrand{Mass: func(float64) float64 { return 1 }, Spare: slices.ContainsFunc(r.tuning, quantity.varies)}
	if r.mass.varies() {
		in.Mass = r.mass.at
	}
	parameters := slices.DeleteFunc(slices.Concat(r.measure, r.tuning), func(q quantity) bool { return !q.varies() })
	for _, q := range append(parameters[:len(parameters):len(parameters)], r.mass) {
		if q.varies() {
			if err := addFeatures(&in, *q.formula, 0); err != nil {
				return in, q.source.fault(err)
			}
		}
	}
	var densities densityProbes
	if r.measureVaries() {
		var err error
		if densities, err = r.newDensityProbes(&in); err != nil {
			return in, err
		}
	}
	var probes, leading []probe
	for _, q := range parameters {
		own := q.probes(r.dim)
		probes, leading = slices.Concat(probes, own, r.kernelProbes(q)), append(leading, own[0])
	}
	in.Probes = func(values []float64, x float64) ([]float64, error) {
		values, err := densities.at(values, x)
		for _, q := range parameters {
			err = cmp.Or(err, q.check(q.at(x)))
		}
		for _, p := range probes {
			values = append(values, p.at(x))
		}
		product := 1.0
		for _, p := range leading {
			product *= p.at(x)
		}
		return append(values, product), atLocation(x, err)
	}
	in.Scales = func(integrals []float64) {
		densities.scales(integrals)
		for i, p := range probes {
			integrals[len(densities.coordinates)+i] *= p.slack
		}
	}
	return in, nil
}

// A probe is a function of x to integrate, which may have slack times the usual error.
type probe struct {
	at    func(x float64) float64
	slack float64
}

func (q quantity) probe(slack float64, f func(value float64) float64) probe {
	return probe{func(x float64) float64 { return f(q.at(x)) }, slack}
}

// addFeatures adds the steps and spikes in x that a formula has at one size.
func addFeatures(in *location.Integrand, f formula.Formula, size float64) error {
	const narrowestSet = 1e-30
	found, err := f.Features(formula.Location, formula.Interval{Low: narrowestSet, High: 1}, size)
	if err == nil {
		in.Breaks, in.Cuts = union(in.Breaks, found.Breaks), union(in.Cuts, found.Edges[1:])
	}
	if err != nil || len(in.Cuts) > location.MaxCells {
		return fmt.Errorf("%w in %d smooth pieces", location.ErrTooRough, location.MaxCells)
	}
	return nil
}

func union(a, b []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// probes returns functions of the parameter's value that are as hard to integrate as
// what it does to a Lévy measure.
func (q quantity) probes(dim int) (probes []probe) {
	add := func(f func(value float64) float64) { probes = append(probes, q.probe(1, f)) }
	switch {
	case q.parameter == thinnedParameter: // the number of keepers changes fastest near 0 and near dim
		for _, power := range []float64{-1, -4} {
			add(func(keep float64) float64 { return math.Pow(keep+1/float64(dim), power) })
		}
		add(func(keep float64) float64 { return 1 + math.Pow(1-keep, float64(dim)) + math.Pow(keep, float64(dim)) })
	case q.high <= 1: // a share, or the power σ of sizes that go down to e⁻¹²
		add(func(v float64) float64 { return 2 - v })
		add(func(v float64) float64 { return math.Exp(12 * v) })
		if q.high < 1 {
			add(func(sigma float64) float64 { return 1 / (1 - sigma) })
		}
	default: // a rate or a concentration, whose powers are moments
		for _, power := range []float64{-1, -4, 0.25, 4} {
			add(func(v float64) float64 { return math.Pow(v-min(q.low, 0), power) })
		}
	}
	return probes
}

// typicalSizes returns sizes across the bulk of a measure, and into its tail.
func typicalSizes(m Measure) (sizes []float64) {
	bulk := m.Moment(1) * m.Moment(1) / m.Moment(2)
	if !(bulk > 0) || math.IsInf(bulk, 1) {
		bulk = 1
	}
	for tail := bulk / 1000; tail < min(20*bulk, m.Activity()); tail *= 2 {
		sizes = append(sizes, m.InverseTail(tail))
	}
	return sizes
}

// checkAverage refuses a typed density whose average over x changes with the rule's
// nodes, or that has no rule. Probes at some sizes cannot follow a step or a kink that moves with x.
func (r recipe) checkAverage(rule *location.Rule, ruleErr error) error {
	refusal := r.values[densityKey].fault(errors.New(
		"the density cannot be averaged over x to ten digits, as when a step or a kink in s moves with x: type its average instead"))
	if errors.Is(ruleErr, location.ErrTooRough) {
		return refusal
	}
	if ruleErr != nil || len(rule.Nodes) == 0 {
		return ruleErr
	}
	var averages [2]Measure
	var steps [2][]float64
	for k, rule := range []*location.Rule{rule, rule.Alternative()} {
		var locals []Measure
		for j, x := range rule.Nodes {
			local, err := r.measureAt(x)
			if err != nil {
				return atLocation(x, err)
			}
			locals, steps[k] = append(locals, local.Times(rule.Weights[j])), append(steps[k], levy.Terms(local)[0].Steps()...)
		}
		averages[k] = Measure{}.Plus(locals...)
	}
	moves := slices.ContainsFunc(steps[1], func(step float64) bool {
		return !slices.ContainsFunc(steps[0], func(other float64) bool { return math.Abs(step-other) < 1e-9 })
	})
	if moves || slices.ContainsFunc(typicalSizes(averages[0]), func(s float64) bool {
		return !(math.Abs(averages[1].Tail(s)/averages[0].Tail(s)-1) < 1e-11+averages[0].Accuracy())
	}) {
		return refusal
	}
	return nil
}
