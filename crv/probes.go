package crv

import (
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/formula"
	"github.com/crvsim/crvsim/crv/internal/location"
)

// probes returns the functions of x that the recipe's rule must resolve, or nil if it is free of x.
func (r recipe) probes() (probes []func(float64) float64) {
	var leading []func(float64) float64
	add := func(own []func(float64) float64) {
		if len(own) > 0 {
			probes, leading = append(probes, own...), append(leading, own[0])
		}
	}
	for _, q := range slices.Concat(r.measure, r.tuning, []quantity{r.mass}) {
		add(q.probes(r.dim))
	}
	if r.density.Uses&formula.Location != 0 {
		add(r.densityProbes())
	}
	if len(leading) > 1 {
		probes = append(probes, func(x float64) float64 {
			product := 1.0
			for _, probe := range leading {
				product *= probe(x)
			}
			return product
		})
	}
	return probes
}

// probes returns functions of x that are as hard to integrate as what the
// parameter does to a Lévy measure.
func (q quantity) probes(dim int) (probes []func(float64) float64) {
	if q.formula == nil {
		return nil
	}
	add := func(f func(value float64) float64) {
		probes = append(probes, func(x float64) float64 { return f(q.at(x)) })
	}
	switch {
	case q.key == massParameter.key:
		add(func(mass float64) float64 { return mass })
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

// densityProbes are coarse sums that stand for a typed density's number of large
// jumps, its mean and its variance, each over the sizes that are typical at one location.
func (r recipe) densityProbes() (probes []func(float64) float64) {
	for _, home := range []float64{1e-9, 1 / math.Pi, 1 - 1e-9} {
		local, _ := r.measureAt(home) // its error is reported when the model is built there
		sizes := typicalSizes(local)
		for power := range 3 {
			probes = append(probes, func(x float64) (sum float64) {
				for _, s := range sizes {
					if value := r.density.At(s, x); value > 0 && !math.IsInf(value, 1) {
						sum += value * math.Pow(s, float64(1+power))
					}
				}
				return sum
			})
		}
	}
	return probes
}

// checkAverage refuses a typed density whose average over x changes when the rule's
// panels are halved. Probes at a few sizes cannot see a step or a kink that moves with x.
func (r recipe) checkAverage(rule *location.Rule) error {
	var averages [2]Measure
	var steps [2][]float64
	for k, rule := range []*location.Rule{rule, rule.Halved()} {
		var locals []Measure
		for j, x := range rule.Nodes {
			local, err := r.measureAt(x)
			if err != nil {
				return err
			}
			locals, steps[k] = append(locals, local.Times(rule.Weights[j])), append(steps[k], local.terms[0].steps()...)
		}
		averages[k] = Measure{}.Plus(locals...)
	}
	moves := slices.ContainsFunc(steps[1], func(step float64) bool {
		return !slices.ContainsFunc(steps[0], func(other float64) bool { return math.Abs(step-other) < 1e-9 })
	})
	if moves || slices.ContainsFunc(typicalSizes(averages[0]), func(s float64) bool {
		return !(math.Abs(averages[1].Tail(s)/averages[0].Tail(s)-1) < 1e-11+averages[0].Accuracy())
	}) {
		return errors.New("the density cannot be averaged over x to ten digits, as when a step or a kink in s moves with x: type its average instead")
	}
	return nil
}
