package audit

import (
	"context"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/internal/verdict"
)

// byTransform tests rows against the Laplace transform of a law that has no Lévy measure.
func (t *rows) byTransform(ctx context.Context, r *report, law Transformer, level float64) error {
	exponent := func(lambda []float64) float64 { return law.RowExponent(t.row(), lambda) }
	battery, err := laplace.FromExponent(ctx, t.layout, exponent, func(column int) laplace.Allowance {
		return t.allowanceFor(law.TruncationError(t.row(), column))
	})
	if err != nil {
		return err
	}
	sideLevel := battery.SideLevel(level)
	results, err := battery.Evaluate(ctx, t.sample.Points, sideLevel, t.Workers)
	if err != nil {
		return err
	}
	check := battery.Worst("transform", results)
	r.checks = append(r.checks, check)
	if check.Verdict == verdict.Fail {
		r.findings = append(r.findings, "the Laplace transform is off: "+check.Note)
	}
	r.addLaplaceEffects(battery, sideLevel)
	return nil
}
