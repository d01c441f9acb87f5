package location

import (
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
)

var errMovingStep = errors.New("the density cannot be averaged over x to ten digits, " +
	"as when a step or a kink in s moves with x: type its average instead")

// Rule returns the rule on the Domain for the intensity's integrand. It refuses a Density whose average over x
// changes with the nodes: test functions at fixed sizes cannot follow a step or a kink that moves with x.
func (t Intensity) Rule(in Integrand) (*Rule, error) {
	rule, err := NewRule(in, t.Domain.From, t.Domain.To)
	switch {
	case t.Density != nil && errors.Is(err, errTooRough):
		return nil, t.Density.Place(errMovingStep)
	case err != nil:
		return nil, err
	case t.Density == nil || len(rule.Nodes) == 0:
		return rule, nil
	}
	return rule, t.checkOnOtherNodes(rule)
}

func (t Intensity) checkOnOtherNodes(rule *Rule) error {
	const (
		stepTolerance = 1e-9  // on the place of a step, in log s
		tailTolerance = 1e-11 // relative
	)
	average, steps, err := t.average(rule)
	if err != nil {
		return err
	}
	other, otherSteps, err := t.average(rule.alternative())
	if err != nil {
		return err
	}
	isNew := func(step float64) bool {
		return !slices.ContainsFunc(steps, func(known float64) bool { return math.Abs(step-known) < stepTolerance })
	}
	tailsDiffer := func(size float64) bool {
		return !(math.Abs(other.Tail(size)/average.Tail(size)-1) < tailTolerance+average.Accuracy())
	}
	if slices.ContainsFunc(otherSteps, isNew) || slices.ContainsFunc(typicalSizes(average), tailsDiffer) {
		return t.Density.Place(errMovingStep)
	}
	return nil
}

// average returns the rule's average of the Measure, and the steps of its density at all the nodes.
func (t Intensity) average(rule *Rule) (average levy.Measure, steps []float64, err error) {
	var weighted []levy.Measure
	for j, x := range rule.Nodes {
		local, err := t.Measure(x)
		if err != nil {
			return levy.Measure{}, nil, ErrorAt(x, err)
		}
		weighted = append(weighted, local.Times(rule.Weights[j]))
		steps = append(steps, levy.Terms(local)[0].Steps()...)
	}
	return levy.Measure{}.Plus(weighted...), steps, nil
}

// typicalSizes returns sizes across the bulk of a measure, and into its tail.
func typicalSizes(m levy.Measure) (sizes []float64) {
	bulk := m.Moment(1) * m.Moment(1) / m.Moment(2) // about how many jumps make up the total
	if !(bulk > 0) || math.IsInf(bulk, 1) {
		bulk = 1
	}
	for tail := bulk / 1000; tail < min(20*bulk, m.Activity()); tail *= 2 {
		sizes = append(sizes, m.InverseTail(tail))
	}
	return sizes
}
