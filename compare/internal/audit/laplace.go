package audit

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// totals holds the results of rows whose Laplace transform is known.
type totals struct {
	*rows
	battery *laplace.Battery
	// sideLevel is the significance level of one side of one statistic.
	sideLevel float64
	// columnLevel is that for one column's distribution function, and cuts the errors that the columns may have.
	columnLevel float64
	cuts        []cutError
	byKind      [laplace.OfSets + 1][]laplace.Result
}

// allowance says how far each column may be from the model's law. Columns of one law share
// their statistics, so each gets the largest error among those of its spread.
func (t *rows) allowance(cuts []cutError) func(set, coordinate int) laplace.Allowance {
	return func(set, coordinate int) laplace.Allowance {
		own, cut := cuts[set*t.layout.Dim:][:t.layout.Dim], 0.0
		for _, e := range own {
			if math.Abs(e.spread/own[coordinate].spread-1) < sim.DefaultTolerance {
				cut = max(cut, e.rootSquare)
			}
		}
		allowance := t.allowanceFor(cut)
		allowance.Exponent = t.sets[set].MarginalOf(coordinate).Accuracy()
		return allowance
	}
}

// byLaplace tests the rows against the joint Laplace transform of the sets, and
// each column against its distribution function.
func (t *rows) byLaplace(ctx context.Context, r *report, level float64) error {
	cuts, coarser := t.allowedErrors()
	battery, err := laplace.New(ctx, t.sets, t.allowance(cuts))
	if err != nil {
		return err
	}
	a := totals{
		rows: t, battery: battery, cuts: cuts,
		sideLevel:   battery.SideLevel((1 - distributionAlpha) * level),
		columnLevel: distributionAlpha * level / float64(t.sample.Dim),
	}
	results, err := battery.Evaluate(ctx, t.sample.Points, a.sideLevel, t.Workers)
	if err != nil {
		return err
	}
	for _, result := range results {
		a.byKind[result.Kind] = append(a.byKind[result.Kind], result)
	}
	var checks []verdict.Check
	add := func(present bool, name string, kind laplace.Kind) {
		if present {
			checks = append(checks, battery.Worst(name, a.byKind[kind]))
		}
	}
	add(true, "marginals", laplace.OfCoordinate)
	add(t.layout.Dim > 1, "dependence", laplace.OfPair)
	add(t.layout.Sets > 1, "sets", laplace.OfSets)
	add(t.layout.Width() > 1, "joint law", laplace.OfSum)
	r.checks = append(r.checks, checks...)
	if verdict.Overall(checks) == verdict.Fail && !t.refit {
		r.findings = append(r.findings, a.explain(ctx)...)
	}
	r.addLaplaceEffects(battery, a.sideLevel)
	if !coarser {
		return a.byMarginals(ctx, r)
	}
	// A cut whose error is small beside the spread may still change the smaller totals.
	reference, err := t.reference(ctx, min(referenceDraws(r.draws), mostCounted))
	if err != nil {
		return err
	}
	return t.byColumns(ctx, r, reference, distributionAlpha*level)
}

// allowanceFor allows for the rounding of the rows, and for a truncation with some root mean square error.
func (t *rows) allowanceFor(cut float64) laplace.Allowance {
	allowance := laplace.Allowance{Cut: cut, Relative: t.rounding.Relative, Absolute: t.rounding.Absolute}
	if t.Truncation.Drop {
		allowance.Absolute += cut
	}
	return allowance
}

func (r *report) addLaplaceEffects(battery *laplace.Battery, sideLevel float64) {
	r.effects = append(r.effects, func(times float64, u *Unseen) {
		u.Scale, u.Correlation = battery.Unseen(int(math.Round(times*float64(r.draws))), sideLevel)
	})
}
