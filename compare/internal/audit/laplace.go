package audit

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
)

// totals holds the readings of rows whose Laplace transform is known.
type totals struct {
	*rows
	battery *law.Battery
	// sideLevel is the share of the level for one side of one statistic.
	sideLevel float64
	byKind    [law.OfSets + 1][]law.Reading
}

// byLaplace tests the rows against the joint Laplace transform of the sets.
func (t *rows) byLaplace(ctx context.Context, r *report, slack func(set, coordinate int) law.Slack, level float64) error {
	battery, err := law.New(ctx, t.sets, slack)
	if err != nil {
		return err
	}
	a := totals{rows: t, battery: battery, sideLevel: level / float64(2*battery.Size())}
	readings, err := battery.Read(ctx, t.sample.Points, a.sideLevel, t.Workers)
	if err != nil {
		return err
	}
	for _, reading := range readings {
		a.byKind[reading.Kind] = append(a.byKind[reading.Kind], reading)
	}
	var checks []verdict.Check
	add := func(present bool, name string, kind law.Kind) {
		if present {
			checks = append(checks, battery.Worst(name, a.byKind[kind]))
		}
	}
	add(true, "marginals", law.OfCoordinate)
	add(t.layout.Dim > 1, "dependence", law.OfPair)
	add(t.layout.Sets > 1, "sets", law.OfSets)
	add(t.layout.Width() > 1, "joint law", law.OfSum)
	if r.checks = append(r.checks, checks...); verdict.Overall(checks) == verdict.Fail {
		r.findings = append(r.findings, a.explain(ctx)...)
	}
	r.reaches = append(r.reaches, func(times float64, u *Unseen) {
		u.Scale, u.Correlation = battery.Unseen(int(math.Round(times*float64(r.draws))), a.sideLevel)
	})
	return nil
}
