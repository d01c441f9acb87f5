// Package audit tests draws made elsewhere against a model, and says in words what it finds.
package audit

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/compare/internal/independence"
	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/tally"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
)

// An Outcome is what an audit found. compare.SampleResult describes the fields.
type Outcome struct {
	Verdict     verdict.Verdict
	Checks      []verdict.Check
	Findings    []string
	Unseen      Unseen
	NeededDraws int64
}

// A totals holds what the steps of one check share.
type totals struct {
	model   crv.Model
	sample  empirical.Sample
	slack   law.Slack
	battery *law.Battery
	// sideLevel is the share of the level for one side of one statistic.
	sideLevel     float64
	workers, thin int
}

// Totals tests rows of finite values, one for each coordinate, against the model.
func Totals(ctx context.Context, model crv.Model, sample empirical.Sample, thin int, level float64, workers int) (Outcome, error) {
	const independenceShare = 0.1
	rounding := tally.RoundingOf(sample.Points)
	table := independence.Table{Values: sample.Points, Width: sample.Dim, Rounding: rounding, Unit: "row", Thin: thin}
	order, finding, err := independence.Check(ctx, table, independenceShare*level, workers)
	if err != nil || order.Verdict == verdict.Fail {
		// No other margin holds for such rows.
		return Outcome{Verdict: verdict.Fail, Checks: []verdict.Check{order}, Findings: []string{finding}}, err
	}
	level *= 1 - independenceShare
	a := totals{model: model, sample: sample, slack: storageSlack(model, rounding), workers: workers, thin: thin}
	if a.battery, err = law.New(ctx, model, a.slack); err != nil {
		return Outcome{}, err
	}
	// The range takes one share beside the two of each statistic.
	a.sideLevel = level / float64(2*a.battery.Size()+1)
	readings, err := a.battery.Read(ctx, sample.Points, a.sideLevel, workers)
	if err != nil {
		return Outcome{}, err
	}
	var byKind [law.OfSum + 1][]law.Reading
	for _, r := range readings {
		byKind[r.Kind] = append(byKind[r.Kind], r)
	}

	result := Outcome{Unseen: a.unseen(sample.Len())}
	result.Checks = []verdict.Check{a.checkRange(), order, law.Worst("marginals", byKind[law.OfCoordinate])}
	if sample.Dim > 1 {
		result.Checks = append(result.Checks, law.Worst("dependence", byKind[law.OfPair]), law.Worst("joint law", byKind[law.OfSum]))
	}
	result.Verdict = verdict.Overall(result.Checks)
	switch {
	case result.Verdict == verdict.Fail:
		result.Findings = a.explain(ctx, result.Checks[0], byKind)
	case result.Verdict == verdict.Pass && result.Unseen.telling():
		result.Findings = []string{"nothing is off; " + result.Unseen.words()}
		if tested, all := len(a.battery.Pairs), sample.Dim*(sample.Dim-1)/2; tested < all {
			result.Findings[0] += fmt.Sprintf(" (only %d of the %d pairs, those of near neighbours, were tested one by one)", tested, all)
		}
	default:
		result.Verdict, result.NeededDraws = verdict.Inconclusive, a.neededDraws()
		result.Findings = []string{tooFew(result)}
	}
	return result, ctx.Err()
}
